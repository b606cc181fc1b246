//! Fits a run under the process's cap on memory, as `ulimit -v` or `ulimit -d` sets it.
//!
//! An allocation that fails aborts the process, so a run must keep clear of the cap from the start.

use crate::Error;

const MEGABYTE: u64 = 1 << 20;
/// glibc reserves 64 MB of addresses for each thread that allocates, and twice that for a moment.
const THREAD_OVERHEAD: u64 = 128 * MEGABYTE;

/// An estimate of the most bytes that a run takes.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    /// On one thread, with the report.
    pub base: u64,
    /// What each thread of a pool adds.
    pub per_thread: u64,
}

impl Footprint {
    /// That of a model's outputs, which keep their quantiles. Until it is binned, each value is kept. Those that
    /// are `sketched` take less.
    pub fn with_quantiles(outputs: usize, sketched: usize, trials: u64) -> Self {
        let each = |most: u64| trials.saturating_mul(96).min(most);
        let base = outputs as u64 * each(6 * MEGABYTE) + sketched as u64 * each(MEGABYTE / 5);
        Self { base, per_thread: base / 5 }
    }

    /// That of the outputs of all rows of a study, which keep only their sums.
    pub fn without_quantiles(outputs: usize, has_replicates: bool) -> Self {
        let base = outputs as u64 * if has_replicates { 12_000 } else { 5_000 };
        Self { base, per_thread: base / 4 }
    }

    /// As many of the `wanted` threads as fit under the cap.
    ///
    /// # Errors
    /// If not even one does.
    pub fn threads_that_fit(self, wanted: usize) -> Result<usize, Error> {
        room().map_or(Ok(wanted), |room| self.threads_in(room, wanted))
    }

    fn threads_in(self, room: u64, wanted: usize) -> Result<usize, Error> {
        let Some(spare) = room.checked_sub(self.base) else {
            let needed = self.base.div_ceil(MEGABYTE);
            let left = room / MEGABYTE;
            let reason = format!(
                "this run may need {needed} MB of memory, and the cap on this process (ulimit) leaves {left} MB; \
                 raise the cap, or run fewer outputs or rows"
            );
            return Err(Error::System { reason });
        };
        Ok((spare / (self.per_thread + THREAD_OVERHEAD)).min(wanted as u64).max(1) as usize)
    }
}

/// The bytes that the process may still take. It is `None` if there is no cap, or the system does not tell.
fn room() -> Option<u64> {
    let read = |path| std::fs::read(path).ok().map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let limits = read("/proc/self/limits")?;
    let status = read("/proc/self/status")?;
    let number = |text: &str, key: &str| -> Option<u64> {
        text.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse().ok()
    };
    let left = |(cap, used)| Some(number(&limits, cap)?.saturating_sub(1_024 * number(&status, used)?));
    [("Max address space", "VmSize:"), ("Max data size", "VmData:")].into_iter().filter_map(left).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn less_room_takes_fewer_threads_and_then_refuses() {
        let footprint = Footprint { base: 300 * MEGABYTE, per_thread: 72 * MEGABYTE };
        let threads = [9_000, 1_000, 300, 299].map(|room| footprint.threads_in(room * MEGABYTE, 16).ok());
        assert_eq!(threads, [Some(16), Some(3), Some(1), None]);
    }
}
