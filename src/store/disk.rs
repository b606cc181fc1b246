//! Reads files as editors save them.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// A file's text, or `None` if it has more than `limit` bytes.
///
/// Takes UTF-8 or UTF-16, with or without a byte-order mark, and any line endings. Bytes of other
/// encodings become U+FFFD, which does no harm in a comment.
pub fn read_text(path: &Path, limit: u64) -> io::Result<Option<String>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Ok(None);
    }
    // A byte-order mark overrides this choice. Without one, the zero half of a first ASCII character shows UTF-16.
    let encoding = match bytes[..] {
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ => UTF_8,
    };
    let text = encoding.decode(&bytes).0.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    Ok(Some(text.replace('\r', "\n")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_read_as_editors_save_it() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let read = |bytes: &[u8]| {
            std::fs::write(file.path(), bytes).unwrap();
            read_text(file.path(), 99).unwrap()
        };
        for text in ["a é\r\n🎯\r", "\u{feff}a é\n🎯\n"] {
            let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
            for bytes in [text.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
                assert_eq!(read(&bytes).unwrap(), "a é\n🎯\n");
            }
        }
        assert_eq!(read(b"# caf\xe9").unwrap(), "# caf\u{fffd}");
        assert_eq!(read(&[b'a'; 100]), None);
    }
}
