//! Reads the model that the command line names.

use crate::cli::failure::{CliResult, Failure};
use crate::cli::model::example;
use crate::cli::model::options::{EvalOptions, Options, RunOptions};
use crate::model::{DEFAULT_MAX_STEPS, Definition, Entry, MAX_SOURCE_BYTES, MEANING, Source, decode_source};
use crate::store::{is_same_file, read_bytes};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// A definition for each model that `run` was given.
pub fn of_run(RunOptions { models, output, options }: &RunOptions) -> CliResult<Vec<Definition>> {
    let define = |model: &PathBuf| {
        let (path, function) = split_function(model);
        let entry = match function {
            _ if output.is_empty() => Entry::Function(function.map(Into::into)),
            None => Entry::Script(output.clone()),
            Some(function) => {
                return Err(Failure::Usage(format!(
                    "--output runs the whole script, so it cannot go with the function `{function}`; leave one of them out"
                )));
            }
        };
        Ok(definition(read(path, options)?, entry, options))
    };
    models.iter().map(define).collect()
}

pub fn of_eval(EvalOptions { code, with, options }: &EvalOptions) -> CliResult<Definition> {
    if code.ends_with(".py") && Path::new(code).is_file() {
        return Err(Failure::Usage(format!("eval takes code, not a file; use `montecarlo run {code}`")));
    }
    let source = with.as_deref().map(|path| read(path, options)).transpose()?.unwrap_or_default();
    Ok(definition(source, Entry::Snippet(code.replace("\r\n", "\n").replace('\r', "\n")), options))
}

fn definition(source: Source, entry: Entry, options: &Options) -> Definition {
    let max_steps = options.max_steps.unwrap_or(DEFAULT_MAX_STEPS);
    Definition {
        source,
        entry,
        settings: options.set.clone(),
        max_steps,
        fresh_state: options.fresh_state,
        meaning: MEANING,
    }
}

/// Splits `FILE.py:FUNCTION`. A colon may also be part of the path, as in `C:\model.py`.
fn split_function(model: &Path) -> (&Path, Option<&str>) {
    match model.to_str().and_then(|text| text.rsplit_once(':')) {
        Some((file, function)) if !function.contains(['/', '\\', '.']) && !model.exists() => {
            // pytest writes two colons, and a call has brackets.
            let function = function.trim_end_matches("()");
            (Path::new(file.trim_end_matches(':')), Some(function).filter(|name| !name.is_empty()))
        }
        _ => (model, None),
    }
}

fn read(path: &Path, options: &Options) -> CliResult<Source> {
    let batch = &options.batch;
    let outputs = [("--save", &batch.saving.save), ("--plot", &batch.reporting.plot), ("--samples", &options.samples)];
    for (option, output) in outputs {
        if output.as_ref().is_some_and(|output| is_same_file(output, path)) {
            return Err(Failure::Usage(format!("{option}: {} is the model", path.display())));
        }
    }
    let bytes = read_bytes(path, MAX_SOURCE_BYTES as u64).map_err(|cause| unreadable(path, &cause))?;
    let bytes = bytes.ok_or_else(|| Failure::file(path, "too large: a model is at most 1 MB"))?;
    if path.extension().is_some_and(|extension| extension == "ipynb") {
        return Err(Failure::file(path, "this is a notebook; export it as a Python script first"));
    }
    let text = decode_source(&bytes).map_err(|problem| Failure::file(path, problem))?;
    Ok(Source { name: path.to_string_lossy().into(), text })
}

fn unreadable(path: &Path, cause: &io::Error) -> Failure {
    let (typed, stem) = (path.to_string_lossy(), path.file_stem().unwrap_or_default().to_string_lossy());
    let hint = if cause.kind() != ErrorKind::NotFound {
        return Failure::file(path, cause);
    } else if typed.contains('=') {
        format!("to give a name a value, write --set {typed}")
    } else if Path::new(&format!("{stem}.py")).exists() {
        format!("did you mean {stem}.py?")
    } else if example::exists(&stem) {
        format!("to get the bundled model of that name: montecarlo example {stem} > {stem}.py")
    } else if typed.ends_with(')') {
        "to run a line of Python, use `montecarlo eval`".into()
    } else {
        return Failure::file(path, cause);
    };
    Failure::file(path, format!("{cause}\nhelp: {hint}"))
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
