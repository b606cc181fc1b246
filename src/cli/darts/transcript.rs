//! One game, with a line for each throw.

use crate::games::darts::{Turn, take_turn};
use std::io::{self, Write};

pub fn write(mut score: u16, darts: &[u8], out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "Welcome.  Initial score is {score}")?;
    let mut digits = itoa::Buffer::new();
    // Pieces, since `write!` would take most of the time.
    for (number, &dart) in (1_u64..).zip(darts) {
        out.write_all(b"Throw ")?;
        out.write_all(digits.format(number).as_bytes())?;
        let (before_score, after_score): (&[u8], &[u8]) = match take_turn(&mut score, dart) {
            Turn::Missed => {
                out.write_all(b" missed. =(\n")?;
                continue;
            }
            Turn::Counted => (b", score is now ", b"\n"),
            Turn::TooHigh => (b", but score is only ", b", so it doesn't count.\n"),
        };
        out.write_all(b" hit the ")?;
        out.write_all(digits.format(dart).as_bytes())?;
        out.write_all(before_score)?;
        out.write_all(digits.format(score).as_bytes())?;
        out.write_all(after_score)?;
    }
    writeln!(out, "The game is over after {} throws.", darts.len())
}

#[cfg(test)]
mod tests {
    use super::write;

    fn lines(darts: &[u8]) -> Vec<String> {
        let mut out = Vec::new();
        write(301, darts, &mut out).unwrap();
        String::from_utf8(out).unwrap().split_inclusive('\n').map(String::from).collect()
    }

    #[test]
    fn the_darts_of_the_first_sample_run_give_its_lines() {
        let lines = lines(&[
            17, 9, 16, 18, 0, 20, 2, 0, 14, 11, 9, 6, 1, 5, 11, 16, 15, 6, 7, 0, 17, 17, 3, 16, 11, 12, 16, 20, 9, 1,
            15, 5,
        ]);
        assert_eq!(lines[..2], ["Welcome.  Initial score is 301\n", "Throw 1 hit the 17, score is now 284\n"]);
        assert_eq!(lines[20], "Throw 20 missed. =(\n");
        assert_eq!(
            lines[28..].concat(),
            "Throw 28 hit the 20, score is now 6\n\
             Throw 29 hit the 9, but score is only 6, so it doesn't count.\n\
             Throw 30 hit the 1, score is now 5\n\
             Throw 31 hit the 15, but score is only 5, so it doesn't count.\n\
             Throw 32 hit the 5, score is now 0\n\
             The game is over after 32 throws.\n"
        );
    }

    #[test]
    fn the_darts_of_the_second_sample_run_give_its_lines() {
        let lines = lines(&[
            0, 10, 16, 18, 13, 6, 10, 4, 0, 18, 8, 5, 1, 5, 11, 4, 9, 17, 19, 8, 20, 18, 7, 1, 19, 0, 4, 8, 7, 19, 10,
            7, 0, 19, 5, 14, 18, 2, 17, 8, 4, 17, 13, 12, 11, 15, 16, 9, 13, 12, 15, 7, 7, 19, 3, 2, 2, 6, 9, 2, 0, 13,
            3, 13, 19, 14, 4, 13, 12, 2, 0, 2, 16, 0, 12, 3, 1,
        ]);
        assert_eq!(lines[1], "Throw 1 missed. =(\n");
        assert_eq!(lines[35], "Throw 35 hit the 5, score is now 1\n");
        assert_eq!(lines.iter().filter(|line| line.ends_with("only 1, so it doesn't count.\n")).count(), 38);
        assert_eq!(lines[77..], ["Throw 77 hit the 1, score is now 0\n", "The game is over after 77 throws.\n"]);
    }
}
