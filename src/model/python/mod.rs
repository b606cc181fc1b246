//! The libraries that are written in Python. Both tiers run them as they run a model's own functions.
//!
//! A file that has the name of a built-in library, such as `numpy`, adds to it.

macro_rules! files {
    ($($path:literal,)*) => { [$(($path, include_str!($path)),)*] };
}

/// Each file's path in this folder, and its text. The order decides the numbers of the draw sites in them.
#[rustfmt::skip]
pub const FILES: &[(&str, &str)] = &files![
    "_extensions.py",
    "_support.py",
    "abc.py",
    "bisect.py",
    "builtins.py",
    "collections/__init__.py",
    "collections/counter.py",
    "collections/dicts.py",
    "collections/lists.py",
    "collections/queue.py",
    "copy.py",
    "dataclasses.py",
    "enum.py",
    "functools.py",
    "heapq.py",
    "itertools.py",
    "logging.py",
    "numba.py",
    "operator.py",
    "statistics/__init__.py",
    "statistics/averages.py",
    "statistics/normal.py",
    "statistics/precise.py",
    "statistics/spreads.py",
    "string.py",
    "time.py",
    "tqdm/__init__.py",
    "tqdm/auto.py",
    "tqdm/notebook.py",
    "typing.py",
];
