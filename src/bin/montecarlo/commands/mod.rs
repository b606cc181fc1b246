//! A file for each command.

pub mod help_files;
pub mod merge;
pub mod resume;
