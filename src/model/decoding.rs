//! Turns the bytes of a Python file into its text.

use super::syntax::comments;
use crate::store::{Decoded, TextProblem};
use encoding_rs::{Encoding, UTF_8};
use std::cell::LazyCell;

/// The text of a model's file: UTF-8, unless a byte-order mark or a coding line says otherwise.
///
/// # Errors
/// If the encoding is unknown, or bytes outside the comments cannot be decoded.
pub fn decode_source(bytes: &[u8]) -> Result<String, TextProblem> {
    let label = coding_label(bytes);
    let encoding = label.as_deref().and_then(encoding_named);
    let decoded = Decoded::new(bytes, encoding.unwrap_or(UTF_8))?;
    let comments = LazyCell::new(|| comments::find(&decoded.text));
    let is_in_comment = |place| {
        let next = comments.partition_point(|comment| comment.end <= place);
        comments.get(next).is_some_and(|comment| comment.contains(&place))
    };
    if let Some(label) = label.filter(|_| encoding.is_none()) {
        let is_ascii = decoded.text.char_indices().all(|(place, letter)| letter.is_ascii() || is_in_comment(place));
        if !is_ascii || !extends_ascii(&label) {
            return Err(TextProblem::UnknownEncoding(label));
        }
    }
    decoded.check(is_in_comment)?;
    Ok(decoded.text)
}

/// The label of a comment such as `# -*- coding: latin-1 -*-`, in the first two lines and before any code.
fn coding_label(bytes: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
    let lines = text.split(['\n', '\r']).take(2).map(str::trim_ascii_start);
    let comments = lines.take_while(|line| line.is_empty() || line.starts_with('#'));
    comments.flat_map(|line| line.split("coding").skip(1)).find_map(|rest| {
        let rest = rest.strip_prefix([':', '='])?.trim_ascii_start();
        let label = rest.split(|letter: char| !letter.is_ascii_alphanumeric() && !"-_.".contains(letter)).next()?;
        (!label.is_empty()).then(|| label.into())
    })
}

/// Whether it is a code page of DOS or the Mac, which encoding_rs lacks but which read ASCII as it is.
fn extends_ascii(label: &str) -> bool {
    let label = label.to_ascii_lowercase();
    let page = label.trim_start_matches(|letter: char| !letter.is_ascii_digit()).parse::<u16>();
    label.starts_with("mac") || page.is_ok_and(|page| matches!(page, 437 | 720..=869))
}

/// encoding_rs knows the labels of the web, and Python spells some of them otherwise.
fn encoding_named(label: &str) -> Option<&'static Encoding> {
    let label = label.to_ascii_lowercase().replace('_', "-");
    // Emacs adds the kind of line ending.
    let label = ["-unix", "-dos", "-mac"].iter().find_map(|ending| label.strip_suffix(ending)).unwrap_or(&label);
    let joined = label.replace('-', "");
    let label = match joined.as_str() {
        // On the web, "ascii" means Windows-1252.
        "utf8sig" | "u8" | "ascii" | "usascii" => "utf-8",
        "latin" => "latin1",
        "latin9" => "l9",
        "macroman" => "macintosh",
        "maccyrillic" => "x-mac-cyrillic",
        "cp874" => "windows-874",
        "cp932" | "shiftjis" => "shift_jis",
        "cp936" => "gbk",
        "cp949" | "euckr" => "euc-kr",
        "cp950" => "big5",
        "eucjp" => "euc-jp",
        _ => label,
    };
    let encoding = [label, &joined].into_iter().find_map(|label| Encoding::for_label(label.as_bytes()))?;
    // This leaves out UTF-16, in which the coding line could not have been read.
    (encoding.output_encoding() == encoding).then_some(encoding)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ascii_code_needs_no_table_of_its_code_page() {
        assert!(decode_source(b"# coding: cp850\nx = 1 # caf\x82").unwrap().contains("x = 1"));
        for refused in
            [&b"# coding: cp850\nx = '\x82'"[..], b"# coding: cp437\nx = '\xc3\xa9'", b"# coding: foo\nx = 1"]
        {
            assert!(matches!(decode_source(refused), Err(TextProblem::UnknownEncoding(_))));
        }
    }
}
