//! Counts as people type them. The arithmetic is on digits, so nothing is rounded.

use crate::engine::MAX_TRIALS;
use crate::model::split_suffix;

const NOT_A_COUNT: &str = "that is not a count; write one like 5000, 5,000, 5e3 or 5k";
const TOO_LARGE: &str = "that is too large: the limit is 10^15";

/// A count from 1 to 10^15.
pub fn parse_count(text: &str) -> Result<u64, String> {
    match parse_quantity(text)? {
        0 => Err("zero is too few: it must be at least 1".into()),
        count => Ok(count),
    }
}

/// A count from 0 to 10^15.
pub fn parse_quantity(text: &str) -> Result<u64, String> {
    let text = text.trim();
    if text.is_empty() {
        return Err("the answer is empty; a number is needed".into());
    }
    if text
        .strip_prefix(['-', '−'])
        .is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_digit() || next == '.'))
    {
        return Err("it cannot be negative".into());
    }
    let (number, power) = split_scale(text.strip_prefix('+').unwrap_or(text))?;
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    if !is_digits(&fraction.replace('.', "")) || (whole.is_empty() && fraction.is_empty()) {
        return Err(NOT_A_COUNT.into());
    }
    let digits = ungrouped(whole)?;
    if fraction.contains('.')
        || (power.is_none() && fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0'))
    {
        return Err("that is ambiguous: a dot may be a decimal point or mark thousands; write 1000 or 1,000".into());
    }

    let digits = digits + fraction;
    let significant = digits.trim_end_matches('0');
    let zeros = power.unwrap_or(0) + (digits.len() - significant.len()) as i64 - fraction.len() as i64;
    match significant.trim_start_matches('0') {
        "" => Ok(0),
        _ if zeros < 0 => Err("it must be a whole number, not a fraction".into()),
        significant => (significant.parse::<u64>().ok())
            .and_then(|value| value.checked_mul(10_u64.checked_pow(zeros.try_into().ok()?)?))
            .filter(|&count| count <= MAX_TRIALS)
            .ok_or_else(|| TOO_LARGE.into()),
    }
}

/// Splits off a suffix or an exponent, as a power of ten.
fn split_scale(text: &str) -> Result<(&str, Option<i64>), String> {
    if let Some((number, power)) = split_suffix(text) {
        return Ok((number, Some(power.into())));
    }
    let Some((number, exponent)) = text.split_once(['e', 'E']) else { return Ok((text, None)) };
    match exponent.parse::<i32>() {
        Ok(power) => Ok((number, Some(power.into()))),
        Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => Err(TOO_LARGE.into()),
        Err(_) => Err(NOT_A_COUNT.into()),
    }
}

/// The digits of a whole number, which may be in groups of three.
fn ungrouped(whole: &str) -> Result<String, String> {
    let groups: Vec<&str> = whole.split([',', '_', ' ', '\u{a0}', '\u{2009}', '\u{202f}']).collect();
    let digits = groups.concat();
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(NOT_A_COUNT.into());
    }
    let leads = (1..=3).contains(&groups[0].len()) && !groups[0].starts_with('0');
    if groups.len() > 1 && !(leads && groups[1..].iter().all(|group| group.len() == 3)) {
        return Err("digit groups must have three digits, as in 1,500; a decimal point is a dot, as in 1.5k".into());
    }
    Ok(digits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::numbers::grouped;
    use proptest::prelude::*;

    #[test]
    fn every_spelling_gives_the_same_count() {
        let spellings = "5000000|5,000,000|5_000_000|5 000 000|5\u{202f}000\u{202f}000|5e6|5E6|5e+6|5M|5m|5 M|5,000k|0.005B|.005g|\
                         0.000005T|50000000e-1|+5000000|5000000.0|5.000e6| 5M\r\n";
        for text in spellings.split('|') {
            assert_eq!(parse_count(text), Ok(5_000_000), "{text:?}");
        }
        assert_eq!([parse_count("2.5e6"), parse_count("2.5M")], [Ok(2_500_000), Ok(2_500_000)]);
        assert_eq!([parse_count("1000T"), parse_quantity("0"), parse_quantity("0e99")], [Ok(MAX_TRIALS), Ok(0), Ok(0)]);
    }

    #[test]
    fn a_refusal_names_its_cause() {
        let cases = [
            ("zero", "0|0.0|0k"),
            ("negative", "-50|−5|-.5k"),
            ("whole number", "1.5|1e-1|1.2345k|0.001"),
            ("three digits", "1,5|1,5M|1,0000|0,500|,500|5,|1 2"),
            ("ambiguous", "1.000|250.500|1.000.000"),
            ("10^15", "1000000000000001|1e16|1001T|999999999999999999999999|1e99999999999"),
            ("not a count", "ten|5x|e6|M|.|5e|1e6k|NaN|inf|0x10|５|--stats|1.000,5"),
            ("empty", "| "),
        ];
        for (cause, texts) in cases {
            for text in texts.split('|') {
                assert!(
                    parse_count(text).is_err_and(|reason| reason.contains(cause)),
                    "{text:?}: {:?}",
                    parse_count(text)
                );
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_printed_count_reads_back(count in 0..=MAX_TRIALS, shift in 0..50_u32) {
            prop_assert_eq!(parse_quantity(&grouped(count >> shift)), Ok(count >> shift));
        }

        #[test]
        fn any_text_gives_a_count_in_range_or_a_reason(text in "[-+0-9.,_ eEkMé]{0,12}") {
            prop_assert!(parse_count(&text).map_or_else(|reason| !reason.is_empty(), |count| (1..=MAX_TRIALS).contains(&count)));
        }
    }
}
