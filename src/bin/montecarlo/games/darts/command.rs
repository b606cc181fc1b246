//! `montecarlo darts`

use super::{plot, text};
use crate::batch::game::Game;
use crate::batch::{self, options, ranks};
use crate::report::Report;
use crate::terminal::console;
use crate::terminal::failure::{CliResult, Failure};
use montecarlo::Histogram;
use montecarlo::internal::Level;
use montecarlo::internal::darts::Settings;
use montecarlo::internal::darts::{self, Darts, Extreme, Lengths, Turn, take_turn};
use serde::Serialize;
use std::io::{self, Write};
use std::ops::Range;

const DEFAULT_BATCH: u64 = 100_000;

pub fn run(args: &options::Darts) -> CliResult {
    let settings = args.start.unwrap_or_default();
    if args.is_batch() {
        let start = |runner: &_| batch::start(runner, &settings, args.games, &args.batch, || Ok(DEFAULT_BATCH));
        return ranks::on_rank_zero(&args.batch.running, start);
    }
    if let Some(option) = args.batch_option() {
        return Err(Failure::Usage(format!(
            "{option} applies to a batch, not to a transcript; add a count with --games"
        )));
    }
    let seed = batch::seed(args.batch.seed, args.batch.running.quiet)?;
    let first = args.game.unwrap_or(1);
    console::print(|out| {
        for (index, darts) in darts::games(settings, seed, first..first + args.games.unwrap_or(1)).enumerate() {
            if index > 0 {
                out.write_all(b"\n")?;
            }
            transcript(settings.start(), &darts, out)?;
        }
        Ok(())
    })
}

fn transcript(mut score: u16, darts: &[u8], out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "Welcome.  Initial score is {score}")?;
    let mut digits = itoa::Buffer::new();
    // Pieces, since `write!` would take most of the time.
    for (number, &dart) in (1_u64..).zip(darts) {
        out.write_all(b"Throw ")?;
        out.write_all(digits.format(number).as_bytes())?;
        let (before_score, after_score): (&[u8], &[u8]) = match take_turn(&mut score, dart) {
            Turn::Missed => {
                out.write_all(b" missed. =(\n")?;
                continue;
            }
            Turn::Counted => (b", score is now ", b"\n"),
            Turn::TooHigh => (b", but score is only ", b", so it doesn't count.\n"),
        };
        out.write_all(b" hit the ")?;
        out.write_all(digits.format(dart).as_bytes())?;
        out.write_all(before_score)?;
        out.write_all(digits.format(score).as_bytes())?;
        out.write_all(after_score)?;
    }
    writeln!(out, "The game is over after {} throws.", darts.len())
}

impl Game for Settings {
    const NAME: &'static str = "darts";
    const TRIALS: &'static str = "games";
    const ESTIMATES_PROBABILITIES: bool = false;

    type Tally = Lengths;
    type Model = Darts;

    fn model(&self, level: Level) -> Result<Darts, String> {
        Ok(Darts::new(*self, level))
    }

    fn outcomes(&self, tally: &Lengths) -> Histogram<u32> {
        tally.throws.clone()
    }

    fn rows(&self, outcomes: &Histogram<u32>) -> Vec<u32> {
        outcomes.iter().map(|(throws, _)| throws).collect()
    }

    fn exact(&self) -> Vec<(u32, f64)> {
        (0..).zip(darts::exact_distribution(*self)).collect()
    }

    fn could_give(&self, tally: &Lengths, trials: Range<u64>) -> bool {
        let is_among_them = |game: Option<Extreme>, throws: Option<u32>| {
            game.map(|game| game.throws) == throws
                && game.is_none_or(|game| trials.contains(&game.from_game.wrapping_sub(1)))
        };
        tally.throws.count() == trials.end - trials.start
            && is_among_them(tally.shortest, tally.throws.min())
            && is_among_them(tally.longest, tally.throws.max())
    }

    fn extra_json(report: &Report<'_, Self>) -> impl Serialize {
        text::Extremes::of(report)
    }

    fn write_text(report: &Report<'_, Self>, with_stats: bool, out: &mut dyn Write) -> io::Result<()> {
        text::write(report, with_stats, out)
    }

    fn plot(report: &Report<'_, Self>) -> io::Result<String> {
        plot::draw(report)
    }
}

#[cfg(test)]
mod tests {
    use super::transcript;

    fn lines(darts: &[u8]) -> Vec<String> {
        let mut out = Vec::new();
        transcript(301, darts, &mut out).unwrap();
        String::from_utf8(out).unwrap().split_inclusive('\n').map(String::from).collect()
    }

    #[test]
    fn the_darts_of_the_first_sample_run_give_its_lines() {
        let lines = lines(&[
            17, 9, 16, 18, 0, 20, 2, 0, 14, 11, 9, 6, 1, 5, 11, 16, 15, 6, 7, 0, 17, 17, 3, 16, 11, 12, 16, 20, 9, 1,
            15, 5,
        ]);
        assert_eq!(lines[..2], ["Welcome.  Initial score is 301\n", "Throw 1 hit the 17, score is now 284\n"]);
        assert_eq!(lines[20], "Throw 20 missed. =(\n");
        assert_eq!(
            lines[28..].concat(),
            "Throw 28 hit the 20, score is now 6\n\
             Throw 29 hit the 9, but score is only 6, so it doesn't count.\n\
             Throw 30 hit the 1, score is now 5\n\
             Throw 31 hit the 15, but score is only 5, so it doesn't count.\n\
             Throw 32 hit the 5, score is now 0\n\
             The game is over after 32 throws.\n"
        );
    }

    #[test]
    fn the_darts_of_the_second_sample_run_give_its_lines() {
        let lines = lines(&[
            0, 10, 16, 18, 13, 6, 10, 4, 0, 18, 8, 5, 1, 5, 11, 4, 9, 17, 19, 8, 20, 18, 7, 1, 19, 0, 4, 8, 7, 19, 10,
            7, 0, 19, 5, 14, 18, 2, 17, 8, 4, 17, 13, 12, 11, 15, 16, 9, 13, 12, 15, 7, 7, 19, 3, 2, 2, 6, 9, 2, 0, 13,
            3, 13, 19, 14, 4, 13, 12, 2, 0, 2, 16, 0, 12, 3, 1,
        ]);
        assert_eq!(lines[1], "Throw 1 missed. =(\n");
        assert_eq!(lines[35], "Throw 35 hit the 5, score is now 1\n");
        assert_eq!(lines.iter().filter(|line| line.ends_with("only 1, so it doesn't count.\n")).count(), 38);
        assert_eq!(lines[77..], ["Throw 77 hit the 1, score is now 0\n", "The game is over after 77 throws.\n"]);
    }
}
