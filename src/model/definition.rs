//! What the user asks to run. A saved run holds this, and so needs no other file.

use super::Live;
use serde::{Deserialize, Serialize};

/// The most bytes in a model's file and those that it imports.
pub const MAX_SOURCE_BYTES: usize = 1_000_000;
/// The loop passes and calls that one trial may make, unless the user says otherwise.
pub const DEFAULT_MAX_STEPS: u64 = 100_000_000;

/// The version of the language's meaning. It goes up whenever a model that ran comes to give other results.
pub const MEANING: u32 = 3;

/// A file of Python.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// The name that messages call it by.
    pub name: String,
    /// Its content.
    pub text: String,
    /// The files beside it that it imports, and those that they import.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub imports: Vec<ImportedFile>,
    /// It is there if the Python package wrote the text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub live: Option<Live>,
}

/// A module of the user's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ImportedFile {
    /// From the model's folder, such as `games/cards.py`. It gives the module its name.
    pub path: String,
    /// Its content.
    pub text: String,
}

/// The part of a source that plays one trial.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Entry {
    /// A function. Without a name it is `trial`, or else the only one that draws and that no other calls.
    Function(Option<String>),
    /// The whole script. These variables are its outputs.
    Script(Vec<String>),
    /// Code whose last expression is the result. It can use what the source defines.
    Snippet(String),
    /// One pass of a loop.
    Loop {
        /// Where the loop starts, from 1.
        line: usize,
        /// What to report of a pass. With none, it is all that the loop collects.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        outputs: Vec<String>,
    },
    /// A function, of which only some outputs or variables are wanted.
    Selection {
        /// Its name.
        function: String,
        /// Each is an output that it returns, or else one of its variables.
        outputs: Vec<String>,
    },
}

/// Everything that a model's results depend on, but the seed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Definition {
    /// The file.
    pub source: Source,
    /// What to run of it.
    pub entry: Entry,
    /// Arguments and module-level values, each a name and a value as typed. A later one replaces an earlier one.
    pub settings: Vec<(String, String)>,
    /// The loop passes and calls that one trial may make.
    pub max_steps: u64,
    /// Whether the user means each trial to start afresh, even if a Python loop would carry something over.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fresh_state: bool,
    /// The [`MEANING`] under which its trials were played.
    #[serde(default = "first_meaning")]
    pub meaning: u32,
}

fn first_meaning() -> u32 {
    1
}

/// The way to run a model. It never changes a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tier {
    /// The vector tier if it can take the model, or else the reference.
    #[default]
    Auto,
    /// Many trials in step. A model that it cannot take is refused.
    Vector,
    /// One trial at a time.
    Reference,
}
