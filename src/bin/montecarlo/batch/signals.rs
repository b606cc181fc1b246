//! SIGINT and SIGTERM stop a run so that it can report and save.

use crate::terminal::failure::{CliResult, Failure};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

/// `timeout` and some launchers send one interrupt twice, to the process and to its group.
const ECHO: Duration = Duration::from_millis(10);

#[derive(Default)]
pub struct Signals {
    raised: Arc<AtomicBool>,
    number: Arc<AtomicUsize>,
    quit_on_next: Arc<AtomicBool>,
}

impl Signals {
    pub fn catch() -> CliResult<Self> {
        let signals = Self::default();
        let register = || {
            flag::register_conditional_shutdown(SIGINT, 128 + SIGINT, signals.quit_on_next.clone())?;
            for signal in [SIGINT, SIGTERM] {
                flag::register_usize(signal, signals.number.clone(), signal as usize)?;
                flag::register(signal, signals.raised.clone())?;
            }
            std::io::Result::Ok(())
        };
        register().map_err(|cause| Failure::Run(format!("cannot catch signals: {cause}")))?;
        Ok(signals)
    }

    /// Makes a second Ctrl-C quit at once, even while a save or the output is stuck.
    pub fn quit_on_second_interrupt(&self) {
        let (raised, quit_on_next) = (self.raised.clone(), self.quit_on_next.clone());
        // Without this thread, the first Ctrl-C still works.
        drop(std::thread::Builder::new().spawn(move || {
            while !raised.load(Ordering::Relaxed) {
                std::thread::sleep(2 * ECHO);
            }
            std::thread::sleep(ECHO);
            quit_on_next.store(true, Ordering::SeqCst);
        }));
    }

    pub fn flag(&self) -> &AtomicBool {
        &self.raised
    }

    /// How an interrupted run ends. If only another rank was signalled, that counts as SIGTERM.
    pub fn failure(&self) -> Failure {
        Failure::Signal(match self.number.load(Ordering::SeqCst) {
            0 => SIGTERM as u8,
            number => number as u8,
        })
    }
}
