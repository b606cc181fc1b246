//! The command line as whole processes: `cargo bench --bench process`.
//!
//! The bar needs util-linux's `script`. With `--features mpi` it also times two ranks.

mod support;

use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Instant;
use support::{Contender, is_wanted, median, race};

const MONTECARLO: &str = env!("CARGO_BIN_EXE_montecarlo");
const MODELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/models");

fn main() {
    let folder = tempfile::tempdir().expect("a scratch folder can be made");
    std::env::set_current_dir(&folder).expect("the scratch folder is there");
    let batch = |throws: u64, options: &str| format!("'{MONTECARLO}' skeeball --seed 1 -n {throws} {options}");
    let throwing = |name: &str, throws: u64, options: &str| shell(name, throws, batch(throws, options));

    let half = batch(1 << 30, "--threads 1");
    race(
        "threads: throws",
        15,
        vec![
            throwing("1 thread", 1 << 30, "--threads 1"),
            throwing("2 threads", 1 << 31, "--threads 2"),
            throwing("16 threads", 1 << 31, "--threads 16"),
            shell("2 processes", 1 << 31, format!("{half} & {half}; wait")),
        ],
    );

    let model =
        |trials: u64, threads: u32| format!("'{MONTECARLO}' run '{MODELS}/asian.py' -n {trials} --threads {threads}");
    race(
        "threads: a model's trials",
        15,
        vec![
            shell("1 thread", 1 << 23, model(1 << 23, 1)),
            shell("2 threads", 1 << 24, model(1 << 24, 2)),
            shell("2 processes", 1 << 24, format!("{0} & {0}; wait", model(1 << 23, 1))),
        ],
    );

    let on_terminal =
        |name, options| shell(name, 1 << 32, format!("script -qec \"{}\" /dev/null", batch(1 << 32, options)));
    race("bar: throws on a terminal", 21, vec![on_terminal("--quiet", "--quiet"), on_terminal("with the bar", "")]);

    // A hundred times the default rate of saving, whose own cost is too small to see.
    race(
        "saving: throws",
        21,
        vec![
            throwing("not saved", 1 << 32, ""),
            throwing("saved every 100 ms", 1 << 32, "--save run.json --force --save-every 100ms"),
        ],
    );

    if cfg!(feature = "mpi") {
        let ranks = format!("mpirun -np 2 --bind-to none {}", batch(1 << 35, "--threads 1 --mpi"));
        race(
            "mpi: throws",
            7,
            vec![throwing("2 threads", 1 << 35, "--threads 2"), shell("2 ranks, with start-up", 1 << 35, ranks)],
        );
    }

    race("transcripts: lines into a pipe", 7, vec![lines("skeeball", 4_000_000), lines("darts", 80_000)]);

    println!();
    for command in
        ["--version", "skeeball -n 100", "darts --games 100000 --stats", "darts --start 50000 --games 4096 --stats"]
    {
        latency(command, 41, command.split(' ').map(String::from).collect());
    }
    latency("eval 'dice(1, 6)[0]' -n 100", 41, ["eval", "dice(1, 6)[0]", "-n", "100"].map(String::from).into());
    latency("run birthday.py", 21, vec!["run".into(), format!("{MODELS}/birthday.py")]);
    if is_wanted("merge of 1,000 darts shards") {
        let files: Vec<String> = (0..1_000).map(|index| format!("shard-{index}.json")).collect();
        for (index, file) in files.iter().enumerate() {
            run(Command::new(MONTECARLO).args([
                "darts",
                "-n",
                "1e9",
                "--seed",
                "1",
                "--shard",
                &format!("{index}/1000"),
                "--save",
                file,
            ]));
        }
        latency("merge of 1,000 darts shards", 5, [vec!["merge".into()], files].concat());
    }
}

fn run(command: &mut Command) {
    let status = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status();
    assert!(status.is_ok_and(|status| status.success()), "{command:?} failed");
}

fn shell(name: &str, count: u64, line: String) -> Contender<'static> {
    Contender::timed(name, count, move || run(Command::new("sh").env("TERM", "xterm").args(["-c", &line])))
}

fn lines(game: &'static str, count: u64) -> Contender<'static> {
    Contender::new(game, move || {
        let started = Instant::now();
        let arguments = [game, "--transcript", "--seed", "1", "-n", &count.to_string()];
        let mut child = Command::new(MONTECARLO).args(arguments).stdout(Stdio::piped()).spawn().expect("it starts");
        let (mut pipe, mut buffer, mut lines) = (child.stdout.take().expect("it is piped"), vec![0; 1 << 16], 0);
        while let Ok(length @ 1..) = pipe.read(&mut buffer) {
            lines += buffer[..length].iter().filter(|&&byte| byte == b'\n').count();
        }
        assert!(child.wait().is_ok_and(|status| status.success()));
        lines as f64 / started.elapsed().as_secs_f64()
    })
}

fn latency(title: &str, rounds: usize, arguments: Vec<String>) {
    if is_wanted(title) {
        let once = |_| {
            let started = Instant::now();
            run(Command::new(MONTECARLO).args(&arguments));
            started.elapsed().as_secs_f64()
        };
        println!("{title:<44} {:>10.1} ms", 1e3 * median((0..rounds).map(once).collect()));
    }
}
