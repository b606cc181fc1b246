//! Tells a whole saved run from other text, before any memory is spent on what it holds.

use super::checksum::{checksum, whole_number};
use crate::FileProblem;
use crate::random::STREAM_VERSION;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::value::RawValue;

pub(super) const FORMAT: &str = "montecarlo-run";
/// The format that is written. Every earlier one is read too.
pub(super) const VERSION: u64 = 2;

/// The keys that say what a JSON object is.
#[derive(Default, Deserialize)]
struct Header<'a> {
    #[serde(borrow)]
    format: Option<&'a RawValue>,
    version: Option<&'a RawValue>,
    streams: Option<&'a RawValue>,
    checksum: Option<&'a RawValue>,
    /// With `outcomes` or `outputs`, the mark of a report.
    schema: Option<&'a RawValue>,
    outcomes: Option<IgnoredAny>,
    outputs: Option<IgnoredAny>,
}

/// The checksum of a saved run that is whole, and of a format that this release knows.
pub(super) fn verify(text: &str) -> Result<String, FileProblem> {
    let is_object = text.trim_start().starts_with('{');
    let unreadable = |cause: serde_json::Error| match cause.is_eof() {
        _ if text.trim().is_empty() => FileProblem::Foreign("the file is empty".into()),
        true if is_object => damaged("it is truncated"),
        _ if text.contains(FORMAT) => damaged(format!("its JSON is broken: {cause}")),
        _ => FileProblem::Foreign("it is not JSON".into()),
    };
    let header = if is_object {
        serde_json::from_str(text)
    } else {
        serde_json::from_str(text).map(|IgnoredAny| Header::default())
    };
    let header = header.map_err(unreadable)?;
    if read::<String>(header.format).is_none_or(|format| format != FORMAT) {
        let is_report = read::<f64>(header.schema).is_some() && header.outcomes.or(header.outputs).is_some();
        let cause = if is_report { "it is a report, which holds too little to carry on" } else { "it is other JSON" };
        return Err(FileProblem::Foreign(cause.into()));
    }
    // Before the checksum, which a later version may compute differently.
    for (version, what, newest) in [(header.version, "format", VERSION), (header.streams, "stream", STREAM_VERSION)] {
        match read(version).and_then(whole_number) {
            Some(found) if found > newest as i64 => return Err(FileProblem::Newer(format!("{what} version {found}"))),
            Some(1..) => {}
            _ => return Err(damaged(format!("it has no valid {what} version"))),
        }
    }
    let computed = checksum(&mut serde_json::Deserializer::from_str(text)).map_err(unreadable)?;
    read(header.checksum)
        .filter(|stated| *stated == computed)
        .ok_or_else(|| damaged("its checksum does not match, so it was edited or corrupted"))
}

fn read<T: DeserializeOwned>(value: Option<&RawValue>) -> Option<T> {
    serde_json::from_str(value?.get()).ok()
}

pub(super) fn damaged(cause: impl ToString) -> FileProblem {
    FileProblem::Damaged(cause.to_string())
}
