//! Asks questions, at a terminal or through a pipe.

use super::failure::{CliResult, Failure};
use std::io::{self, IsTerminal, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};

/// No answer is nearly this long, and input without line ends must not be read for ever.
const LONGEST_LINE: usize = 1 << 20;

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
        let line = read_line().map_err(|cause| Failure::Run(format!("cannot read the answer: {cause}")))?;
        // A terminal has echoed the end of the line.
        if !(io::stdin().is_terminal() && line.ends_with(b"\n")) {
            writeln!(out)?;
            out.flush()?;
        }
        match line.len() {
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

/// The next line of stdin with its end, which may be LF, CR LF or CR.
fn read_line() -> io::Result<Vec<u8>> {
    // Looking for an LF straight after a CR would wait for input that may never come.
    static FOLLOWS_CR: AtomicBool = AtomicBool::new(false);
    let mut line = Vec::new();
    for byte in io::stdin().lock().bytes() {
        let byte = byte?;
        if FOLLOWS_CR.swap(byte == b'\r', Ordering::Relaxed) && byte == b'\n' {
            continue;
        }
        line.push(byte);
        if matches!(byte, b'\r' | b'\n') || line.len() == LONGEST_LINE {
            break;
        }
    }
    Ok(line)
}
