//! The libraries that are written in Python. Both tiers run them as they run a model's own functions.
//!
//! A file that has the name of a built-in library, such as `numpy`, adds to it.

macro_rules! files {
    ($($path:literal,)*) => { [$(($path, include_str!($path)),)*] };
}

/// Each file's path in this folder, and its text. The order decides the numbers of the draw sites in them.
pub const FILES: &[(&str, &str)] = &files!["bisect.py", "heapq.py",];
