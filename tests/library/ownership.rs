use crate::rough;
use crate::saving::problem;
use montecarlo::{FileProblem, Mean, Proportion, RunFile, Simulation};
use std::path::Path;

fn file(path: &Path) -> RunFile {
    RunFile::new(path, "rough", 1).overwrite(true)
}

#[test]
fn a_running_simulation_owns_its_file_under_every_name_and_lets_others_read() {
    let folder = tempfile::tempdir().unwrap();
    let (path, other) = (folder.path().join("run.json"), rough(2).trials(9).run().unwrap());
    let mut names = vec![path.clone(), folder.path().join("./run.json")];
    #[cfg(unix)]
    {
        names.push(folder.path().join("link.json"));
        std::os::unix::fs::symlink("run.json", &names[2]).unwrap();
    }
    let intrude = |_: &mut _| {
        for name in &names {
            assert!(matches!(problem(rough(2).trials(9).save_to(file(name)).run()), FileProblem::InUse));
            assert!(matches!(problem(file(name).save(&other)), FileProblem::InUse));
        }
        file(&path).load::<Proportion>().unwrap().seed() == 1
    };
    let owner = Simulation::from_fn(intrude).seed(1).trials(3).save_to(file(&path));
    assert_eq!(owner.run().unwrap().tally().hits(), 3);
    file(&path).save(&other).unwrap();
    assert_eq!(folder.path().read_dir().unwrap().count(), names.len() - 1);
}

#[test]
fn an_older_state_does_not_replace_what_another_process_saved_since() {
    let folder = tempfile::tempdir().unwrap();
    let (path, theirs) = (folder.path().join("run.json"), folder.path().join("theirs.json"));
    rough(1).trials(100).save_to(file(&path)).run().unwrap();
    let older = file(&path).load::<Mean>().unwrap();
    let resume = |trials, path| rough(1).resume(older.clone()).trials(trials).save_to(file(path)).run();
    for trials in [200, 300] {
        resume(trials, &path).unwrap();
    }

    resume(999, &theirs).unwrap();
    std::fs::rename(&theirs, &path).unwrap();
    assert!(matches!(problem(resume(400, &path)), FileProblem::Changed));
    assert!(matches!(problem(file(&path).save(&older)), FileProblem::Changed));
    assert_eq!(file(&path).load::<Mean>().unwrap().trials(), 999);
}
