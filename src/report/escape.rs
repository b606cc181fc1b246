//! Makes the user's text harmless to a terminal and an SVG.

use unicode_width::UnicodeWidthChar;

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
    let text = printable(text);
    let mut used = 0;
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
