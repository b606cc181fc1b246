//! How a sketch is saved. Every later release must read this form.

use super::super::bins::PAGE;
use super::super::stored::{is_number, pack_rows, unpack};
use super::pages::Pages;
use super::repeats::{ExactCounts, MOST_EXACT};
use super::{BLOCK_TRIALS, MOST_HALVINGS, MOST_NARROW_PAGES, MOST_WIDE_PAGES, Sketch};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// With this shift, all numbers fit in two pages.
const LARGEST_SHIFT: u32 = 58;

/// A tuple, since a run has thousands: the zeros, the halvings, the packed rows of the two exact lists, the shift and
/// the rows of the wide and the narrow bins, and each unfinished block with the bytes of its numbers.
#[derive(Serialize, Deserialize)]
struct Stored(u64, u32, [Option<String>; 2], [(u32, String); 2], Vec<(u64, String)>);

impl Stored {
    fn of(Sketch { zeros, exact, halvings, wide, narrow, unfinished }: &Sketch) -> Self {
        let list = |counts: &ExactCounts| pack_rows(counts.0.iter().map(|&(key, times)| (key, [times])));
        let text = |values: &[f64]| STANDARD.encode(Vec::from_iter(values.iter().flat_map(|it| it.to_le_bytes())));
        Self(
            *zeros,
            *halvings,
            exact.each_ref().map(|counts| counts.as_ref().map(list)),
            [wide, narrow].map(|pages| (pages.shift, pack_rows(pages.rows()))),
            unfinished.iter().map(|(block, values)| (*block, text(values))).collect(),
        )
    }

    fn into_sketch(self) -> Option<Sketch> {
        let Self(zeros, halvings, [often, other], [wide, narrow], unfinished) = self;
        let halvings = Some(halvings).filter(|&halvings| halvings <= MOST_HALVINGS)?;
        let list = |text: Option<String>| text.map_or(Some(None), |text| exact_counts(&text).map(Some));
        Some(Sketch {
            zeros,
            halvings,
            exact: [list(often)?, list(other)?],
            wide: pages(wide, MOST_WIDE_PAGES << halvings)?,
            narrow: pages(narrow, MOST_NARROW_PAGES << halvings)?,
            unfinished: unfinished.iter().map(|(block, text)| Some((*block, numbers(text)?))).collect::<Option<_>>()?,
        })
    }
}

fn exact_counts(text: &str) -> Option<ExactCounts> {
    let (table, _) = unpack::<1>(text, MOST_EXACT)?;
    table.iter().map(|(key, &[times])| is_number(key).then_some((key, times))).collect::<Option<_>>().map(ExactCounts)
}

fn pages((shift, text): (u32, String), most: usize) -> Option<Pages> {
    let mut pages = Pages::new(Some(shift).filter(|&shift| shift <= LARGEST_SHIFT)?);
    for (page, &row) in unpack::<PAGE>(&text, most)?.0.iter() {
        pages.add_row(Some(page).filter(|&page| page <= (u64::MAX >> shift) / PAGE as u64)?, row);
    }
    Some(pages)
}

fn numbers(text: &str) -> Option<Vec<f64>> {
    let bytes = STANDARD.decode(text).ok()?;
    let values: Vec<f64> = bytes.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes)).collect();
    (values.len() < BLOCK_TRIALS && values.iter().all(|value| value.is_finite())).then_some(values)
}

impl Serialize for Sketch {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored::of(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Sketch {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let sketch = Stored::deserialize(deserializer)?.into_sketch().filter(|sketch| sketch.count() < 1 << 50);
        sketch.ok_or_else(|| de::Error::custom("its percentiles are impossible"))
    }
}
