//! Shows a model's errors and notices, with their lines and the commands to try next.

use crate::Error;
use crate::cli::console;
use crate::cli::failure::{CliResult, Failure};
use crate::model::{
    Caller, DEFAULT_MAX_STEPS, Definition, Diagnostic, DiagnosticKind, Entry, Failed, Place, Program, Tier,
};
use crate::random::Sampling;
use crate::report::numbers::grouped;
use crate::report::snippet::quoted_line;

/// The most functions to offer as commands.
const MOST_CANDIDATES: usize = 20;
/// The most faults to show after the first.
const MOST_OTHERS: usize = 20;

/// Compiles a model, and tells the user its notices.
pub fn compile(definition: &Definition, tier: Tier, quiet: bool) -> CliResult<Program> {
    let program = Program::compile(definition, tier).map_err(|diagnostic| refusal(definition, &diagnostic))?;
    for notice in program.notices() {
        console::notice(quiet, format!("warning: {}", render(notice)));
    }
    Ok(program)
}

/// The error for a model that cannot be run at all.
pub fn refusal(definition: &Definition, diagnostic: &Diagnostic) -> Failure {
    let mut message = render(diagnostic);
    match &diagnostic.kind {
        DiagnosticKind::Setting => return Failure::Usage(message),
        DiagnosticKind::Model => {}
        DiagnosticKind::Candidates(names) => {
            for name in names.iter().take(MOST_CANDIDATES) {
                let entry = Entry::Function(Some(name.clone()));
                message += &format!("\n  {}", command(&Definition { entry, ..definition.clone() }));
            }
            if names.len() > MOST_CANDIDATES {
                message += &format!("\n  and {} more", names.len() - MOST_CANDIDATES);
            }
        }
    }
    Failure::Run(message)
}

/// The error for a saved run whose trials must not be mixed with new ones.
pub fn outdated(cause: &Diagnostic) -> Failure {
    Failure::Run(format!(
        "this run cannot be mixed with new trials: {}\nIt can still be shown with `report`. For a right answer, run it again.",
        render(cause)
    ))
}

/// Words the error that ended a batch.
pub fn explain(definition: &Definition, sampling: Sampling, error: Error) -> Failure {
    match (Failed::of(&error), &error) {
        (Some(Failed { trial: Some(trial), cause, .. }), Error::Panicked { seed, .. }) => {
            failed_trial(definition, sampling, *seed, trial, &cause)
        }
        (Some(Failed { cause, .. }), _) => Failure::Run(render(&cause)),
        (None, _) => error.into(),
    }
}

/// `trial` counts from 1.
pub fn failed_trial(definition: &Definition, sampling: Sampling, seed: u64, trial: u64, cause: &Diagnostic) -> Failure {
    let sampling = if sampling.is_random() { "" } else { " --sampling sobol" };
    Failure::Run(format!(
        "{}\nThis happened in trial {}. To replay it, with what it prints:\n  {}{sampling} --transcript --seed {seed} --trial {trial}",
        render(cause),
        grouped(trial),
        command(definition),
    ))
}

/// The cause, the marked line and the advice, and then the calls that led there and any further faults.
pub fn render(Diagnostic { message, place, help, callers, others, .. }: &Diagnostic) -> String {
    let mut text = message.clone();
    if let Some(place) = place {
        text += &format!("\n{}", quoted_line(&place.file, place.line, &place.text, place.marked.clone()));
    }
    if let Some(help) = help {
        text += &format!("\nhelp: {help}");
    }
    for caller in callers {
        text += &match caller {
            Caller::Call(place, 1) => format!("\ncalled from {}", brief(place)),
            Caller::Call(place, times) => format!("\ncalled {} times from {}", grouped(*times), brief(place)),
            Caller::LeftOut(calls) => format!("\n... {} more calls ...", grouped(*calls)),
        };
    }
    for other in others.iter().take(MOST_OTHERS) {
        text += &format!("\n\nalso: {}", other.message);
        if let Some(place) = &other.place {
            text += &format!("\n  {}", brief(place));
        }
        if let Some(help) = &other.help {
            text += &format!("\n  help: {}", help.replace('\n', "\n  "));
        }
    }
    if others.len() > MOST_OTHERS {
        text += &format!("\n\nand {} more", grouped(others.len() - MOST_OTHERS));
    }
    text
}

/// A place on one line.
fn brief(Place { file, line, text, .. }: &Place) -> String {
    format!("{file}:{line}: {}", console::shortened(text.trim(), 80))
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
