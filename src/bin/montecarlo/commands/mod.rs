//! A file for each command.

pub mod darts;
pub mod help_files;
pub mod merge;
pub mod resume;
pub mod skeeball;
