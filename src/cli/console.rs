//! Standard output and standard error.

use crate::mention::{MODEL, spelt};
use crate::report::escape::escaped;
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
    let line = escaped(&spelt(&message.to_string(), flag), &['\n']) + "\n";
    // With stderr gone, there is nowhere left to say so.
    drop(io::stderr().write_all(line.as_bytes()));
}

/// An option as it is typed on the command line.
pub fn flag(name: &str, value: Option<&str>) -> String {
    if name == MODEL.0 {
        return format!("resume it there, with mc.resume(path, model={})", value.unwrap_or("..."));
    }
    let flag = if name == "trials" { "-n".into() } else { format!("--{}", name.replace('_', "-")) };
    value.map(|value| format!("{flag} {value}")).unwrap_or(flag)
}

/// As [`tell`], for what `--quiet` silences.
pub fn notice(quiet: bool, message: impl Display) {
    if !quiet {
        tell(message);
    }
}

/// The terminal's width, or else `COLUMNS`, or else 80.
pub fn width() -> usize {
    let terminal = terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| usize::from(width.0));
    terminal.or_else(|| std::env::var("COLUMNS").ok()?.parse().ok()).filter(|&width| width > 0).unwrap_or(80)
}
