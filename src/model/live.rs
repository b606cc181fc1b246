//! What a model has besides its text, when the Python package made it from a live function.
//!
//! The package writes the function and the values that it reaches as one text. For a model that does not compile it
//! writes none, and describes only the results.

use super::plan::Seen;
use super::reference::Value;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::ops::Range;
use std::sync::Arc;

/// The rest of a live function.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Live {
    /// What the user calls the function.
    pub name: String,
    /// The name of a result that is one value.
    pub(super) result_name: String,
    /// The names of a result's items, if it is a tuple of this length.
    pub(super) item_names: Vec<String>,
    /// Where the user wrote each function. Draw sites are numbered in this order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) origins: Vec<Origin>,
    /// Long lists of numbers, which would be slow to read as text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) data: Vec<Numbers>,
    /// It is there if CPython plays the trials.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub python: Option<PythonModel>,
}

/// Some lines of the text, and the user's line that the first one is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Origin {
    pub lines: Range<usize>,
    pub file: String,
    pub line: usize,
}

/// A global that holds a list before the text runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Numbers {
    pub name: String,
    kind: NumberKind,
    /// A byte for a boolean, and otherwise eight, the lowest first.
    #[serde(serialize_with = "to_base64", deserialize_with = "from_base64")]
    packed: Arc<[u8]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum NumberKind {
    Floats,
    Integers,
    Booleans,
}

/// A model of the `python` tier. It has no code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PythonModel {
    /// A hash of the function's code and values, by which the package knows it again.
    pub identity: String,
    pub(super) rows: Vec<PythonRow>,
}

/// What a few trials have shown of it, at one point of a sweep.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PythonRow {
    pub point: Vec<(String, String)>,
    pub parameters: Vec<(String, serde_json::Value)>,
    pub form: Outline,
}

/// The form of a result, as it is saved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Outline {
    Nothing,
    Single,
    Series(u32),
    Items(Vec<Outline>),
    Keys(Vec<(String, Outline)>),
}

impl Live {
    /// The bytes that its numbers take in a saved run.
    pub fn saved_bytes(&self) -> usize {
        self.data.iter().map(|numbers| numbers.packed.len().div_ceil(3) * 4).sum()
    }

    /// Whether two with the same text have the same trials. The places of their functions may differ.
    pub fn plays_like(&self, other: &Self) -> bool {
        let identity = |live: &Self| live.python.as_ref().map(|python| python.identity.clone());
        let order = |live: &Self| Vec::from_iter(live.origins.iter().map(|origin| origin.lines.start));
        (&self.data, identity(self), order(self)) == (&other.data, identity(other), order(other))
    }

    /// The origin of a line of the text, with its place among them.
    pub(super) fn origin_of(&self, line: usize) -> Option<(usize, &Origin)> {
        self.origins.iter().enumerate().find(|(_, origin)| origin.lines.contains(&line))
    }

    pub(super) fn names_of_items(&self, count: usize) -> Vec<String> {
        let numbered = || (1..=count).map(|place| format!("result_{place}")).collect();
        if self.item_names.len() == count { self.item_names.clone() } else { numbered() }
    }
}

impl Numbers {
    pub fn list(&self) -> Value {
        let words = self.packed.as_chunks().0.iter();
        Value::list(match self.kind {
            NumberKind::Floats => words.map(|&word| Value::Float(f64::from_le_bytes(word))).collect(),
            NumberKind::Integers => words.map(|&word| Value::Int(i64::from_le_bytes(word))).collect(),
            NumberKind::Booleans => self.packed.iter().map(|&byte| Value::Bool(byte != 0)).collect(),
        })
    }
}

impl Outline {
    pub fn seen(&self) -> Seen {
        match self {
            Self::Nothing => Seen::Nothing,
            Self::Single => Seen::Single,
            Self::Series(length) => Seen::Series(*length as usize),
            Self::Items(parts) => Seen::Sequence(parts.iter().map(Self::seen).collect()),
            Self::Keys(parts) => Seen::Keys(parts.iter().map(|(key, part)| (key.clone(), part.seen())).collect()),
        }
    }
}

fn to_base64<S: Serializer>(bytes: &Arc<[u8]>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&STANDARD.encode(bytes))
}

fn from_base64<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<[u8]>, D::Error> {
    STANDARD.decode(String::deserialize(deserializer)?).map(Arc::from).map_err(D::Error::custom)
}
