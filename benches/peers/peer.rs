//! Another program that plays the same trials.
//!
//! A peer reads a count, and answers with the trials that it ran, the seconds that they took and their mean.
//! So its start-up and compiling are not timed.

use crate::support::Contender;
use montecarlo::internal::Level;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

/// About how long a contender runs in each round.
const SECONDS: f64 = 0.25;

/// The true mean and standard deviation of a trial.
#[derive(Clone, Copy)]
pub struct Answer {
    pub mean: f64,
    pub sd: f64,
}

/// How to start a peer, and how to install it if it does not start.
pub struct Launch {
    command: Command,
    install: &'static str,
}

pub fn program(variable: &str, default: &str) -> Command {
    Command::new(std::env::var_os(variable).unwrap_or_else(|| default.into()))
}

pub fn in_benches(path: &str) -> String {
    format!("{}/benches/{path}", env!("CARGO_MANIFEST_DIR"))
}

pub fn julia(script: &str, name: &str, level: Level) -> Launch {
    let mut command = program("JULIA", "julia");
    let cpu = if level.name() == "avx2" { "haswell" } else { "native" };
    command.args(["-O3", "-C", cpu, &in_benches(&format!("peers/{script}")), name]);
    Launch {
        command,
        install: "micromamba create -p ./julia -c conda-forge julia, then set JULIA=$PWD/julia/bin/julia",
    }
}

pub fn python(script: &str, arguments: &[&str], level: Level) -> Launch {
    let mut command = program("PYTHON", "python3");
    command.arg(in_benches(&format!("peers/{script}"))).args(arguments).env("OPENBLAS_NUM_THREADS", "1");
    if level.name() == "avx2" {
        command.envs([
            ("NUMBA_CPU_NAME", "haswell"),
            ("NUMBA_CPU_FEATURES", ""),
            ("NPY_DISABLE_CPU_FEATURES", "X86_V4"),
        ]);
    }
    let install = "python3 -m venv peers && peers/bin/pip install numpy numba drjit, then set \
                   PYTHON=$PWD/peers/bin/python. Dr.Jit also needs DRJIT_LIBLLVM_PATH to name LLVM 19's library.";
    Launch { command, install }
}

impl Launch {
    pub fn start(mut self, name: &'static str, answer: Answer) -> Option<Contender<'static>> {
        let child = self.command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let Some(mut peer) = child.ok().map(Peer).and_then(|mut peer| peer.ask(1).map(|_| peer)) else {
            println!("{name} is missing. To install it: {}", self.install);
            return None;
        };
        Some(checked(name, answer, move |count| peer.ask(count).expect("the peer answers")))
    }
}

/// `play` takes a count and answers as a peer does. It gets a count that suits its speed, and its mean is checked.
pub fn checked(
    name: &'static str,
    answer: Answer,
    mut play: impl FnMut(u64) -> [f64; 3] + 'static,
) -> Contender<'static> {
    let mut count = 1_000;
    let count = loop {
        let [trials, seconds, _] = play(count);
        if seconds > SECONDS / 5.0 {
            break (trials * SECONDS / seconds) as u64;
        }
        count *= 4;
    };
    Contender::new(name, move || {
        let [trials, seconds, mean] = play(count);
        let allowed = 6.0 * answer.sd / trials.sqrt() + 1e-5 * answer.mean;
        assert!((mean - answer.mean).abs() < allowed, "{name} plays another game: its mean is {mean}");
        trials / seconds
    })
}

struct Peer(Child);

impl Peer {
    fn ask(&mut self, count: u64) -> Option<[f64; 3]> {
        writeln!(self.0.stdin.as_mut()?, "{count}").ok()?;
        let line = BufReader::new(self.0.stdout.as_mut()?).lines().next()?.ok()?;
        line.split_whitespace().map(|word| word.parse().ok()).collect::<Option<Vec<f64>>>()?.try_into().ok()
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        drop(self.0.wait());
    }
}
