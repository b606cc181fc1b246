//! Saved runs. docs/clusters.md describes the format.

mod atomic;
mod checksum;
mod disk;
mod document;
mod header;
mod lossless;
mod ownership;
mod run_file;

pub use atomic::{check_writable, write_atomically};
pub use disk::{Decoded, TextProblem, read_bytes};
pub use document::Document;
pub use ownership::Ownership;
pub use run_file::RunFile;
