//! What work counts for against the limit on a trial's steps.
//!
//! The reference charges only these. The vector tier must never count fewer steps than it does. No cost may rise, since
//! a model that ran within the limit must still run.

/// Something that a trial does, with its size.
#[derive(Clone, Copy, Debug)]
pub(in crate::model) enum Work {
    /// A call of any function or method.
    Call,
    /// A pass of a loop, or of a clause of a comprehension.
    LoopPass,
    /// Much work on each of this many items: drawing, filtering or printing it, or adding it to a new set or dict.
    Handle(usize),
    /// A draw by a sampler that may have to try several times, on top of its call.
    Sample,
    /// Looking at this many items in turn.
    Visit(usize),
    /// What looking at the item with this number, from 1, adds to [`Self::Visit`].
    VisitNumber(usize),
    /// Making or copying this many items. Four bytes of text count as an item.
    Copy(usize),
    /// Moving this many items of a list along by one place.
    Shift(usize),
    /// Giving this many entries of a dict or set new places.
    Reorder(usize),
    /// Hashing a tuple of this length, apart from its items.
    HashTuple(usize),
    /// Comparing two dicts of this size, apart from their values.
    CompareDicts(usize),
    /// Comparing the items with this number, from 1, of two sequences. A shared one is more than a number or `None`.
    CompareItems { number: usize, is_shared: bool },
    /// Sorting at most [`FEW_INTS`] ints.
    SortFewInts(usize),
    /// Sorting by small keys of one form, which counts as visiting half of the items in each round of merging. Any
    /// other sort visits up to all of them, and is charged for its comparisons too.
    SortPlain(usize),
    /// Sorting a list before a shuffle, in the trials that only probe a model.
    SortToProbe(usize),
    /// Factoring the correlations of this many variables.
    Correlate(usize),
    /// Hashing or comparing a string of this many bytes.
    CompareText(usize),
    /// Going through this many bytes of a string to find something.
    SearchText(usize),
    /// Putting a string of this many bytes in quotes.
    QuoteText(usize),
    /// Turning a value into text. Counting it as several passes keeps an endless loop that prints from lasting minutes.
    ToText { is_float: bool },
    /// The same with a format specifier, whose width or precision is this.
    Format { is_float: bool, width: usize },
}

/// The longest list that [`Work::SortFewInts`] is for.
pub(in crate::model) const FEW_INTS: usize = 64;
const VISITS_IN_A_STEP: usize = 4;

impl Work {
    #[inline(always)]
    pub const fn steps(self) -> usize {
        match self {
            Self::Call | Self::LoopPass => 1,
            Self::Handle(items) | Self::SortFewInts(items) => items,
            Self::SortPlain(items) => steps_of_merges(items),
            Self::Sample => 2,
            Self::Visit(items) => items / VISITS_IN_A_STEP,
            Self::VisitNumber(number) => number.is_multiple_of(VISITS_IN_A_STEP) as usize,
            Self::Copy(items) => items / 16,
            Self::Shift(items) => items / 64,
            Self::Reorder(entries) => entries / 8,
            Self::HashTuple(items) => 1 + items / VISITS_IN_A_STEP,
            Self::CompareDicts(entries) => 1 + entries,
            Self::CompareItems { number, is_shared } => (is_shared || number.is_multiple_of(VISITS_IN_A_STEP)) as usize,
            Self::SortToProbe(items) => 4 * items,
            Self::Correlate(variables) => variables * variables,
            Self::CompareText(bytes) => bytes / 256,
            Self::SearchText(bytes) => bytes / 64,
            Self::QuoteText(bytes) => bytes / 16,
            Self::ToText { is_float } => steps_of_text(is_float),
            Self::Format { is_float, width } => 2 + steps_of_text(is_float) + width / 16,
        }
    }
}

const fn steps_of_text(is_float: bool) -> usize {
    if is_float { 12 } else { 4 }
}

const fn steps_of_merges(items: usize) -> usize {
    let mut steps = 0;
    let mut merges = 1;
    while merges <= items {
        steps += merges * (items / merges / 2 / VISITS_IN_A_STEP);
        merges *= 2;
    }
    steps
}

#[cfg(test)]
mod tests {
    use super::Work;

    #[test]
    fn a_plain_sort_costs_no_more_than_the_luckiest_merge_sort() {
        fn least(items: usize) -> usize {
            if items < 2 { 0 } else { least(items / 2) + least(items - items / 2) + Work::Visit(items / 2).steps() }
        }
        assert!((0..2_000).all(|items| Work::SortPlain(items).steps() <= least(items)));
    }

    #[test]
    fn visits_cost_the_same_one_by_one_as_all_at_once() {
        for items in 0..20 {
            let one_by_one: usize = (1..=items).map(|number| Work::VisitNumber(number).steps()).sum();
            assert_eq!(one_by_one, Work::Visit(items).steps());
        }
    }
}
