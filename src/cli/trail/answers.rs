//! Makes sense of the player's answers.

use super::story::Profession;
use crate::report::escape::is_control;
use unicode_width::UnicodeWidthStr;

const WIDEST_NAME: usize = 60;
/// Accents take no width, but must end somewhere too.
const MOST_NAME_BYTES: usize = 1_000;

/// By its number or its name.
pub fn profession<'a>(answer: &str, professions: &'a [Profession]) -> Result<&'a Profession, String> {
    let number = answer.trim_end_matches(['.', ')']).parse::<usize>().ok();
    let chosen = (1..)
        .zip(professions)
        .find(|&(listed, profession)| number == Some(listed) || answer.eq_ignore_ascii_case(&profession.name));
    chosen.map(|(_, profession)| profession).ok_or_else(|| format!("choose a number from 1 to {}", professions.len()))
}

/// A name without control characters.
pub fn name(answer: &str) -> Result<String, String> {
    let mut kept = String::new();
    let mut characters = answer.chars().peekable();
    while let Some(character) = characters.next() {
        if character == '\x1b' && characters.next_if_eq(&'[').is_some() {
            // An arrow key or a colour, which ends with its first letter.
            characters.find(|end| ('@'..='~').contains(end));
        } else if character.is_whitespace() {
            kept.push(' ');
        } else if !is_control(character) {
            kept.push(character);
        }
    }
    let name = kept.split_whitespace().collect::<Vec<_>>().join(" ");
    if name.replace(' ', "").width() == 0 {
        Err("a name cannot be empty".into())
    } else if name.width() > WIDEST_NAME || name.len() > MOST_NAME_BYTES {
        Err(format!("that name is too long: it can be at most {WIDEST_NAME} letters wide"))
    } else {
        Ok(name)
    }
}
