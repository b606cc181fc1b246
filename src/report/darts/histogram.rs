//! A histogram in text.

use crate::Histogram;
use crate::report::numbers::share;
use crate::report::{fit, table};
use std::io::{self, Write};

const MOST_ROWS: u32 = 22;
/// Below this, the exact column gives way to the bars.
const ROOM_FOR_EXACT: usize = 44;

pub fn write(outcomes: &Histogram<u32>, exact: &[(u32, f64)], width: usize, out: &mut dyn Write) -> io::Result<()> {
    let (low, high) = (fit::quantile(exact, 0.001), fit::quantile(exact, 0.99));
    let step = (high - low).div_ceil(MOST_ROWS - 2).max(1);
    let starts: Vec<u32> = (low..=high + step).step_by(step as usize).collect();
    // The rows at both ends are open, so every game is in one.
    let mut bins: Vec<_> =
        starts.windows(2).map(|pair| (format!("{}-{}", pair[0], pair[1] - 1), pair[0]..=pair[1] - 1)).collect();
    if low > 1 {
        bins.insert(0, (format!("<{low}"), 0..=low - 1));
    }
    bins.extend(starts.last().map(|&last| (format!("{last}+"), last..=u32::MAX)));

    let mut rows = vec![["Throws", "Games", "Exact"].map(String::from)];
    let mut counts = vec![0];
    for (label, values) in bins {
        let (count, chance) = fit::within(outcomes, exact, values);
        rows.push([label, share(count, outcomes.count()), format!("{:.2}%", 100.0 * chance.abs())]);
        counts.push(count);
    }
    if width < ROOM_FOR_EXACT {
        rows.iter_mut().for_each(|row| row[2].clear());
    }
    let tallest = counts.iter().copied().fold(1, u64::max) as f64;
    for (line, count) in table::lines(&rows, 0, "  ").into_iter().zip(counts) {
        let room = width.min(100).saturating_sub(line.len() + 3) as f64;
        let bar = "#".repeat((room * count as f64 / tallest).round() as usize);
        writeln!(out, "{}", format!("{line}  {bar}").trim_end())?;
    }
    Ok(())
}
