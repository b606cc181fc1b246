//! `montecarlo example`: the models that come with the program.

use crate::cli::console;
use crate::cli::failure::{CliResult, Failure};
use crate::report::table;
use std::io::Write;

macro_rules! bundled {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/models/", $name, ".py")))),*]
    };
}

/// Each name and source, the simplest first.
const EXAMPLES: [(&str, &str); 13] = bundled!(
    "birthday",
    "monty",
    "craps",
    "risk",
    "darts",
    "skeeball",
    "dartboard",
    "cost",
    "register",
    "retirement",
    "tolerance",
    "queue",
    "asian"
);

pub fn exists(name: &str) -> bool {
    EXAMPLES.iter().any(|example| example.0 == name)
}

/// Prints one model, or lists them all.
pub fn print(name: Option<&str>) -> CliResult {
    let Some(name) = name else { return list() };
    let wanted = name.to_lowercase();
    let Some((_, source)) = EXAMPLES.iter().find(|example| example.0 == wanted.trim_end_matches(".py")) else {
        let names = EXAMPLES.map(|(name, _)| name).join(", ");
        return Err(Failure::Usage(format!("there is no example named {name:?}; there are {names}")));
    };
    Ok(console::print(|out| out.write_all(source.as_bytes()))?)
}

fn list() -> CliResult {
    let description = |source: &str| source.lines().next().unwrap_or_default().trim_matches('"').to_owned();
    let rows = EXAMPLES.map(|(name, source)| [name.to_owned(), description(source)]);
    Ok(console::print(|out| {
        table::write(&rows, 2, "  ", out)?;
        writeln!(out, "\nTo try one:\n  montecarlo example birthday > birthday.py\n  montecarlo run birthday.py")
    })?)
}
