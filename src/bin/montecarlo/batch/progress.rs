//! The progress bar.

use crate::terminal::console;
use indicatif::{ProgressBar, ProgressStyle};
use montecarlo::Progress;
use std::io::IsTerminal;
use std::time::{Duration, Instant};

/// A run shorter than this shows no bar.
const MOMENT: Duration = Duration::from_millis(300);
const STEPS: u64 = 1_000;

pub struct Bar {
    unit: &'static str,
    /// When to appear, if at all.
    due: Option<Instant>,
    shown: Option<ProgressBar>,
    told_of_failed_save: bool,
}

impl Bar {
    pub fn new(unit: &'static str, quiet: bool) -> Self {
        let due = (!quiet && std::io::stderr().is_terminal()).then(|| Instant::now() + MOMENT);
        Self { unit, due, shown: None, told_of_failed_save: false }
    }

    pub fn update(&mut self, progress: &Progress) {
        let is_running = progress.expected_trials() != Some(progress.trials());
        if let Some(error) = progress.save_error().filter(|_| is_running && !self.told_of_failed_save) {
            self.told_of_failed_save = true;
            let warn = || console::tell(format!("warning: a save failed, and the run goes on: {error}"));
            self.shown.as_ref().map_or_else(warn, |bar| bar.suspend(warn));
        }
        if self.due.is_none_or(|due| Instant::now() < due) {
            return;
        }
        let bar = self.shown.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("[{wide_bar}] {percent:>3}% {msg}");
            ProgressBar::new(STEPS)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> "))
        });
        let share = progress.expected_trials().map_or(0.0, |expected| progress.trials() as f64 / expected as f64);
        let left = progress.remaining().map_or("no end in sight".into(), |left| format!("{} left", clock(left)));
        bar.update(|state| state.set_pos((share * STEPS as f64) as u64));
        bar.set_message(format!("{} {}/s, {left}", abbreviated(progress.rate()), self.unit));
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.shown.iter().for_each(ProgressBar::finish_and_clear);
    }
}

fn abbreviated(rate: f64) -> String {
    let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (size, letter) = units.into_iter().find(|&(size, _)| rate >= size).unwrap_or((1.0, ""));
    format!("{:6.2}{letter}", rate / size)
}

fn clock(time: Duration) -> String {
    let seconds = time.as_secs_f64().ceil() as u64;
    format!("{}:{:02}:{:02}", seconds / 3_600, seconds / 60 % 60, seconds % 60)
}
