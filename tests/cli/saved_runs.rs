use crate::support::{MONTECARLO, Ran, TestDir};

#[test]
fn a_saved_run_needs_nothing_else_to_be_shown_or_extended() {
    let dir = TestDir::new();
    dir.fetch("examples/arcade.toml", "board.toml");
    let batch = "skeeball --seed 1 --board board.toml --aim 15,9.5 --spread 3";
    let (first, longer) = (dir.json(&format!("{batch} -n 99999 --save run.json")), dir.json(&format!("{batch} -n 1M")));
    std::fs::remove_file(dir.path("board.toml")).unwrap();
    assert_eq!([dir.json("report run.json"), dir.json("resume run.json")], [first.clone(), first]);
    assert_eq!([dir.json("resume run.json -n 1M"), dir.json("report run.json")], [longer.clone(), longer]);
    dir.refuses("resume run.json -n 5", 2, &["-n", "only grow"]);
}

#[test]
fn a_count_can_be_corrected_and_a_repeated_cap_stays_a_cap() {
    let dir = TestDir::new();
    dir.text("darts -n 1e13 --seed 1 --time-limit 1ns --save typo.json");
    assert_eq!(dir.json("resume typo.json -n 1e4"), dir.json("darts -n 1e4 --seed 1"));
    let converged = dir.json("darts -n 1M --precision 0.2 --seed 1 --save run.json");
    assert_eq!(dir.json("resume run.json -n 1M"), converged);
    assert_eq!(dir.json("resume run.json -n 2M"), dir.json("darts -n 2M --seed 1"));
}

#[test]
fn shards_merge_to_the_unsharded_run_also_when_some_are_empty() {
    for (batch, count) in [("skeeball -n 5000001 --seed 1", 3), ("darts -n 9000 --seed 1", 7)] {
        let dir = TestDir::new();
        let files: Vec<String> = (0..count).rev().map(|index| format!("{index}.json")).collect();
        for index in 0..count {
            assert_eq!(dir.json(&format!("{batch} --shard {index}/{count} --save {index}.json"))["status"], "partial");
        }
        let whole = dir.json(batch);
        assert_eq!(dir.json(&format!("merge {} --save all.json", files.join(" "))), whole);
        assert_eq!(dir.json("resume all.json"), whole);
    }
}

#[test]
fn a_merge_refuses_what_does_not_belong_and_names_what_is_missing() {
    let dir = TestDir::new();
    for (name, words) in [
        ("a", "darts --seed 1 --shard 0/4"),
        ("b", "darts --seed 1 --shard 1/4"),
        ("seed", "darts --seed 2 --shard 2/4"),
        ("start", "darts --seed 1 --shard 2/4 --start 9"),
        ("split", "darts --seed 1 --shard 4/5"),
        ("game", "skeeball --seed 1 --shard 2/4"),
        ("whole", "darts --seed 1"),
    ] {
        dir.text(&format!("{words} -n 99999 --save {name}"));
    }
    for (other, cause) in [
        ("a", "repeat a shard"),
        ("seed", "different seeds"),
        ("start", "different settings"),
        ("split", "different splits"),
        ("game", "different games"),
        ("whole", "same trials"),
    ] {
        dir.refuses(&format!("merge a b {other} --allow-partial"), 1, &[&format!("a and {other}"), cause]);
    }
    assert!(dir.text("report b").contains("shard 1/4"));
    dir.refuses("merge a", 1, &["missing shards: 1-3"]);
    dir.refuses("merge a b", 1, &["missing shards: 2-3"]);
    assert_eq!(dir.json("merge a b --allow-partial")["status"], "partial");
    dir.refuses("resume a -n 1M", 2, &["merge the shards first"]);
    dir.text("merge b --allow-partial --save gaps");
    dir.refuses("resume gaps -n 30000", 2, &["with its gaps, reaches to trial 53248"]);
}

#[test]
fn a_merge_saves_its_confidence_unless_that_is_part_of_a_precision() {
    for (target, saved) in [("-n 9999", 0.99), ("--precision 1", 0.95)] {
        let dir = TestDir::new();
        dir.text(&format!("darts {target} --seed 1 --save run.json"));
        assert_eq!(dir.json("merge run.json --confidence 99 --save copy.json")["confidence"], 0.99);
        assert_eq!(dir.json("report copy.json")["confidence"], saved);
    }
}

#[test]
fn processes_launched_together_say_that_they_work_alone() {
    let dir = TestDir::new();
    let says = |size| {
        let ran = Ran::from(dir.command("darts -n 9").env("OMPI_COMM_WORLD_SIZE", size).output().unwrap());
        ran.err.contains("without --mpi")
    };
    assert_eq!(["1", "4"].map(says), [false, true]);
}

#[cfg(unix)]
#[test]
fn the_slurm_script_resumes_only_the_same_command() {
    let dir = TestDir::new();
    dir.fetch("examples/slurm_array.sh", "array.sh");
    let task = |seed| {
        let mut command = dir.program("bash", &format!("array.sh shards darts -n 9999 --seed {seed}"));
        command.envs([("MONTECARLO", MONTECARLO), ("SLURM_ARRAY_TASK_ID", "0"), ("SLURM_ARRAY_TASK_COUNT", "2")]);
        Ran::from(command.output().unwrap())
    };
    let [first, again, other] = [1, 1, 2].map(task);
    assert_eq!([first.code, again.code, other.code], [0, 0, 1].map(Some));
    assert!(other.out.is_empty() && other.err.contains("another command"));
}

#[cfg(unix)]
#[test]
fn a_save_goes_through_a_link_even_before_its_file_exists() {
    let dir = TestDir::new();
    std::os::unix::fs::symlink("real.json", dir.path("link.json")).unwrap();
    dir.text("darts -n 9 --save link.json --force");
    assert!(dir.path("link.json").is_symlink() && dir.json("report real.json")["trials"] == 9);
}

#[test]
fn outputs_are_checked_before_the_run() {
    let dir = TestDir::new();
    dir.write("mine.txt", "precious");
    dir.refuses("skeeball -n 1e15 --save mine.txt", 1, &["mine.txt", "--force"]);
    dir.refuses("skeeball -n 1e15 --save no/such.json", 1, &["no/such.json", "cannot be written"]);
    dir.refuses("skeeball -n 1e15 --plot no/such.svg", 1, &["no/such.svg", "cannot be written"]);
    dir.refuses("skeeball -n 1e15 --save . --force", 1, &["not a regular file"]);
    assert_eq!(dir.read("mine.txt"), "precious");
    dir.text("skeeball -n 9 --save mine.txt --force");
    assert_eq!(dir.json("report mine.txt")["trials"], 9);
}

#[test]
fn a_bad_file_is_refused_by_name_and_left_alone() {
    let dir = TestDir::new();
    let report = dir.text("darts -n 9999 --seed 1 --save good.json --format json");
    let good = dir.read("good.json");
    dir.fetch("tests/fixtures/v1-library.json", "theirs.json");
    for (content, cause) in [
        (good[..good.len() / 2].into(), "truncated"),
        (good.replace("9999", "9998"), "checksum"),
        (good.replace("\"version\": 2", "\"version\": 3"), "newer"),
        (good.replace("\"streams\": 1", "\"streams\": 2"), "newer"),
        (good.clone() + &" ".repeat(17 << 20), "too large"),
        (String::new(), "empty"),
        ("[1, 2]".into(), "not a saved run"),
        (report, "it is a report"),
        (dir.read("theirs.json"), "another model"),
    ] {
        dir.write("bad.json", &content);
        dir.refuses("resume bad.json -n 1M", 1, &["bad.json", cause]);
        assert!(dir.read("bad.json") == content);
    }
    let reformatted = serde_json::to_string_pretty(&good.parse::<serde_json::Value>().unwrap()).unwrap();
    dir.write("windows.json", format!("\u{feff}{}", reformatted.replace('\n', "\r\n")));
    assert_eq!(dir.json("report windows.json"), dir.json("report good.json"));
}

/// Every later version must pass this with these very files.
#[test]
fn format_1_opens_and_resumes() {
    for (name, status, batch) in [
        ("skeeball-finished", "complete", "skeeball -n 1000001"),
        ("skeeball-unfinished", "time-limit", "skeeball -n 20M --aim 24,30 --spread 9.5"),
        ("darts-finished", "complete", "darts -n 100001"),
        ("darts-unfinished", "time-limit", "darts --precision 0.02 --start 501"),
    ] {
        let dir = TestDir::new();
        dir.fetch(&format!("tests/fixtures/v1-{name}.json"), "run.json");
        assert_eq!(dir.json("report run.json")["status"], status);
        assert_eq!(dir.json("resume run.json"), dir.json(&format!("{batch} --seed 7")));
    }
}

#[test]
fn a_run_that_gains_nothing_says_so_with_the_remedy() {
    let dir = TestDir::new();
    dir.fetch("tests/fixtures/v1-darts-unfinished.json", "run.json");
    for words in ["darts --time-limit 1ns", "resume run.json --time-limit 1ns"] {
        let ran = dir.run(words);
        assert!(
            ran.code == Some(0) && ran.err.contains("no new games") && ran.err.contains("longer --time-limit"),
            "{ran:?}"
        );
    }
    assert_eq!([dir.run("resume run.json").err, dir.run("resume run.json --time-limit 1ns").err], ["", ""]);
}

#[cfg(unix)]
#[test]
fn the_hint_to_carry_on_can_be_pasted_into_a_shell() {
    for name in ["run.json", "-x.json", "-it's $HOME *.json", "~"] {
        let dir = TestDir::new();
        let mut command = dir.command("darts -n 9 --seed 1 --time-limit 1ns");
        let ran = Ran::from(command.arg(format!("--save={name}")).output().unwrap());
        let words = ran.err.split_once("To carry on: montecarlo").unwrap().1;
        let resumed = dir.program("sh", "-c").arg(format!("\"$0\" {words}")).arg(MONTECARLO).output().unwrap();
        assert_eq!(Ran::from(resumed).out, dir.text("darts -n 9 --seed 1"), "{words}");
    }
}
