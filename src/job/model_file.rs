//! Reads a model's file, and the files beside it that it imports.

use super::{Delivery, JobError, JobResult};
use crate::FileProblem;
use crate::model::{ImportedFile, MAX_SOURCE_BYTES, Source, decode_source, imported_modules};
use crate::store::read_bytes;
use std::collections::{BTreeSet, VecDeque};
use std::path::Path;

/// Modules that no file hides: those that are built into models, or that CPython has loaded before a script starts.
const NEVER_FILES: [&str; 9] = ["abc", "builtins", "itertools", "math", "montecarlo", "numpy", "os", "random", "time"];
const MOST_FILES: usize = 200;

/// Splits `FILE.py:FUNCTION` or `FILE.py:Class.method`. A colon may also be part of the path, as in `C:\model.py`.
pub fn split_function(model: &Path) -> (&Path, Option<&str>) {
    match model.to_str().and_then(|text| text.rsplit_once(':')) {
        Some((file, function)) if !function.contains(['/', '\\']) && !function.ends_with(".py") && !model.exists() => {
            // pytest writes two colons, and a call has brackets.
            let function = function.trim_end_matches("()");
            (Path::new(file.trim_end_matches(':')), Some(function).filter(|name| !name.is_empty()))
        }
        _ => (model, None),
    }
}

/// Reads a model that neither `delivery` nor `samples` will write over.
pub fn read_model(path: &Path, delivery: &Delivery, samples: Option<&Path>) -> JobResult<Source> {
    delivery.check_spares(samples, path, "the model")?;
    let text = read_text(path, MAX_SOURCE_BYTES, "too large: a model is at most 1 MB")?;
    // Python looks beside the file that a link leads to.
    let real = if path.is_symlink() { path.canonicalize().unwrap_or_else(|_| path.into()) } else { path.into() };
    let folder = real.parent().unwrap_or(Path::new(""));
    let mut room = MAX_SOURCE_BYTES.saturating_sub(text.len());
    let (mut waiting, mut seen) = (VecDeque::from(imported_modules("", &text)), BTreeSet::new());
    let mut imports = Vec::new();
    while let Some(module) = waiting.pop_front() {
        let Some(relative) = seen.insert(module.clone()).then(|| file_of(folder, &module)).flatten() else { continue };
        let file = folder.join(&relative);
        delivery.check_spares(samples, &file, "a file that the model imports")?;
        if imports.len() == MOST_FILES {
            return Err(JobError::file(&file, format!("a model can import at most {MOST_FILES} files")));
        }
        let text = read_text(&file, room, "too large: a model and the files that it imports are at most 1 MB in all")?;
        room = room.saturating_sub(text.len());
        waiting.extend(imported_modules(&relative, &text));
        imports.push(ImportedFile { path: relative, text });
    }
    Ok(Source { name: path.to_string_lossy().into(), text, imports, live: None })
}

/// The path from the model's folder to a module's file, if it has one.
fn file_of(folder: &Path, module: &str) -> Option<String> {
    let package = module.split('.').next()?;
    let stem = module.replace('.', "/");
    let paths = [format!("{stem}/__init__.py"), format!("{stem}.py")];
    paths.into_iter().find(|path| !NEVER_FILES.contains(&package) && is_file_spelt_so(&folder.join(path)))
}

/// Python heeds the case of a module's name even where the file system does not.
fn is_file_spelt_so(path: &Path) -> bool {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let has_name = |entries: std::fs::ReadDir| entries.flatten().any(|own| Some(&*own.file_name()) == path.file_name());
    path.is_file() && folder.read_dir().map_or(true, has_name)
}

fn read_text(path: &Path, most_bytes: usize, too_large: &str) -> JobResult<String> {
    let bytes = read_bytes(path, most_bytes as u64).map_err(|cause| FileProblem::Io(cause).at(path))?;
    let bytes = bytes.ok_or_else(|| JobError::file(path, too_large))?;
    if path.extension().is_some_and(|extension| extension == "ipynb") {
        return Err(JobError::file(path, "this is a notebook; export it as a Python script first"));
    }
    decode_source(&bytes).map_err(|problem| JobError::file(path, problem))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_after_the_last_colon_is_a_function() {
        for (model, file, function) in [
            ("a.py", "a.py", None),
            ("a.py:play", "a.py", Some("play")),
            ("a.py::play()", "a.py", Some("play")),
            ("a.py:", "a.py", None),
            (r"C:\models\a.py", r"C:\models\a.py", None),
            (r"C:\a.py:play", r"C:\a.py", Some("play")),
        ] {
            assert_eq!(split_function(Path::new(model)), (Path::new(file), function));
        }
    }
}
