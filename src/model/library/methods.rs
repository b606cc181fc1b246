//! The methods of lists, tuples, dicts, sets and strings.

use super::Signature;
use std::sync::LazyLock;

macro_rules! methods {
    ($($method:ident $name:literal $parameters:literal $($changes:ident)?;)*) => {
        /// A method's name. What it does depends on the value that it is called on.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    BitCount "bit_count" "";
    BitLength "bit_length" "";
    Capitalize "capitalize" "";
    Center "center" "width fill? /";
    Clear "clear" "" changes;
    Copy "copy" "";
    Count "count" "item /";
    Difference "difference" "...";
    DifferenceUpdate "difference_update" "..." changes;
    Discard "discard" "item /" changes;
    EndsWith "endswith" "suffix /";
    Extend "extend" "iterable /" changes;
    Find "find" "text start? stop? /";
    Format "format" "... **";
    FromKeys "fromkeys" "keys value? /";
    Get "get" "key default? /";
    Index "index" "item start? stop? /";
    Insert "insert" "index item /" changes;
    Intersection "intersection" "...";
    IntersectionUpdate "intersection_update" "..." changes;
    IsAlnum "isalnum" "";
    IsAlpha "isalpha" "";
    IsDecimal "isdecimal" "";
    IsDigit "isdigit" "";
    IsDisjoint "isdisjoint" "other /";
    IsInteger "is_integer" "";
    IsLower "islower" "";
    IsNumeric "isnumeric" "";
    IsSpace "isspace" "";
    IsSubset "issubset" "other /";
    IsSuperset "issuperset" "other /";
    IsUpper "isupper" "";
    Items "items" "";
    Join "join" "iterable /";
    Keys "keys" "";
    LeftJustify "ljust" "width fill? /";
    LeftStrip "lstrip" "characters? /";
    Lower "lower" "";
    Partition "partition" "separator /";
    Pop "pop" "index? default? /" changes;
    PopItem "popitem" "" changes;
    Remove "remove" "item /" changes;
    RemovePrefix "removeprefix" "prefix /";
    RemoveSuffix "removesuffix" "suffix /";
    Replace "replace" "old new count? /";
    Reverse "reverse" "" changes;
    RightFind "rfind" "text start? stop? /";
    RightIndex "rindex" "text start? stop? /";
    RightJustify "rjust" "width fill? /";
    RightPartition "rpartition" "separator /";
    RightSplit "rsplit" "sep? maxsplit?";
    RightStrip "rstrip" "characters? /";
    SetDefault "setdefault" "key default? /" changes;
    Sort "sort" "* key? reverse?" changes;
    Split "split" "sep? maxsplit?";
    SplitLines "splitlines" "";
    StartsWith "startswith" "prefix /";
    Strip "strip" "characters? /";
    SwapCase "swapcase" "";
    SymmetricDifference "symmetric_difference" "other /";
    SymmetricDifferenceUpdate "symmetric_difference_update" "other /" changes;
    Title "title" "";
    Union "union" "...";
    Update "update" "... **" changes;
    Upper "upper" "";
    Values "values" "";
    ZeroFill "zfill" "width /";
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
