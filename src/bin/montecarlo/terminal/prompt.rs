//! Asks questions, at a terminal or through a pipe.

use crate::terminal::failure::{CliResult, Failure};
use std::io::{self, BufRead, IsTerminal, Read, Write};

/// No answer is nearly this long, and input without line ends must not be read for ever.
const LONGEST_LINE: u64 = 1 << 20;

/// Asks until `parse` accepts the answer, and hands each reason for refusing one to `refuse`.
pub fn ask<W: Write + ?Sized, T>(
    out: &mut W,
    question: &str,
    parse: impl Fn(&str) -> Result<T, String>,
    refuse: impl Fn(&mut W, &str) -> io::Result<()>,
) -> CliResult<T> {
    loop {
        write!(out, "{question}")?;
        out.flush()?;
        let mut line = Vec::new();
        let read = io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut line);
        // A terminal has echoed the end of the line.
        if !(io::stdin().is_terminal() && line.ends_with(b"\n")) {
            writeln!(out)?;
            out.flush()?;
        }
        match read.map_err(|cause| Failure::Run(format!("cannot read the answer: {cause}")))? as u64 {
            0 => return Err(Failure::Run("the input ended before the question was answered".into())),
            LONGEST_LINE => return Err(Failure::Run("the answer is too long: a line is at most 1 MiB".into())),
            _ => {}
        }
        if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = line[..] {
            return Err(Failure::Run("the input is UTF-16 (\"Unicode\" in Notepad); save the answers as UTF-8".into()));
        }
        let answer = match std::str::from_utf8(&line) {
            Ok(text) => parse(text.trim_start_matches('\u{feff}').trim()),
            Err(_) => Err("that is not UTF-8 text".into()),
        };
        match answer {
            Ok(answer) => return Ok(answer),
            Err(reason) => refuse(out, &reason)?,
        }
    }
}
