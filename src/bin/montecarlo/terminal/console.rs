//! Standard output and standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

/// Runs `write` on a buffered stdout.
pub fn print(write: impl FnOnce(&mut BufWriter<io::StdoutLock<'static>>) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    write(&mut out)?;
    out.flush()
}

/// Writes a line to stderr. It may quote the user's text, so control characters are spelt out.
pub fn tell(message: impl Display) {
    let mut line = String::new();
    for character in message.to_string().chars() {
        if is_control(character) && character != '\n' {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    line.push('\n');
    // With stderr gone, there is nowhere left to say so.
    drop(io::stderr().write_all(line.as_bytes()));
}

/// As [`tell`], for what `--quiet` silences.
pub fn notice(quiet: bool, message: impl Display) {
    if !quiet {
        tell(message);
    }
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
