//! Reads a model's file.

use super::{Delivery, JobError, JobResult};
use crate::FileProblem;
use crate::model::{MAX_SOURCE_BYTES, Source, decode_source};
use crate::store::read_bytes;
use std::path::Path;

/// Splits `FILE.py:FUNCTION`. A colon may also be part of the path, as in `C:\model.py`.
pub fn split_function(model: &Path) -> (&Path, Option<&str>) {
    match model.to_str().and_then(|text| text.rsplit_once(':')) {
        Some((file, function)) if !function.contains(['/', '\\', '.']) && !model.exists() => {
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
    let bytes = read_bytes(path, MAX_SOURCE_BYTES as u64).map_err(|cause| FileProblem::Io(cause).at(path))?;
    let bytes = bytes.ok_or_else(|| JobError::file(path, "too large: a model is at most 1 MB"))?;
    if path.extension().is_some_and(|extension| extension == "ipynb") {
        return Err(JobError::file(path, "this is a notebook; export it as a Python script first"));
    }
    let text = decode_source(&bytes).map_err(|problem| JobError::file(path, problem))?;
    Ok(Source { name: path.to_string_lossy().into(), text })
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
