//! One writer at a time for each saved run.

use super::atomic::{hidden_name, real_path};
use crate::{Error, FileProblem};
use same_file::Handle;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The sole right to write a saved run or another output, until the last clone is dropped or the process dies.
///
/// It is the system's lock on a hidden file beside the run. The run's own file will not do, since
/// each save replaces it, and on some systems a lock would keep readers out.
#[derive(Clone, Debug)]
pub struct Ownership {
    _lock: Option<Arc<Lock>>,
}

#[derive(Debug)]
struct Lock {
    path: PathBuf,
    _file: Handle,
}

impl Ownership {
    /// Takes the run at `path`, which need not exist. Where nothing can be locked, everyone may.
    ///
    /// # Errors
    /// [`FileProblem::InUse`] if it has an owner.
    pub fn take(path: &Path) -> Result<Self, Error> {
        match real_path(path).and_then(|real| Lock::take(real.with_file_name(hidden_name(&real, "lock")))) {
            Err(cause) if cause.kind() == ErrorKind::WouldBlock => Err(FileProblem::InUse.at(path)),
            // If the path itself is at fault, reading or writing it will say so.
            lock => Ok(Self { _lock: lock.ok().map(Arc::new) }),
        }
    }
}

impl Lock {
    /// A try is lost only if another owner leaves at that very moment.
    const TRIES: u32 = 100;

    fn take(path: PathBuf) -> io::Result<Self> {
        for _ in 0..Self::TRIES {
            // Another user's lock file may be open only to reading, which is enough on a local disk.
            let writable = File::options().read(true).write(true).create(true).truncate(false).open(&path);
            let is_ours = writable.is_ok();
            let file = writable.or_else(|_| File::open(&path))?;
            match file.try_lock() {
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => return Err(ErrorKind::WouldBlock.into()),
                Err(TryLockError::Error(cause)) => {
                    // A file that we cannot write is another user's, who may well hold its lock.
                    if is_ours {
                        let _ = fs::remove_file(&path);
                    }
                    return Err(cause);
                }
            }
            // The last owner may have removed the file since it was opened.
            let file = Handle::from_file(file)?;
            if Handle::from_path(&path).is_ok_and(|current| current == file) {
                return Ok(Self { path, _file: file });
            }
        }
        Err(io::Error::other("the file system cannot tell whether two files are the same"))
    }
}

impl Drop for Lock {
    /// Removes the file while it is still locked. One that is left behind does no harm.
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

    #[test]
    fn owners_that_come_and_go_never_overlap() {
        let folder = tempfile::tempdir().unwrap();
        let owners = AtomicU32::new(0);
        let turns = AtomicU32::new(0);
        let contend = || {
            while turns.load(SeqCst) < 2_000 {
                if let Ok(_ownership) = Ownership::take(&folder.path().join("run.json")) {
                    assert_eq!(owners.fetch_add(1, SeqCst), 0);
                    std::hint::black_box(folder.path().exists());
                    turns.fetch_add(1, SeqCst);
                    owners.fetch_sub(1, SeqCst);
                }
            }
        };
        std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(contend))));
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }

    #[test]
    fn long_names_that_start_alike_have_owners_of_their_own() {
        let folder = tempfile::tempdir().unwrap();
        let take = |last| Ownership::take(&folder.path().join(format!("{}{last}", "a".repeat(254))));
        let taken = [take(1), take(2), take(1)];
        assert_eq!(taken.each_ref().map(Result::is_ok), [true, true, false]);
    }
}
