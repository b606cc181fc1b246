//! Under a cap on memory, a run fits or is refused first.

use crate::output_files::shell;
use crate::support::{Ran, TestDir};

fn with_wide_model() -> TestDir {
    let dir = TestDir::new();
    let outputs = ["random.gauss(centre, 1)"; 64].join(", ");
    dir.write("wide.py", format!("import random\ncentre = 0\ndef trial():\n    return {outputs}\n"));
    dir
}

fn under_one_gigabyte(dir: &TestDir, words: &str) -> Ran {
    shell(dir, &format!("ulimit -v 1000000; exec \"$0\" {words}"))
}

#[test]
fn many_outputs_run_on_the_threads_that_fit() {
    let (dir, words) = (with_wide_model(), "run wide.py -n 70k --seed 1 --threads 16");
    let ran = under_one_gigabyte(&dir, &format!("{words} --format json"));
    assert!(ran.code == Some(0) && ran.err.contains("of 16 threads"), "{}", ran.err);
    assert_eq!(ran.json(), dir.json(words));
}

#[test]
fn a_sweep_that_cannot_fit_is_refused_before_it_is_saved() {
    let dir = with_wide_model();
    let ran = under_one_gigabyte(&dir, "run wide.py --threads 16 --sweep centre=1..10000 --save run.json");
    assert!(ran.code == Some(1) && ran.err.contains("MB of memory") && !dir.path("run.json").exists(), "{ran:?}");
}
