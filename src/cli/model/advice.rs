//! Adds to a model's error the commands to try next.

use crate::cli::failure::Failure;
use crate::job::{ModelError, Moment};
use crate::model::{DEFAULT_MAX_STEPS, Definition, DiagnosticKind, Entry};
use crate::report::numbers::grouped;

/// The most functions to offer as commands.
const MOST_CANDIDATES: usize = 20;

pub fn failure(error: &ModelError) -> Failure {
    let mut message = error.to_string();
    match (error.moment, &error.cause.kind) {
        (Moment::Compiling, DiagnosticKind::Setting) => return Failure::Usage(message),
        (Moment::Compiling, DiagnosticKind::Candidates(names)) => {
            for name in names.iter().take(MOST_CANDIDATES) {
                let entry = Entry::Function(Some(name.clone()));
                message += &format!("\n  {}", command(&Definition { entry, ..error.definition.clone() }));
            }
            if names.len() > MOST_CANDIDATES {
                message += &format!("\n  and {} more", names.len() - MOST_CANDIDATES);
            }
        }
        (Moment::Trial { number, seed, sampling }, _) => {
            let sampling = if sampling.is_random() { "" } else { " --sampling sobol" };
            message += &format!(
                "\nThis happened in trial {}. To replay it, with what it prints:\n  {}{sampling} --transcript --seed {seed} --trial {number}",
                grouped(number),
                command(&error.definition),
            );
        }
        (Moment::Compiling, DiagnosticKind::Model) | (Moment::Running, _) => {}
    }
    Failure::Run(message)
}

/// The command that runs this model, quoted for a shell.
fn command(Definition { source, entry, settings, max_steps, fresh_state, .. }: &Definition) -> String {
    // Without a folder, a name such as -x.py would be taken for an option.
    let file = if source.name.starts_with('-') { format!("./{}", source.name) } else { source.name.clone() };
    let mut words = match entry {
        Entry::Function(None) => format!("run {}", quoted(&file)),
        Entry::Function(Some(function)) => format!("run {}", quoted(&format!("{file}:{function}"))),
        Entry::Script(outputs) => format!("run {} --output {}", quoted(&file), quoted(&outputs.join(","))),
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
