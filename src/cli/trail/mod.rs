//! `montecarlo trail`: the opening choices of a journey, and the bill for them.

mod answers;
mod receipt;
mod story;

use super::count::parse_quantity;
use super::failure::CliResult;
use super::prompt;
use super::trail::receipt::{Purchase, bill, dollars};
use super::trail::story::Story;
use crate::report::table;
use std::io::{self, Write};

pub fn run() -> CliResult {
    let story = Story::embedded()?;
    let out = &mut io::stdout().lock();
    let rule = "=".repeat(story.title.len());
    writeln!(out, "{rule}\n{}\n{rule}\n{}\n\n{}", story.title, story.opening, story.profession_heading)?;
    for (number, profession) in (1..).zip(&story.professions) {
        writeln!(out, "{number}. {}, {}", profession.name, profession.background)?;
    }
    let profession = ask(out, &story.profession_question, |answer| answers::profession(answer, &story.professions))?;

    writeln!(out, "\n{}", story.party_heading)?;
    let mut party = Vec::new();
    for (number, role) in (1..).zip(&story.roles) {
        party.push(ask(out, &format!("{number}. {role}: "), answers::name)?);
    }

    writeln!(out, "\n{}", story.shop_heading)?;
    let prices = (1..)
        .zip(&story.supplies)
        .map(|(number, supply)| [format!("{number}. {}", supply.name), dollars(supply.cents.into())]);
    for (line, supply) in table::lines(&prices.collect::<Vec<_>>(), 1, "  ").iter().zip(&story.supplies) {
        writeln!(out, "{line} {}", supply.unit)?;
    }
    writeln!(out)?;
    let mut purchases = Vec::new();
    for supply in &story.supplies {
        purchases.push(Purchase { supply, quantity: ask(out, &supply.question, parse_quantity)? });
        writeln!(out, "Bill so far: {}", bill(&purchases))?;
    }

    writeln!(out, "\n{}\n", story.farewell)?;
    Ok(receipt::write(&story, profession, &party, &purchases, out)?)
}

fn ask<T>(out: &mut impl Write, question: &str, parse: impl Fn(&str) -> Result<T, String>) -> CliResult<T> {
    prompt::ask(out, question, parse, |out, reason| writeln!(out, "Sorry, {reason}."))
}
