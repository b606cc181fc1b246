//! Saved runs, and the other files that a run reads and writes. docs/clusters.md describes the format.

mod atomic;
mod checksum;
mod disk;
mod document;
mod header;
mod lossless;
mod output;
mod ownership;
mod run_file;

pub use disk::{Decoded, TextProblem, read_bytes};
pub use document::Document;
pub(crate) use lossless::typed;
pub use output::{Export, check_save, is_same_file};
pub use ownership::Ownership;
pub use run_file::RunFile;
