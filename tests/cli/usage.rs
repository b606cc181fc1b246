use crate::support::{Ran, TestDir};
use std::io::Read;

#[test]
fn an_option_that_does_not_apply_is_refused_by_name() {
    let dir = TestDir::new();
    for (words, name) in [
        ("skeeball --transcript --threads 2", "--threads"),
        ("skeeball --transcript --format json", "--format"),
        ("skeeball -n 9 --aim 1,2", "--spread"),
        ("skeeball -n 9 --aim 1,2 --spread 1e-12", "--spread"),
        ("skeeball -n 9 --start 5", "--start"),
        ("skeeball -n 9 --force", "--save"),
        ("skeeball -n 9 --save-every 1s", "--save-every"),
        ("skeeball -n 9 --plot a.png", ".svg"),
        ("skeeball -n 9 --plot a.svg --save a.svg", "--plot"),
        ("skeeball -n -5", "negative"),
        ("skeeball -n 9 --threads 257", "256"),
        ("skeeball --time-limit 18446744073709551615s1000ms", "--time-limit"),
        ("skeeball --precision 5", "below 1"),
        ("skeeball -n 9 --shard 0/2 --save a", "--seed"),
        ("skeeball --shard 0/2 --save a --seed 1", "count"),
        ("skeeball -n 9 --shard 2/2 --save a --seed 1", "0 to 1"),
        ("skeeball -n 9 --shard 0/2 --save a --seed 1 --precision 0.1", "--precision"),
        ("darts --threads 2", "--threads"),
        ("darts --game 2", "--seed"),
        ("darts --game 2 --seed 1 --stats", "--stats"),
        ("darts --precision 1%", "percentage"),
        ("darts --start 50001", "50,000"),
        ("resume a --seed 1", "--seed"),
        ("merge a --threads 1", "--threads"),
        ("trail --seed 1", "--seed"),
        (if cfg!(target_arch = "aarch64") { "darts -n 9 --simd avx2" } else { "darts -n 9 --simd neon" }, "this CPU"),
    ] {
        dir.refuses(words, 2, &[name]);
    }
}

#[cfg(not(feature = "mpi"))]
#[test]
fn a_build_without_mpi_says_how_to_get_it() {
    TestDir::new().refuses("skeeball -n 9 --mpi", 2, &["--features mpi"]);
}

#[test]
fn help_completions_and_the_man_page_know_the_options() {
    let dir = TestDir::new();
    for command in ["", "skeeball", "darts", "trail", "resume", "merge", "completions", "man"] {
        assert!(dir.text(&format!("{command} --help")).contains("Examples:"));
    }
    assert!(
        ["bash", "zsh", "fish"].iter().all(|shell| dir.text(&format!("completions {shell}")).contains("allow-partial"))
    );
    assert!(dir.text("man").contains(r"\-\-allow\-partial"));
    assert_eq!(dir.text("--version"), format!("montecarlo {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for game in ["skeeball", "darts"] {
        let mut child =
            TestDir::new().command(&format!("{game} --transcript -n 1e12 --seed 1")).current_dir(".").spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 9]).unwrap();
        let ran = Ran::from(child.wait_with_output().unwrap());
        assert_eq!((ran.code, ran.err.as_str()), (Some(0), ""));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let dir = TestDir::new();
    for words in ["skeeball -n 9", "darts", "darts -n 9 --format json", "trail", "--help", "completions bash"] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let ran = Ran::from(dir.command(words).stdout(full).output().unwrap());
        assert!(ran.code == Some(1) && ran.err.contains("cannot write"), "{words}: {ran:?}");
    }
}

#[test]
fn control_characters_in_arguments_stay_out_of_messages() {
    for words in ["report \x1b]0;x\x07", "skeeball -n \x1b[2J\u{9b}"] {
        let message = TestDir::new().run(words).err;
        assert!(message.starts_with("error") && !message.contains(['\x1b', '\x07', '\u{9b}']));
    }
}

#[test]
fn the_longest_times_are_as_good_as_none() {
    let (dir, longest) = (TestDir::new(), "18446744073709551615s999ms");
    let json = dir.json(&format!("darts -n 9999 --seed 1 --time-limit {longest} --save a --save-every {longest}"));
    assert_eq!(json, dir.json("darts -n 9999 --seed 1"));
}
