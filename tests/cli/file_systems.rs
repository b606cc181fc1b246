//! Saving among other users, and on file systems that refuse things. `.ci/run` runs these.

use crate::support::{MONTECARLO, Ran, TestDir};
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;

const OWNER: u32 = 60_001;
const COLLEAGUE: u32 = 60_002;
const TEAM: u32 = 60_003;

/// A folder of root's with this mode, that holds the program and a file of `OWNER` and `TEAM`.
fn shared_folder(mode: u32, file: &str) -> TestDir {
    let dir = TestDir::new();
    assert!(dir.program("cp", "").args([MONTECARLO, "montecarlo"]).status().unwrap().success());
    dir.write(file, "precious");
    chown(dir.path(file), Some(OWNER), Some(TEAM)).unwrap();
    fs::set_permissions(dir.path(file), Permissions::from_mode(0o660)).unwrap();
    fs::set_permissions(dir.path("."), Permissions::from_mode(mode)).unwrap();
    dir
}

fn run_as(user: u32, dir: &TestDir, words: &str) -> Ran {
    dir.program("./montecarlo", words).uid(user).gid(TEAM).output().unwrap().into()
}

#[test]
#[ignore = "needs root"]
fn a_colleagues_save_keeps_the_files_group_and_mode() {
    // New files in this folder get its group, not the team's.
    let dir = shared_folder(0o2777, "run.json");
    dir.write(".run.json.lock", "");
    assert_eq!(run_as(COLLEAGUE, &dir, "darts -n 9 --save run.json --force").code, Some(0));
    let file = dir.path("run.json").metadata().unwrap();
    assert_eq!((file.gid(), file.mode() & 0o777), (TEAM, 0o660));
    assert_eq!(run_as(OWNER, &dir, "resume run.json -n 99").code, Some(0));
    dir.text("resume run.json -n 999");
    assert_eq!(dir.path("run.json").metadata().unwrap().uid(), OWNER);
}

#[test]
#[ignore = "needs root"]
fn another_users_file_in_a_sticky_folder_is_refused_before_the_run() {
    let dir = shared_folder(0o1777, "plot.svg");
    let ran = run_as(COLLEAGUE, &dir, "darts -n 9 --plot plot.svg");
    assert!(ran.code == Some(1) && ran.out.is_empty() && ran.err.contains("another user"), "{ran:?}");
    assert_eq!(dir.read("plot.svg"), "precious");
    assert_eq!(run_as(OWNER, &dir, "darts -n 9 --plot plot.svg").code, Some(0));
}

#[test]
#[ignore = "needs strace"]
fn a_run_is_saved_whatever_the_file_system_lacks() {
    for fault in [
        "flock:error=ENOLCK",
        "flock:error=ENOSYS",
        "fsync:error=EINVAL",
        "fsync:error=EIO:when=2+2", // every second one is that of the folder
        "fchmod:error=EPERM",
        "fchown:error=EPERM",
        "renameat2,linkat:error=EPERM",
    ] {
        let dir = TestDir::new();
        let mut command = dir.program("strace", &format!("-f -o trace -e inject={fault}"));
        let ran = Ran::from(command.arg(MONTECARLO).args("darts -n 9 --save run.json".split(' ')).output().unwrap());
        assert!(ran.code == Some(0) && dir.read("trace").contains("INJECTED"), "{fault}: {ran:?}");
        assert_eq!(dir.json("report run.json")["trials"], 9);
        assert_eq!(dir.path(".").read_dir().unwrap().count(), 2, "{fault}");
    }
}
