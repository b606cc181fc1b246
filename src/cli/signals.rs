//! Signals stop a run so that it can report and save.

use super::failure::{CliResult, Failure, dies_by_signal};
#[cfg(unix)]
use signal_hook::consts::{SIGHUP, SIGUSR1, SIGXCPU, SIGXFSZ};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};
use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;
use std::{io, thread};

/// `timeout` and some launchers send one interrupt twice, to the process and to its group.
const ECHO: Duration = Duration::from_millis(10);
/// How long the report of a stopped run may wait for a full pipe or a paused terminal.
const OUTPUT_GRACE: Duration = Duration::from_secs(2);

#[derive(Clone, Default)]
pub struct Signals {
    raised: Arc<AtomicBool>,
    /// That of the latest signal, or 0.
    number: Arc<AtomicUsize>,
    quit_on_interrupt: Arc<AtomicBool>,
    quit_on_any: Arc<AtomicBool>,
}

impl Signals {
    pub fn catch() -> CliResult<Self> {
        let signals = Self::default();
        for signal in signals_to_catch() {
            signals.register(signal).map_err(|cause| Failure::Run(format!("cannot catch signals: {cause}")))?;
        }
        Ok(signals)
    }

    fn register(&self, signal: c_int) -> io::Result<()> {
        let quit_if = |condition: &Arc<AtomicBool>| {
            if dies_by_signal(signal) {
                flag::register_conditional_default(signal, condition.clone())
            } else {
                flag::register_conditional_shutdown(signal, 128 + signal, condition.clone())
            }
        };
        quit_if(&self.quit_on_any)?;
        if signal == SIGINT {
            quit_if(&self.quit_on_interrupt)?;
        }
        flag::register_usize(signal, self.number.clone(), signal as usize)?;
        flag::register(signal, self.raised.clone())?;
        Ok(())
    }

    /// Makes a second Ctrl-C quit at once, even while a save or the output is stuck.
    pub fn quit_on_second_interrupt(&self) {
        self.in_background(|signals| {
            while !signals.raised.load(SeqCst) {
                thread::sleep(2 * ECHO);
            }
            thread::sleep(ECHO);
            signals.quit_on_interrupt.store(true, SeqCst);
        });
    }

    /// Call this once every file is written. Printing can block for ever, so from now on a signal
    /// ends the process. One that came earlier does so after a grace, unless it was Ctrl-C: that
    /// user may be reading the report in a pager, and can press it again.
    pub fn only_printing_remains(&self) {
        self.quit_on_any.store(!self.raised.load(SeqCst), SeqCst);
        if self.raised.load(SeqCst) {
            self.in_background(|signals| {
                thread::sleep(OUTPUT_GRACE);
                signals.quit_on_any.store(true, SeqCst);
                if !signals.was_interrupt() {
                    low_level::exit(128 + signals.latest());
                }
            });
        }
    }

    /// If the system refuses a thread, the first signal still stops the run.
    fn in_background(&self, work: fn(Self)) {
        let signals = self.clone();
        drop(thread::Builder::new().spawn(move || work(signals)));
    }

    pub fn flag(&self) -> &AtomicBool {
        &self.raised
    }

    /// Whether the latest signal was SIGINT.
    pub fn was_interrupt(&self) -> bool {
        self.latest() == SIGINT
    }

    /// How a stopped run ends.
    pub fn failure(&self) -> Failure {
        Failure::Signal(self.latest())
    }

    /// If only another rank was signalled, that counts as SIGTERM.
    fn latest(&self) -> c_int {
        match self.number.load(SeqCst) {
            0 => SIGTERM,
            number => number as c_int,
        }
    }
}

/// Makes a write past `ulimit -f` fail as on a full disk. Otherwise SIGXFSZ would end the process without its result.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    drop(flag::register(SIGXFSZ, Arc::default()));
}

/// Schedulers warn with SIGUSR1 or SIGXCPU, and a terminal that closes sends SIGHUP. A signal that
/// the parent process set to be ignored, as `nohup` does, is left alone.
#[cfg(unix)]
fn signals_to_catch() -> Vec<c_int> {
    let mut signals = vec![SIGINT, SIGTERM, SIGUSR1, SIGXCPU, SIGHUP];
    // Where the system does not tell, assume `nohup`: catching SIGHUP under it would end a run at logout.
    let ignored = ignored_signals().unwrap_or(1 << (SIGHUP - 1));
    signals.retain(|signal| ignored & (1 << (signal - 1)) == 0);
    signals
}

#[cfg(not(unix))]
fn signals_to_catch() -> Vec<c_int> {
    vec![SIGINT, SIGTERM]
}

/// A bit for each signal, from 1. Linux lists them in a file; asking `sigaction` would need `unsafe`.
#[cfg(unix)]
fn ignored_signals() -> Option<u128> {
    let status = std::fs::read("/proc/self/status").ok()?;
    let status = String::from_utf8_lossy(&status);
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u128::from_str_radix(mask.trim(), 16).ok()
}
