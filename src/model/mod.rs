//! Models: trial functions written in Python, read and run without a Python installation.
#![allow(dead_code, unused_imports)]

mod columns;
mod definition;
mod diagnostic;
mod draws;
mod library;
mod plan;
mod reference;
mod syntax;

pub use columns::{BATCH, Column, Columns, Kind, Kinds};
pub use definition::{DEFAULT_MAX_STEPS, Definition, Entry, MAX_SOURCE_BYTES, Source, Tier};
pub use diagnostic::{Diagnostic, DiagnosticKind, Place};
pub use draws::Draws;
