//! Python models, through the library.

mod array_draws;
mod arrays;
mod carried_state;
mod changes;
mod invalid_python;
mod language;
mod libraries;
mod limits;
mod loops;
mod methods;
mod near_whole;
mod numpy;
mod plans;
mod results;
mod samplers;
mod selection;
mod set_up;
mod sets;
mod settings;
mod sobol;
mod tiers;
mod unreached;
mod vector;
mod vectorised;

use montecarlo::internal::mention::spelt;
use montecarlo::internal::model::{
    DEFAULT_MAX_STEPS, Definition, Diagnostic, Draws, Entry, Halt, MEANING, Program, Source, Tier,
};

fn definition(text: &str, entry: Entry, settings: &[(&str, &str)]) -> Definition {
    Definition {
        source: Source { name: "model.py".into(), text: text.into(), ..Source::default() },
        entry,
        settings: settings.iter().map(|&(name, value)| (name.into(), value.into())).collect(),
        max_steps: DEFAULT_MAX_STEPS / 100,
        fresh_state: false,
        meaning: MEANING,
    }
}

fn file(text: &str) -> Definition {
    definition(text, Entry::Function(None), &[])
}

fn snippet(code: &str) -> Definition {
    definition("", Entry::Snippet(code.into()), &[])
}

/// The outputs of the second trial, which shows whether the first left anything behind.
fn outputs(definition: &Definition) -> Result<String, Box<Diagnostic>> {
    let program = Program::compile(definition, Tier::Reference)?;
    let draws = Draws::new(1, program.sites().len());
    let run = |trial| match program.transcript(&draws, trial, &mut |_| {}, &|| false) {
        Ok(outputs) => Ok(outputs.join(" ")),
        Err(Halt::Failed { cause, .. }) => Err(cause),
        Err(Halt::Stopped) => unreachable!(),
    };
    run(0).and_then(|_| run(1))
}

fn flag(name: &str, value: Option<&str>) -> String {
    format!("--{}{}", name.replace('_', "-"), value.map_or(String::new(), |value| format!(" {value}")))
}

/// The line, the marked text, the message and the help.
fn refusal(definition: &Definition) -> String {
    let Diagnostic { message, place, help, .. } = *outputs(definition).unwrap_err();
    let place = place.map_or(String::new(), |place| format!("{} `{}` ", place.line, &place.text[place.marked]));
    spelt(&format!("{place}{message}; {}", help.unwrap_or_default()), flag)
}

#[track_caller]
fn assert_refused(definition: &Definition, parts: &[&str]) {
    let refusal = refusal(definition);
    assert!(parts.iter().all(|part| refusal.contains(part)), "{refusal}");
}
