//! Money, and the receipt.

use super::story::{Profession, Story, Supply};
use crate::report::numbers::grouped;
use crate::report::table;
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

pub struct Purchase<'a> {
    pub supply: &'a Supply,
    pub quantity: u64,
}

impl Purchase<'_> {
    fn cents(&self) -> u128 {
        u128::from(self.supply.cents) * u128::from(self.quantity)
    }
}

pub fn dollars(cents: u128) -> String {
    format!("${}.{:02}", grouped(cents / 100), cents % 100)
}

pub fn bill(purchases: &[Purchase<'_>]) -> String {
    dollars(purchases.iter().map(Purchase::cents).sum())
}

pub fn write(
    story: &Story,
    profession: &Profession,
    party: &[String],
    purchases: &[Purchase<'_>],
    out: &mut impl Write,
) -> io::Result<()> {
    let party: Vec<_> = (1..)
        .zip(party)
        .zip(&story.roles)
        .map(|((number, name), role)| [format!("  {number}. {name}"), role.clone()])
        .collect();
    let mut items = vec![["Supply", "Quantity", "Unit price", "Line total"].map(String::from)];
    items.extend(purchases.iter().map(|purchase| {
        let Purchase { supply, quantity } = purchase;
        [supply.name.clone(), grouped(*quantity), dollars(supply.cents.into()), dollars(purchase.cents())]
    }));
    let party = table::lines(&party, 2, "   ");
    let items = table::lines(&items, 1, "   ");
    let width = party.iter().chain(&items).map(|line| line.width()).max().unwrap_or(0);
    let (heavy, light) = ("=".repeat(width), "-".repeat(width));
    writeln!(out, "{heavy}\n{}\n{heavy}", story.shop)?;
    writeln!(out, "Profession: {}\nParty:\n{}", profession.name, party.join("\n"))?;
    writeln!(out, "{light}\n{}\n{heavy}", items.join("\n"))?;
    writeln!(out, "Total bill: {}", bill(purchases))
}
