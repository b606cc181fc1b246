//! A model's error or notice as text.

use super::escape::shortened;
use super::numbers::grouped;
use super::snippet::quoted_line;
use crate::model::{Caller, Diagnostic, Place};

/// The most faults to show after the first.
const MOST_OTHERS: usize = 20;

/// The cause, the marked line and the advice, and then the calls that led there and any further faults.
pub fn render(Diagnostic { message, place, help, callers, others, .. }: &Diagnostic) -> String {
    let mut text = message.clone();
    if let Some(place) = place {
        text += &format!("\n{}", quoted_line(&place.file, place.line, &place.text, place.marked.clone()));
    }
    if let Some(help) = help {
        text += &format!("\nhelp: {help}");
    }
    for caller in callers {
        text += &match caller {
            Caller::Call(place, 1) => format!("\ncalled from {}", brief(place)),
            Caller::Call(place, times) => format!("\ncalled {} times from {}", grouped(*times), brief(place)),
            Caller::LeftOut(calls) => format!("\n... {} more calls ...", grouped(*calls)),
        };
    }
    for other in others.iter().take(MOST_OTHERS) {
        text += &format!("\n\nalso: {}", other.message);
        if let Some(place) = &other.place {
            text += &format!("\n  {}", brief(place));
        }
        if let Some(help) = &other.help {
            text += &format!("\n  help: {}", help.replace('\n', "\n  "));
        }
    }
    if others.len() > MOST_OTHERS {
        text += &format!("\n\nand {} more", grouped(others.len() - MOST_OTHERS));
    }
    text
}

/// A place on one line.
fn brief(Place { file, line, text, .. }: &Place) -> String {
    format!("{file}:{line}: {}", shortened(text.trim(), 80))
}
