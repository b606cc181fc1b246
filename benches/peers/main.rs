//! Both games on one core, beside Julia, NumPy, Numba and plain Rust: `cargo bench --bench peers`.
//!
//! `JULIA` and `PYTHON` name the programs to use. A peer reads a count, and answers with the trials
//! that it ran, the seconds that they took and their mean, so start-up and compiling are not timed.

#[path = "../support/games.rs"]
mod games;
#[path = "../support/mod.rs"]
mod support;

use games::{levels, on_engine, plain_darts, plain_skeeball};
use montecarlo::internal::darts::Darts;
use montecarlo::internal::skeeball::Skeeball;
use montecarlo::internal::{Level, raw};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use support::{Contender, is_wanted, race};

/// A game's exact mean, which every peer must come close to, and the counts for a quick and a slow peer.
struct Game {
    name: &'static str,
    mean: f64,
    counts: [u64; 2],
}

const SKEEBALL: Game = Game { name: "skeeball", mean: 5.170_538, counts: [1 << 27, 1 << 24] };
const DARTS: Game = Game { name: "darts", mean: 49.733_333, counts: [1 << 21, 1 << 18] };

fn main() {
    for level in levels().into_iter().filter(|level| level.name() != "baseline") {
        for game in [SKEEBALL, DARTS] {
            let title = format!("{} on {}", game.name, level.name());
            if is_wanted(&title) {
                race(&title, 15, contenders(&game, level));
            }
        }
    }
}

fn contenders(game: &Game, level: Level) -> Vec<Contender<'static>> {
    let mut all: Vec<_> = [julia(game, level), python(game, level, "numba"), python(game, level, "numpy")]
        .into_iter()
        .flatten()
        .collect();
    // A throw takes half a word. Darts take a word for twelve, and the kernel passes over a few.
    let (ours, plain, trials_per_word) = if game.name == SKEEBALL.name {
        let model = Skeeball::new(Default::default(), level).expect("the default board is valid");
        (on_engine("montecarlo", model, 1 << 29, 1), plain_skeeball("rand + rayon"), 2.0)
    } else {
        (
            on_engine("montecarlo", Darts::new(Default::default(), level), 1 << 25, 1),
            plain_darts("rand + rayon"),
            12.0 / DARTS.mean,
        )
    };
    let trials = (f64::from(1 << 27) * trials_per_word) as u64;
    all.extend([
        plain,
        ours,
        Contender::timed("the limit: the generator alone", trials, move || raw::fold_words(level, 1, 1 << 27)),
    ]);
    all
}

fn program(variable: &str, default: &str) -> Command {
    Command::new(std::env::var_os(variable).unwrap_or_else(|| default.into()))
}

fn script(name: &str) -> String {
    format!("{}/benches/peers/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn julia(game: &Game, level: Level) -> Option<Contender<'static>> {
    let mut command = program("JULIA", "julia");
    command.args([
        "-O3",
        "-C",
        if level.name() == "avx2" { "haswell" } else { "native" },
        &script("peer.jl"),
        game.name,
    ]);
    let install = "micromamba create -p ./julia -c conda-forge julia, then set JULIA=$PWD/julia/bin/julia";
    Peer::start("Julia", command, game.counts[0], game.mean, install)
}

fn python(game: &Game, level: Level, library: &str) -> Option<Contender<'static>> {
    let mut command = program("PYTHON", "python3");
    command.args([&script(&format!("peer_{library}.py")), game.name]);
    if level.name() == "avx2" {
        command.envs([
            ("NUMBA_CPU_NAME", "haswell"),
            ("NUMBA_CPU_FEATURES", ""),
            ("NPY_DISABLE_CPU_FEATURES", "X86_V4"),
        ]);
    }
    let install = "python3 -m venv peers && peers/bin/pip install numpy numba, then set PYTHON=$PWD/peers/bin/python";
    let (name, count) = if library == "numba" { ("Numba", game.counts[0]) } else { ("NumPy", game.counts[1]) };
    Peer::start(name, command, count, game.mean, install)
}

struct Peer(Child);

impl Peer {
    fn start(
        name: &'static str,
        mut command: Command,
        count: u64,
        mean: f64,
        install: &str,
    ) -> Option<Contender<'static>> {
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let Some(mut peer) = child.ok().map(Self).and_then(|mut peer| peer.ask(1).map(|_| peer)) else {
            println!("{name} is missing. To install it: {install}");
            return None;
        };
        Some(Contender::new(name, move || {
            let [trials, seconds, found] = peer.ask(count).expect("the peer answers");
            assert!((found / mean - 1.0).abs() < 0.005, "{name} plays another game: its mean is {found}");
            trials / seconds
        }))
    }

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
