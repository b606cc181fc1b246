//! Reads files as editors save them, and writes files that are never seen half done.

use atomic_write_file::AtomicWriteFile;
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
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let (pairs, rest) = bytes.as_chunks();
        let units = pairs.iter().map(|&pair| unit(pair)).chain(rest.iter().map(|_| 0xfffd));
        String::from_utf16_lossy(&units.collect::<Vec<_>>())
    };
    let text = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8_lossy(&bytes).into_owned(),
    };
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
