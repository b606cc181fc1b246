//! The bars of a number, as the text and the picture show them.

use crate::model::{Bars, Shape, Summary};

/// A smaller share at one value does not distort the bars.
const NOTABLE: f64 = 0.02;

pub struct Histogram {
    pub bars: Bars,
    /// The lowest value and its share, if many trials gave exactly that, as with a loss that is often 0.
    /// The bars then leave those trials out.
    pub at_lowest: Option<(f64, f64)>,
}

impl Histogram {
    pub fn new(output: &Summary, shape: &Shape, most_bars: usize) -> Self {
        let mut bars = shape.bars(most_bars);
        let lowest = shape.quantile(0.0);
        let share = shape.share_below(lowest.next_up());
        let stands_out = share >= NOTABLE && share * output.count as f64 >= 5.0 && output.outcomes.is_none();
        let first = bars.bars.first_mut().filter(|first| stands_out && first.low <= lowest);
        let at_lowest = first.map(|first| {
            first.share = (first.share - share).max(0.0);
            (lowest, share)
        });
        Self { bars, at_lowest }
    }
}
