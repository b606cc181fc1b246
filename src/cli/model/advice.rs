//! Adds to a model's error the commands to try next.

use crate::cli::failure::Failure;
use crate::job::{ModelError, Moment};
use crate::model::{DEFAULT_MAX_STEPS, Definition, Diagnostic, DiagnosticKind, Entry};
use crate::report::numbers::grouped;

/// The most functions or loops to offer as commands.
const MOST_CANDIDATES: usize = 20;

pub fn failure(error: &ModelError) -> Failure {
    let mut message = error.to_string();
    match (error.moment, &error.cause.kind) {
        (Moment::Compiling, DiagnosticKind::Setting) => return Failure::Usage(message),
        (Moment::Compiling, DiagnosticKind::Candidates(names)) => {
            message += &offers(&error.definition, names.iter().map(|name| Entry::Function(Some(name.clone()))));
        }
        (Moment::Compiling, DiagnosticKind::Loops(lines)) => {
            message += &offers(&error.definition, lines.iter().map(|&line| Entry::Loop { line, outputs: Vec::new() }));
        }
        (Moment::Trial { number, seed, sampling }, _) => {
            let sampling = if sampling.is_random() { "" } else { " --sampling sobol" };
            message += &format!(
                "\nThis happened in trial {}. To replay it, with what it prints:\n  {}{sampling} --transcript --seed {seed} --trial {number}",
                grouped(number),
                command(&error.definition),
            );
        }
        (Moment::Compiling, DiagnosticKind::Model | DiagnosticKind::Certain) | (Moment::Running, _) => {}
    }
    if needs_python(&error.cause) {
        message += "\nThe Python package runs any function, with its files and libraries: see docs/python.md";
    }
    Failure::Run(message)
}

/// A line with the command for each entry.
fn offers(definition: &Definition, entries: impl ExactSizeIterator<Item = Entry>) -> String {
    let more = entries.len().checked_sub(MOST_CANDIDATES + 1).map(|more| format!("\n  and {} more", more + 1));
    let offer = |entry| format!("\n  {}", command(&Definition { entry, ..definition.clone() }));
    entries.take(MOST_CANDIDATES).map(offer).chain(more).collect()
}

/// Whether the model is refused for reading a file, or for pandas or SciPy.
fn needs_python(cause: &Diagnostic) -> bool {
    const LACKING: [&str; 8] =
        ["`open`", "`with`", "`csv`", "`pathlib`", "`pandas", "`scipy", "`numpy.load", "`numpy.genfromtxt"];
    let message = &cause.message;
    message.contains(" in a model") && LACKING.iter().any(|name| message.contains(name))
        || cause.others.iter().any(needs_python)
}

/// The command that runs this model, quoted for a shell.
pub fn command(Definition { source, entry, settings, max_steps, fresh_state, .. }: &Definition) -> String {
    // Without a folder, a name such as -x.py would be taken for an option.
    let file = if source.name.starts_with('-') { format!("./{}", source.name) } else { source.name.clone() };
    let mut words = match entry {
        Entry::Function(None) => format!("run {}", quoted(&file)),
        Entry::Function(Some(function)) => format!("run {}", quoted(&format!("{file}:{function}"))),
        Entry::Script(outputs) => format!("run {} --output {}", quoted(&file), quoted(&outputs.join(","))),
        Entry::Selection { function, outputs } => {
            format!("run {} --output {}", quoted(&format!("{file}:{function}")), quoted(&outputs.join(",")))
        }
        Entry::Loop { line, outputs } if outputs.is_empty() => format!("run {} --loop {line}", quoted(&file)),
        Entry::Loop { line, outputs } => {
            format!("run {} --loop {line} --output {}", quoted(&file), quoted(&outputs.join(",")))
        }
        Entry::Snippet(code) if file.is_empty() => format!("eval {}", quoted(code)),
        Entry::Snippet(code) => format!("eval {} --with {}", quoted(code), quoted(&file)),
    };
    for (name, value) in settings {
        words += &format!(" --set {}={}", quoted(name), quoted(value));
    }
    if *max_steps != DEFAULT_MAX_STEPS {
        words += &format!(" --max-steps {max_steps}");
    }
    if *fresh_state {
        words += " --fresh-state";
    }
    format!("montecarlo {words}")
}

fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into()
}
