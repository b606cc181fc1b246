//! Plays a run's trials again, to write each of them out in order.

use super::program_model::ProgramModel;
use crate::model::columns::{BATCH, Columns};
use crate::model::runner::Halt;
use std::io::{self, Write};
use std::ops::Range;
use std::sync::mpsc::sync_channel;
use std::thread;

/// The most values in a batch, whose text each thread holds twice.
const MOST_FIELDS: usize = 1 << 16;

impl ProgramModel {
    /// Writes what `format` makes of each batch, given its first trial. Trials count from 0.
    ///
    /// # Errors
    /// Those of `out`, and [`io::ErrorKind::Interrupted`] once `stop` gives true.
    pub fn write_samples(
        &self,
        seed: u64,
        trials: Range<u64>,
        threads: usize,
        stop: &(dyn Fn() -> bool + Sync),
        format: &(dyn Fn(u64, &Columns) -> Vec<u8> + Sync),
        out: &mut dyn Write,
    ) -> io::Result<()> {
        // A few trials of a slow model are spread over all threads too.
        let count = trials.end - trials.start;
        let threads = threads.max(1);
        let fields = self.program().outputs().len() + self.program().usual_points();
        let length = count.div_ceil(4 * threads as u64).clamp(1, BATCH.min(MOST_FIELDS / fields).max(1) as u64);
        let starts = &trials.clone().step_by(length as usize);
        thread::scope(|scope| {
            // The threads take the batches in turn, so reading from them in turn gives the trials in order.
            let mut queues = Vec::new();
            for turn in 0..threads.min(count.div_ceil(length) as usize) {
                let (sender, queue) = sync_channel(1);
                queues.push(queue);
                thread::Builder::new().spawn_scoped(scope, move || {
                    let mut runner = self.program().runner(self.level);
                    let mut columns = Columns::default();
                    let draws = &self.draws(seed);
                    for start in starts.clone().skip(turn).step_by(threads) {
                        let batch = start..trials.end.min(start + length);
                        let played =
                            if stop() { Err(Halt::Stopped) } else { runner.run(draws, batch, &mut columns, stop) };
                        if sender.send(played.map(|()| format(start, &columns))).is_err() {
                            return;
                        }
                    }
                })?;
            }
            for batch in queues.iter().cycle().map_while(|queue| queue.recv().ok()) {
                match batch {
                    Ok(bytes) => out.write_all(&bytes)?,
                    Err(Halt::Stopped) => return Err(io::ErrorKind::Interrupted.into()),
                    Err(Halt::Failed { cause, .. }) => return Err(io::Error::other(cause.message)),
                }
            }
            Ok(())
        })
    }
}
