//! The progress bar, and notices while a run goes on.
//!
//! A thread of its own writes them. A paused terminal or a full pipe blocks whoever writes to it,
//! and that must not be a thread that simulates or saves.

use super::console;
use crate::Progress;
use indicatif::{ProgressBar, ProgressStyle};
use std::io::IsTerminal;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// A run shorter than this shows no bar.
const MOMENT: Duration = Duration::from_millis(300);
const STEPS: u64 = 1_000;
/// Messages that can wait to be written. While stderr is blocked, further ones are dropped.
const BACKLOG: usize = 4;

enum Message {
    Progress(Progress),
    Line(String),
}

/// Dropping it clears the bar, and waits until all is written.
pub struct ProgressWriter {
    unit: &'static str,
    /// When to appear, if at all.
    due: Option<Instant>,
    /// Started by the first message.
    writer: Option<(SyncSender<Message>, JoinHandle<()>)>,
    told_of_failed_save: bool,
}

impl ProgressWriter {
    pub fn new(unit: &'static str, quiet: bool) -> Self {
        let due = (!quiet && std::io::stderr().is_terminal()).then(|| Instant::now() + MOMENT);
        Self { unit, due, writer: None, told_of_failed_save: false }
    }

    /// Writes a line before the run starts, without waiting for it.
    pub fn announce(&mut self, line: String) {
        if !self.send(Message::Line(line.clone())) {
            console::tell(line);
        }
    }

    pub fn update(&mut self, progress: &Progress) {
        let is_running = progress.expected_trials() != Some(progress.trials());
        if let Some(error) = progress.save_error().filter(|_| is_running && !self.told_of_failed_save) {
            let warning = format!("warning: a save failed, and the run goes on: {error}");
            self.told_of_failed_save = self.send(Message::Line(warning));
        }
        if self.due.is_some_and(|due| Instant::now() >= due) {
            self.send(Message::Progress(progress.clone()));
        }
    }

    /// Never waits. Returns false if the backlog is full, or the system refuses a thread.
    fn send(&mut self, message: Message) -> bool {
        if self.writer.is_none() {
            let (unit, (sender, messages)) = (self.unit, sync_channel(BACKLOG));
            let thread = thread::Builder::new().spawn(move || write_messages(messages, unit));
            self.writer = thread.ok().map(|thread| (sender, thread));
        }
        self.writer.as_ref().is_some_and(|(sender, _)| sender.try_send(message).is_ok())
    }
}

impl Drop for ProgressWriter {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.writer.take() {
            drop(sender);
            // The report matters more than a bar that could not be drawn.
            drop(thread.join());
        }
    }
}

fn write_messages(messages: Receiver<Message>, unit: &str) {
    let mut shown: Option<ProgressBar> = None;
    for message in messages {
        match (message, &shown) {
            (Message::Line(line), Some(bar)) => bar.suspend(|| console::tell(line)),
            (Message::Line(line), None) => console::tell(line),
            (Message::Progress(progress), _) => draw(shown.get_or_insert_with(empty_bar), &progress, unit),
        }
    }
    if let Some(bar) = shown {
        bar.finish_and_clear();
    }
}

fn empty_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("[{wide_bar}] {percent:>3}% {msg}");
    ProgressBar::new(STEPS).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> "))
}

fn draw(bar: &ProgressBar, progress: &Progress, unit: &str) {
    let share = progress.expected_trials().map_or(0.0, |expected| progress.trials() as f64 / expected as f64);
    let left = progress.remaining().map_or("no end in sight".into(), |left| format!("{} left", clock(left)));
    bar.update(|state| state.set_pos((share * STEPS as f64) as u64));
    bar.set_message(format!("{} {unit}/s, {left}", abbreviated(progress.rate())));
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
