//! The methods of lists, tuples, dicts, sets and strings.

use super::Signature;
use std::sync::LazyLock;

macro_rules! methods {
    ($($method:ident $name:literal $parameters:literal $($changes:ident)?;)*) => {
        /// A method's name. What it does depends on the value that it is called on.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(in crate::model) enum Method {
            $($method),*
        }

        /// Each method's name and parameters, and whether it changes the value that it is called on.
        const METHODS: &[(Method, &str, &str, bool)] =
            &[$((Method::$method, $name, $parameters, !stringify!($($changes)?).is_empty())),*];
    };
}

methods! {
    Add "add" "item /" changes;
    Append "append" "item /" changes;
    Capitalize "capitalize" "";
    Clear "clear" "" changes;
    Copy "copy" "";
    Count "count" "item /";
    Difference "difference" "...";
    DifferenceUpdate "difference_update" "..." changes;
    Discard "discard" "item /" changes;
    EndsWith "endswith" "suffix /";
    Extend "extend" "iterable /" changes;
    Find "find" "text /";
    Format "format" "... **";
    FromKeys "fromkeys" "keys value? /";
    Get "get" "key default? /";
    Index "index" "item start? stop? /";
    Insert "insert" "index item /" changes;
    Intersection "intersection" "...";
    IntersectionUpdate "intersection_update" "..." changes;
    IsDisjoint "isdisjoint" "other /";
    IsInteger "is_integer" "";
    IsSubset "issubset" "other /";
    IsSuperset "issuperset" "other /";
    Items "items" "";
    Join "join" "iterable /";
    Keys "keys" "";
    Lower "lower" "";
    Pop "pop" "index? default? /" changes;
    PopItem "popitem" "" changes;
    Remove "remove" "item /" changes;
    Replace "replace" "old new /";
    Reverse "reverse" "" changes;
    SetDefault "setdefault" "key default? /" changes;
    Sort "sort" "* key? reverse?" changes;
    Split "split" "sep?";
    StartsWith "startswith" "prefix /";
    Strip "strip" "characters? /";
    SymmetricDifference "symmetric_difference" "other /";
    Union "union" "...";
    Update "update" "... **" changes;
    Upper "upper" "";
    Values "values" "";
}

static SIGNATURES: LazyLock<Vec<Signature>> =
    LazyLock::new(|| METHODS.iter().map(|&(_, _, parameters, _)| Signature::new(parameters)).collect());

impl Method {
    pub fn named(name: &str) -> Option<Self> {
        METHODS.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        METHODS.iter().map(|row| row.1)
    }

    pub fn name(self) -> &'static str {
        METHODS[self as usize].1
    }

    pub fn signature(self) -> &'static Signature {
        &SIGNATURES[self as usize]
    }

    pub fn changes_its_object(self) -> bool {
        METHODS[self as usize].3
    }
}
