//! The module-level names, draws and unsupported things that a stretch of code mentions.

use crate::model::diagnostic::{Fault, Span};
use std::collections::{BTreeMap, BTreeSet};

/// Module-level variables are given by number, each with the first place that uses it so.
#[derive(Debug, Default)]
pub struct Uses {
    pub reads: BTreeMap<u32, Span>,
    pub binds: BTreeMap<u32, Span>,
    /// Those whose list, dict or set it changes by name, other than by a shuffle.
    pub changes: BTreeMap<u32, Span>,
    /// Those that it calls, or takes an unsupported attribute of. No `--set` value could stand in for them.
    pub objects: BTreeSet<u32>,
    pub sites: Vec<u32>,
    /// Where it sets a seed.
    pub seeds: Vec<Span>,
    /// The things in it that the language does not have.
    pub refusals: Vec<Fault>,
}
