//! Reads files as editors save them.

use encoding_rs::{Encoding, UTF_8};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// A file's bytes, or `None` if it has more than `limit`.
pub fn read_bytes(path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() as u64 <= limit).then_some(bytes))
}

/// Why a file's bytes are not text.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum TextProblem {
    /// No model, board or saved run has a zero byte.
    #[error("it has zero bytes, so it is UTF-16 without a byte-order mark, or not text; save it as UTF-8")]
    ZeroBytes,
    /// Some bytes stand for no character.
    #[error("line {line} has bytes that are not {encoding}; save the file as UTF-8")]
    Undecodable {
        /// From 1.
        line: usize,
        /// The name of the encoding that was used.
        encoding: &'static str,
    },
    /// A coding line has this label.
    #[error(
        "its coding line names `{0:.40}`, which is not a known encoding; save the file as UTF-8, without that line"
    )]
    UnknownEncoding(String),
}

/// A file's text, with `\n` for every line ending and U+FFFD for bytes that could not be decoded.
#[derive(Debug)]
pub struct Decoded {
    /// Use it only once [`Decoded::check`] has passed.
    pub text: String,
    encoding: &'static Encoding,
    had_errors: bool,
}

impl Decoded {
    /// Reads UTF-8, or what a byte-order mark says.
    pub fn utf8(bytes: &[u8]) -> Result<Self, TextProblem> {
        Self::new(bytes, UTF_8)
    }

    /// A byte-order mark overrides `encoding`.
    pub(crate) fn new(bytes: &[u8], encoding: &'static Encoding) -> Result<Self, TextProblem> {
        let (text, encoding, had_errors) = encoding.decode(bytes);
        if text.contains('\0') {
            return Err(TextProblem::ZeroBytes);
        }
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Ok(Self { text, encoding, had_errors })
    }

    /// Refuses bytes that could not be decoded, unless their place in the text is in a comment.
    pub fn check(&self, is_in_comment: impl Fn(usize) -> bool) -> Result<(), TextProblem> {
        let mut places = self.text.match_indices(char::REPLACEMENT_CHARACTER).map(|(place, _)| place);
        match places.find(|&place| self.had_errors && !is_in_comment(place)) {
            Some(place) => {
                let line = 1 + self.text[..place].matches('\n').count();
                Err(TextProblem::Undecodable { line, encoding: self.encoding.name() })
            }
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str) -> [Vec<u8>; 2] {
        [u16::to_le_bytes, u16::to_be_bytes].map(|bytes| text.encode_utf16().flat_map(bytes).collect())
    }

    #[test]
    fn text_is_read_as_editors_save_it() {
        let marked = "\u{feff}a é\r\n🎯\r";
        for bytes in utf16(marked).into_iter().chain([marked.into(), "a é\n🎯\n".into()]) {
            assert_eq!(Decoded::utf8(&bytes).unwrap().text, "a é\n🎯\n");
        }
    }

    #[test]
    fn utf_16_needs_its_mark() {
        for bytes in utf16("é = 1") {
            assert_eq!(Decoded::utf8(&bytes).unwrap_err(), TextProblem::ZeroBytes);
        }
    }
}
