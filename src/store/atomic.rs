//! Writes files that are never seen half done.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// What a hidden file keeps of its neighbour's name, so that it fits wherever that name does.
const KEPT_BYTES: usize = 100;

/// Replaces a file in one step, once its new content is on the disk.
pub(super) fn write_atomically(path: &Path, content: &[u8]) -> io::Result<()> {
    fill_atomically(path, |file| file.write_all(content))
}

/// As [`write_atomically`], with the content that `fill` writes. If that fails, the old file stays.
pub(super) fn fill_atomically<E: From<io::Error>>(
    path: &Path,
    fill: impl FnOnce(&mut File) -> Result<(), E>,
) -> Result<(), E> {
    let mut replacement = Replacement::open(path)?;
    fill(replacement.file.as_file_mut())?;
    Ok(replacement.commit(true)?)
}

/// As [`write_atomically`], but fails with [`ErrorKind::AlreadyExists`] if the file is there.
pub(super) fn create_atomically(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut replacement = Replacement::open(path)?;
    replacement.file.as_file_mut().write_all(content)?;
    replacement.commit(false)
}

/// Finds out whether [`write_atomically`] would be allowed, and changes nothing.
pub(super) fn check_writable(path: &Path) -> io::Result<()> {
    Replacement::open(path).map(drop)
}

/// The absolute path of the file that a write to `path` goes to, through any links. It need not exist.
pub(super) fn real_path(path: &Path) -> io::Result<PathBuf> {
    let names_folder = || io::Error::other("names a folder, not a file");
    if path.as_os_str().as_encoded_bytes().last().is_some_and(|&last| std::path::is_separator(last.into())) {
        return Err(names_folder());
    }
    match fs::metadata(path) {
        // A rename would replace a device just as readily.
        Ok(metadata) if !metadata.is_file() => Err(io::Error::other("not a regular file")),
        Ok(_) => path.canonicalize(),
        Err(error) if error.kind() == ErrorKind::NotFound => match fs::read_link(path) {
            Ok(target) => real_path(&path.with_file_name(target)),
            Err(_) => {
                let name = path.file_name().ok_or_else(names_folder)?;
                Ok(path.with_file_name(".").canonicalize()?.join(name))
            }
        },
        Err(error) => Err(error),
    }
}

/// `.NAME.` and then `ending`, for a file beside `path`. A long name is cut, and told apart by its checksum.
pub(super) fn hidden_name(path: &Path, ending: &str) -> OsString {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if name.len() <= KEPT_BYTES {
        return format!(".{name}.{ending}").into();
    }
    let start: String = name.char_indices().take_while(|&(at, _)| at < KEPT_BYTES).map(|(_, letter)| letter).collect();
    format!(".{start}.{:08x}.{ending}", crc32fast::hash(name.as_bytes())).into()
}

/// A hidden file that is to take another's place. Dropping it removes it.
struct Replacement {
    file: NamedTempFile,
    target: PathBuf,
}

impl Replacement {
    fn open(path: &Path) -> io::Result<Self> {
        let target = real_path(path)?;
        // Opened for writing, since a rename would replace a read-only file too.
        let old = match File::options().append(true).open(&target) {
            Ok(old) => Some(old.metadata()?),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let folder = target.with_file_name("");
        let create = |path: &Path| create_like(path, old.as_ref());
        let file = tempfile::Builder::new().prefix(&hidden_name(&target, "")).make_in(&folder, create)?;
        if let Some(old) = &old {
            take_over(file.as_file(), old, &fs::metadata(&folder)?)?;
        }
        Ok(Self { file, target })
    }

    fn commit(self, may_replace: bool) -> io::Result<()> {
        match self.file.as_file().sync_all() {
            Err(error) if !matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput) => {
                return Err(error);
            }
            _ => {}
        }
        if may_replace {
            self.file.persist(&self.target)?;
        } else if let Err(refusal) = self.file.persist_noclobber(&self.target) {
            // Some file systems have only the plain rename.
            if self.target.exists() {
                return Err(ErrorKind::AlreadyExists.into());
            }
            refusal.file.persist(&self.target)?;
        }
        // The file is in place by now, and some file systems cannot sync a folder.
        let _ = File::open(self.target.with_file_name("")).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

/// A new file, that is open to no more people than the old one.
#[cfg_attr(not(unix), expect(unused_variables, reason = "only Unix files have a mode"))]
fn create_like(path: &Path, old: Option<&Metadata>) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    if let Some(old) = old {
        use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
        options.mode(old.mode() & 0o777);
    }
    options.write(true).create_new(true).open(path)
}

/// Gives `new` the old file's owner, group and mode, as far as this user and the file system allow.
#[cfg(unix)]
fn take_over(new: &File, old: &Metadata, folder: &Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    const STICKY: u32 = 0o1000;

    let user = new.metadata()?.uid();
    if folder.mode() & STICKY != 0 && ![0, old.uid(), folder.uid()].contains(&user) {
        let cause = "it belongs to another user, and in this folder only its owner may replace it";
        return Err(io::Error::new(ErrorKind::PermissionDenied, cause));
    }
    // One at a time: only root may set the owner, but any member may set the group.
    let _ = fchown(new, None, Some(old.gid()));
    let _ = new.set_permissions(old.permissions());
    let _ = fchown(new, Some(old.uid()), None);
    Ok(())
}

#[cfg(not(unix))]
fn take_over(_new: &File, _old: &Metadata, _folder: &Metadata) -> io::Result<()> {
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_that_fits_can_be_written_and_a_longer_one_is_found_out_first() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["a".repeat(250), "b".repeat(255), "€".repeat(85)] {
            let path = folder.path().join(name);
            check_writable(&path).unwrap();
            create_atomically(&path, b"old").unwrap();
            write_atomically(&path, b"new").unwrap();
            assert_eq!(create_atomically(&path, b"other").unwrap_err().kind(), ErrorKind::AlreadyExists);
            assert_eq!(fs::read(path).unwrap(), b"new");
        }
        assert!(check_writable(&folder.path().join("c".repeat(300))).is_err());
        assert_eq!(folder.path().read_dir().unwrap().count(), 3);
    }

    #[cfg(unix)]
    #[test]
    fn a_file_keeps_its_mode_and_a_new_one_gets_the_usual() {
        use std::os::unix::fs::PermissionsExt;
        let folder = tempfile::tempdir().unwrap();
        let (ours, usual) = (folder.path().join("ours"), folder.path().join("usual"));
        let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        write_atomically(&ours, b"").unwrap();
        fs::write(&usual, b"").unwrap();
        assert_eq!(mode(&ours), mode(&usual));
        for kept in [0o600, 0o666] {
            fs::set_permissions(&ours, fs::Permissions::from_mode(kept)).unwrap();
            write_atomically(&ours, b"").unwrap();
            assert_eq!(mode(&ours), kept);
        }
    }
}
