//! Models: trial functions written in Python, read and run without a Python installation.
// The parser needs Rust 1.95, so this module may too.
#![allow(clippy::incompatible_msrv)]

mod advice;
mod columns;
mod decoding;
mod definition;
mod diagnostic;
mod draws;
mod library;
mod live;
mod outputs;
mod plan;
mod program;
mod python;
mod python_tier;
mod receivers;
mod reference;
mod runner;
mod study;
mod suffix;
mod syntax;
mod tier_choice;
mod vector;

pub use advice::Advice;
pub use columns::{BATCH, Column, Columns, Kind, Kinds, MAX_POINTS, Role};
pub use decoding::decode_source;
pub use definition::{DEFAULT_MAX_STEPS, Definition, Entry, ImportedFile, MAX_SOURCE_BYTES, MEANING, Source, Tier};
pub use diagnostic::{Caller, Diagnostic, DiagnosticKind, Place};
pub use draws::{DrawSource, Draws};
pub use library::{draw_correlated, draw_helper};
pub use live::{Live, PythonModel};
pub use outputs::{
    Bar, Bars, DEFAULT_PERCENTS, Driver, Failed, Frequency, MAX_LABELS, MIN_TRIALS, OutputKind, OutputValue, Outputs,
    Percentile, ProgramModel, Shape, Summary, check_meaning, names_output, split_point,
};
pub use plan::Site;
pub use program::{Leftovers, Program};
pub use python_tier::{Played, Player, Returned};
pub use reference::Change;
pub use runner::{Halt, Runner};
pub use study::{Compared, Comparison, Influence, MAX_INPUTS, Row, Sensitivities, Sensitivity};
pub use suffix::{split_suffix, written_out};
pub use syntax::imported_modules;
