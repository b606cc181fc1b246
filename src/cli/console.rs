//! Standard output and standard error.

use crate::mention::spelt;
use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use unicode_width::UnicodeWidthChar;

/// Runs `write` on a buffered stdout.
pub fn print(write: impl FnOnce(&mut BufWriter<io::StdoutLock<'static>>) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    write(&mut out)?;
    out.flush()
}

/// Writes a line to stderr. It may quote the user's text, so control characters are spelt out.
pub fn tell(message: impl Display) {
    let line = escaped(&spelt(&message.to_string(), flag), &['\n']) + "\n";
    // With stderr gone, there is nowhere left to say so.
    drop(io::stderr().write_all(line.as_bytes()));
}

/// An option as it is typed on the command line.
pub fn flag(name: &str, value: Option<&str>) -> String {
    let flag = if name == "trials" { "-n".into() } else { format!("--{}", name.replace('_', "-")) };
    value.map(|value| format!("{flag} {value}")).unwrap_or(flag)
}

/// As [`tell`], for what `--quiet` silences.
pub fn notice(quiet: bool, message: impl Display) {
    if !quiet {
        tell(message);
    }
}

/// The text with its control characters spelt out, but for those to keep.
pub fn escaped(text: &str, kept: &[char]) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        // The last two are not allowed in an SVG.
        if (is_control(character) || matches!(character, '\u{fffe}' | '\u{ffff}')) && !kept.contains(&character) {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// The user's text as one harmless line.
pub fn printable(text: &str) -> String {
    escaped(text, &[])
}

/// As [`printable`], and cut to about this width.
pub fn shortened(text: &str, width: usize) -> String {
    let (text, mut used) = (printable(text), 0);
    let is_past = |&(_, character): &(usize, char)| {
        used += character.width().unwrap_or(0);
        used > width
    };
    text.char_indices().find(is_past).map_or_else(|| text.clone(), |(end, _)| format!("{}...", &text[..end]))
}

/// Characters that move the cursor, break a line or reverse the text after them.
pub fn is_control(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The terminal's width, or else `COLUMNS`, or else 80.
pub fn width() -> usize {
    let terminal = terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| usize::from(width.0));
    terminal.or_else(|| std::env::var("COLUMNS").ok()?.parse().ok()).filter(|&width| width > 0).unwrap_or(80)
}
