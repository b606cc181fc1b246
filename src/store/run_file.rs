//! The public way to save and load runs.

use super::atomic::{create_atomically, real_path, write_atomically};
use super::checksum::normalise_numbers;
use super::document::{Document, ModelName};
use super::lossless::{Role, to_json};
use super::{Ownership, typed};
use crate::engine::{LoadedFrom, Saver, Snapshot};
use crate::{Error, FileProblem, Model, Run, Simulation, Tally};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::any::Any;
use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// The checksum of what this process last wrote to each file.
fn own_saves() -> MutexGuard<'static, BTreeMap<PathBuf, String>> {
    static SAVES: Mutex<BTreeMap<PathBuf, String>> = Mutex::new(BTreeMap::new());
    SAVES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A file that holds a run of one model.
///
/// It is small, checksummed JSON that every later release can open. It is replaced atomically, so
/// after a crash it is whole or absent. It holds at most 16 MiB.
///
/// One run at a time may save to it, and another gets [`FileProblem::InUse`]. Anyone may load it
/// meanwhile. A run that was loaded from it is not saved back if another process has saved there
/// since: that is [`FileProblem::Changed`].
///
/// Tallies are stored through serde, with every number to the bit. As in any JSON, `Some(None)`
/// and `Some(())` come back as `None`, and a map with text keys does not keep its order, so a
/// tally must not depend on either. serde takes arrays of at most 32.
#[derive(Clone, Debug)]
#[must_use]
pub struct RunFile {
    path: PathBuf,
    model: ModelName,
    settings: Result<Value, String>,
    overwrite: bool,
    interval: Duration,
    ownership: Option<Ownership>,
}

impl RunFile {
    /// A file at `path`, for the model with this name and version. Nothing is opened yet.
    ///
    /// The engine cannot see inside a model. Raise the version whenever a seed's result or the
    /// tally's fields change, as a new version of `rand` may cause.
    pub fn new(path: impl Into<PathBuf>, model: &str, version: u32) -> Self {
        Self {
            path: path.into(),
            model: ModelName { name: model.into(), version },
            settings: Ok(Value::Null),
            overwrite: false,
            interval: Duration::from_secs(10),
            ownership: None,
        }
    }

    /// The model's parameters. They are saved, and a file with others is refused.
    ///
    /// Use a `BTreeSet` for a set: a `HashSet` is saved as a list, in another order each time.
    pub fn settings(mut self, settings: &impl Serialize) -> Self {
        self.settings = to_json(settings, Role::Settings);
        self.settings.iter_mut().for_each(normalise_numbers);
        self
    }

    /// Whether a file that is there already may be replaced. By default it may not.
    pub fn overwrite(mut self, overwrite: bool) -> Self {
        self.overwrite = overwrite;
        self
    }

    /// How often a running simulation is saved. The default is every 10 seconds.
    pub fn save_every(mut self, interval: Duration) -> Self {
        self.interval = interval;
        self
    }

    /// Saves under an ownership of this file that was taken earlier, as before reading it.
    #[doc(hidden)]
    pub fn owned(mut self, ownership: Ownership) -> Self {
        self.ownership = Some(ownership);
        self
    }

    /// Reads the run, to look at, [resume](Simulation::resume) or [merge](Run::merge).
    ///
    /// # Errors
    /// [`Error::File`] if it is missing, damaged, newer, or from another model, version or settings.
    pub fn load<T: Tally + DeserializeOwned>(&self) -> Result<Run<T>, Error> {
        let document = Document::read(&self.path)?;
        let found = &document.model;
        let wanted = &self.model;
        let settings = self.stored_settings()?;
        let difference = if found != wanted {
            format!("{:?} version {}, not {:?} version {}", found.name, found.version, wanted.name, wanted.version)
        } else if document.settings != settings {
            format!("its settings are {:.200}, not {:.200}", document.settings.to_string(), settings.to_string())
        } else {
            let source =
                real_path(&self.path).ok().map(|path| LoadedFrom { path, checksum: document.checksum.clone() });
            let mut run = document.into_run(&typed).map_err(|problem| problem.at(&self.path))?;
            run.source = source;
            return Ok(run);
        };
        Err(FileProblem::OtherModel(difference).at(&self.path))
    }

    /// Writes a run, such as a merged one.
    ///
    /// # Errors
    /// [`Error::File`] if the file cannot be written, is in use, or exists and may not be overwritten.
    pub fn save<T: Tally + Serialize>(&self, run: &Run<T>) -> Result<(), Error> {
        self.begin(run).map(drop)
    }

    fn write<T: Tally + Serialize>(&self, run: Snapshot<'_, T>, may_replace: bool) -> Result<(), Error> {
        let settings = self.stored_settings()?;
        let write = || {
            let (text, checksum) = Document::new(self.model.clone(), settings, run)?.into_text()?;
            let path = real_path(&self.path)?;
            let write = if may_replace { write_atomically } else { create_atomically };
            match write(&path, text.as_bytes()) {
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => return Err(FileProblem::Exists),
                written => written?,
            }
            own_saves().insert(path, checksum);
            Ok(())
        };
        write().map_err(|problem| problem.at(&self.path))
    }

    /// Whether this is the file of `source`, and holds what another process has saved since.
    /// A program may overwrite its own saves.
    fn has_changed_since(&self, source: &LoadedFrom) -> bool {
        real_path(&self.path).is_ok_and(|path| path == source.path)
            && Document::read(&source.path).is_ok_and(|Document { checksum, .. }| {
                checksum != source.checksum && own_saves().get(&source.path) != Some(&checksum)
            })
    }

    fn stored_settings(&self) -> Result<Value, Error> {
        self.settings.clone().map_err(|cause| FileProblem::Unsavable(cause).at(&self.path))
    }
}

impl<T: Tally + Serialize> Saver<T> for RunFile {
    fn interval(&self) -> Duration {
        self.interval
    }

    fn begin(&self, run: &Run<T>) -> Result<Box<dyn Any>, Error> {
        let ownership = self.ownership.clone().map_or_else(|| Ownership::take(&self.path), Ok)?;
        if !self.overwrite && self.path.symlink_metadata().is_ok() {
            return Err(FileProblem::Exists.at(&self.path));
        }
        if run.source.as_ref().is_some_and(|source| self.has_changed_since(source)) {
            return Err(FileProblem::Changed.at(&self.path));
        }
        self.write(run.snapshot(), self.overwrite)?;
        Ok(Box::new(ownership))
    }

    fn save(&self, run: Snapshot<'_, T>) -> Result<(), Error> {
        self.write(run, true)
    }
}

impl<M: Model<Tally: Serialize>> Simulation<'_, M> {
    /// Saves the run before it starts, while it runs, and however it ends. For that time no
    /// other run can save to the file.
    ///
    /// If the first save fails, nothing is run. If a later one fails, the last good file stays,
    /// the run goes on, and [`Run::save_error`] tells.
    pub fn save_to(mut self, file: RunFile) -> Self {
        self.saver = Some(Box::new(file));
        self
    }
}
