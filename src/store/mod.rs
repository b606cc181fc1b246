//! Saved runs. docs/clusters.md describes the format.

mod checksum;
mod disk;
mod document;
mod lossless;
mod run_file;

pub use disk::{check_writable, read_text, write_atomically};
pub use document::Document;
pub use run_file::RunFile;
