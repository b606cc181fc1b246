//! `montecarlo skeeball`

use super::{board_file, plot, text};
use crate::batch::game::Game;
use crate::batch::options::{self, Format};
use crate::batch::{self, ranks};
use crate::report::Report;
use crate::terminal::count::parse_count;
use crate::terminal::failure::{CliResult, Failure};
use crate::terminal::{console, prompt};
use montecarlo::internal::Level;
use montecarlo::internal::skeeball::Settings;
use montecarlo::internal::skeeball::{self, Aim, Board, Scores, Skeeball};
use montecarlo::{Histogram, Record};
use std::io::{self, Write};
use std::ops::Range;
use std::time::Instant;

/// The balls of one arcade game.
const TRANSCRIPT_THROWS: u64 = 9;

pub fn run(args: &options::Skeeball) -> CliResult {
    ranks::on_rank_zero(&args.batch.running, |runner| {
        let settings = settings(args)?;
        if args.transcript {
            let seed = batch::seed(args.batch.seed, args.batch.running.quiet)?;
            return console::print(|out| transcript(&settings, seed, args.throws.unwrap_or(TRANSCRIPT_THROWS), out));
        }
        batch::start(runner, &settings, args.throws, &args.batch, || {
            match args.batch.reporting.format.unwrap_or_default() {
                Format::Text => ask_count(&mut io::stdout()),
                Format::Json | Format::Csv => ask_count(&mut io::stderr()),
            }
        })
    })
}

fn settings(args: &options::Skeeball) -> CliResult<Settings> {
    let mut board = Board::default();
    if let Some(path) = &args.board {
        let outputs = [("--save", &args.batch.saving.save), ("--plot", &args.batch.reporting.plot)];
        if let Some((option, _)) =
            outputs.iter().find(|(_, output)| output.iter().any(|output| batch::is_same_file(output, path)))
        {
            return Err(Failure::Usage(format!("{option}: {} is the board", path.display())));
        }
        board = board_file::read(path)?;
        for index in skeeball::unreachable_hoops(&board) {
            let (path, number, points) = (path.display(), index + 1, board.hoops[index].points);
            let warning = format!(
                "warning: {path}: hoop {number} ({points} points) can never be hit: it lies off the field or under hoops listed before it"
            );
            console::notice(args.batch.running.quiet, warning);
        }
    }
    let settings = Settings { board, aim: args.aim.zip(args.spread).map(|((x, y), spread)| Aim { x, y, spread }) };
    settings.validate().map_err(|error| Failure::Usage(format!("--{error}")))?;
    if args.aim.is_some_and(|(x, y)| !settings.board.holds(x, y)) {
        let Board { width, height, .. } = settings.board;
        let warning = format!("warning: the aim is off the field, which is {width} wide and {height} high");
        console::notice(args.batch.running.quiet, warning);
    }
    Ok(settings)
}

fn ask_count(out: &mut dyn Write) -> CliResult<u64> {
    prompt::ask(out, "How many throws would you like to simulate? ", parse_count, |out, reason| {
        console::tell(format!("Bad count: {reason}."));
        writeln!(out, "Sorry, try again.")
    })
}

fn transcript(settings: &Settings, seed: u64, count: u64, out: &mut impl Write) -> io::Result<()> {
    let started = Instant::now();
    // A field narrower than one unit needs more than two decimals.
    let decimals = 2 + (-settings.board.width.max(settings.board.height).log10()).ceil().max(0.0) as usize;
    let (mut outcomes, mut digits) = (Histogram::default(), itoa::Buffer::new());
    // Pieces, since `write!` would take most of the time.
    for (number, throw) in (1..=count).zip(skeeball::throws(settings, seed, 0)) {
        outcomes.record(throw.points);
        out.write_all(b"Throw ")?;
        out.write_all(digits.format(number).as_bytes())?;
        out.write_all(b" landed at (")?;
        write_coordinate(throw.x, decimals, out)?;
        out.write_all(b", ")?;
        write_coordinate(throw.y, decimals, out)?;
        if throw.points == 0 {
            out.write_all(b") and missed.\n")?;
        } else {
            out.write_all(b") for ")?;
            out.write_all(digits.format(throw.points).as_bytes())?;
            out.write_all(b" points.\n")?;
        }
    }
    text::write_table("Done!", started.elapsed(), &settings.board.row_points(), &outcomes, out)
}

#[inline]
fn write_coordinate(value: f64, decimals: usize, out: &mut impl Write) -> io::Result<()> {
    if decimals != 2 || value.abs() > 1e9 {
        return write!(out, "{value:.decimals$}");
    }
    let hundredths = (value.abs() * 100.0 + 0.5) as u64;
    if value < 0.0 {
        out.write_all(b"-")?;
    }
    out.write_all(itoa::Buffer::new().format(hundredths / 100).as_bytes())?;
    out.write_all(&[b'.', b'0' + (hundredths / 10 % 10) as u8, b'0' + (hundredths % 10) as u8])
}

impl Game for Settings {
    const NAME: &'static str = "skeeball";
    const TRIALS: &'static str = "throws";
    const ESTIMATES_PROBABILITIES: bool = true;

    type Tally = Scores;
    type Model = Skeeball;

    fn model(&self, level: Level) -> Result<Skeeball, String> {
        Skeeball::new(self.clone(), level).map_err(|error| error.to_string())
    }

    fn outcomes(&self, Scores(counts): &Scores) -> Histogram<u32> {
        let mut outcomes = Histogram::default();
        self.board.row_points().into_iter().zip(counts).for_each(|(points, &count)| outcomes.add(points, count));
        outcomes
    }

    fn rows(&self, _: &Histogram<u32>) -> Vec<u32> {
        self.board.row_points()
    }

    fn exact(&self) -> Vec<(u32, f64)> {
        self.board.row_points().into_iter().zip(skeeball::exact_probabilities(self)).collect()
    }

    fn could_give(&self, Scores(counts): &Scores, trials: Range<u64>) -> bool {
        let total = counts.iter().copied().fold(0, u64::saturating_add);
        counts.len() == self.board.row_points().len() && total == trials.end - trials.start
    }

    fn write_text(report: &Report<'_, Self>, with_stats: bool, out: &mut dyn Write) -> io::Result<()> {
        text::write(report, with_stats, out)
    }

    fn plot(report: &Report<'_, Self>) -> io::Result<String> {
        plot::draw(report)
    }
}
