//! Reads files as editors save them, and writes files that are never seen half done.

use atomic_write_file::AtomicWriteFile;
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use std::fs::{self, File};
use std::io::{self, Read, Write};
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
    let (text, ..) = encoding.decode(&bytes);
    Ok(Some(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")))
}

/// Replaces a file in one step, once its new content is on the disk.
pub fn write_atomically(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = open_replacement(path)?;
    file.write_all(content)?;
    file.commit()
}

/// Finds out whether [`write_atomically`] would be allowed, and changes nothing.
pub fn check_writable(path: &Path) -> io::Result<()> {
    open_replacement(path)?.discard()
}

fn open_replacement(path: &Path) -> io::Result<AtomicWriteFile> {
    if path.as_os_str().as_encoded_bytes().last().is_some_and(|&last| std::path::is_separator(last.into())) {
        return Err(io::Error::other("names a folder, not a file"));
    }
    // A rename would replace a link, a device or a read-only file just as readily.
    match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => Err(io::Error::other("not a regular file")),
        Ok(_) => {
            File::options().append(true).open(path)?;
            AtomicWriteFile::open(path.canonicalize()?)
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => match fs::read_link(path) {
            Ok(target) => open_replacement(&path.with_file_name(target)),
            Err(_) => AtomicWriteFile::open(path),
        },
        Err(error) => Err(error),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_read_as_editors_save_it() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let read = |bytes: &[u8]| {
            fs::write(file.path(), bytes).unwrap();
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
