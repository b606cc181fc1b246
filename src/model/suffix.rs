//! The suffixes of large numbers, as in `10k` and `2.5M`.

/// The text before a suffix, and the suffix's power of ten.
pub fn split_suffix(text: &str) -> Option<(&str, u8)> {
    [("kK", 3), ("mM", 6), ("bBgG", 9), ("tT", 12)]
        .into_iter()
        .find_map(|(letters, power)| Some((text.strip_suffix(|last| letters.contains(last))?.trim_end(), power)))
}

/// A number with a suffix, written out: `2500` for `2.5k`. It has a point only if it is not whole.
pub fn written_out(text: &str) -> Option<String> {
    let (number, power) = split_suffix(text.trim())?;
    let sign = if number.starts_with('-') { "-" } else { "" };
    let number = number.strip_prefix(['-', '+']).unwrap_or(number);
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let whole = if whole.starts_with('_') { whole.into() } else { whole.replace('_', "") };
    let digits = [&whole, fraction].concat();
    // A leading zero shows the end of a number such as 1,000k that was split at its comma.
    if digits.is_empty()
        || !digits.bytes().all(|byte| byte.is_ascii_digit())
        || whole.len() > 1 && whole.starts_with('0')
    {
        return None;
    }
    let point = whole.len() + usize::from(power);
    let digits = digits + &"0".repeat(power.into());
    let (whole, fraction) = (digits[..point].trim_start_matches('0'), digits[point..].trim_end_matches('0'));
    Some(format!("{sign}{whole:0>1}{}{fraction}", if fraction.is_empty() { "" } else { "." }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suffix_moves_the_point() {
        let texts = ["10k", "2.5M", " -1.1 K", "+.5k", "1_500k", "3b", "3G", "1.000T", "0k", "1.2345k", "0.0000001m"];
        let expected = "10000 2500000 -1100 500 1500000 3000000000 3000000000 1000000000000 0 1234.5 0.1";
        assert_eq!(texts.map(|text| written_out(text).unwrap()).join(" "), expected);
    }

    #[test]
    fn other_text_is_no_such_number() {
        for text in ["", "k", ".k", "-k", "10", "10kk", "0x1b", "1e-3m", "1,5k", "000k", "_1k", "1.2.3k", "５k", "--1k"]
        {
            assert_eq!(written_out(text), None, "{text}");
        }
    }
}
