//! `--sweep`: the values of each name, as they are typed.

use crate::model::written_out;
use crate::report::escape::shortened;
use crate::report::study::grid::{Dimension, check_points};
use clap::Args;

const FORMS: &str = "write a list such as 1,2,4, a range such as 10..60, or a range with a step such as 0..1:0.05";

#[derive(Args)]
pub struct SweepOption {
    /// Run each of these values on the same random numbers: 1,2,4 or 10..60 or 0..1:0.05. Twice gives a grid
    #[arg(long, value_name = "NAME=VALUES", value_parser = dimension, conflicts_with_all = ["transcript", "convergence"])]
    pub sweep: Vec<Dimension>,
}

impl SweepOption {
    pub fn is_given(&self) -> bool {
        !self.sweep.is_empty()
    }
}

fn dimension(text: &str) -> Result<Dimension, String> {
    let (name, values) = text.split_once('=').ok_or("write NAME=VALUES with no spaces, such as people=10..60")?;
    if name.trim().is_empty() {
        return Err("a name must come before the =".into());
    }
    let is_range = values.contains("..") && !values.contains(['"', '\'']);
    Ok(Dimension { name: name.trim().into(), values: if is_range { range(values)? } else { list(values)? } })
}

fn list(text: &str) -> Result<Vec<String>, String> {
    let values: Vec<&str> = split_at_commas(text.trim().trim_end_matches(',')).into_iter().map(str::trim).collect();
    let is_thousands = |value: &str| value.len() == 3 && value.starts_with('0') && value.parse::<u16>().is_ok();
    if values.iter().skip(1).any(|value| is_thousands(value)) {
        return Err("a comma separates values, so write 1000 for a thousand".into());
    }
    let values: Vec<String> = values.into_iter().map(without_suffix).collect();
    // One value that is no number, such as 1-10 or [1, 2], was surely meant as several.
    if values.contains(&String::new()) || matches!(&values[..], [only] if only.parse::<f64>().is_err()) {
        return Err(FORMS.into());
    }
    Ok(values)
}

fn without_suffix(value: &str) -> String {
    written_out(value).unwrap_or_else(|| value.into())
}

/// Commas in brackets or quotes are part of a value.
fn split_at_commas(text: &str) -> Vec<&str> {
    let mut depth = 0_usize;
    let mut quote = None;
    let mut is_escaped = false;
    let is_separator = |character| {
        match (quote, character) {
            _ if std::mem::take(&mut is_escaped) => {}
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) => quote = quote.filter(|_| character != open),
            (None, '"' | '\'') => quote = Some(character),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.saturating_sub(1),
            (None, _) => return character == ',' && depth == 0,
        }
        false
    };
    text.split(is_separator).collect()
}

/// Counts in whole multiples of the last decimal place, so that steps do not drift.
fn range(text: &str) -> Result<Vec<String>, String> {
    let (ends, step) = text.split_once(':').map_or((text, None), |(ends, step)| (ends, Some(step)));
    let (first, last) = ends.split_once("..").filter(|_| !ends.contains("...")).ok_or(FORMS)?;
    let texts = [first, last, step.unwrap_or("1")].map(without_suffix);
    let numbers = [decimal(&texts[0])?, decimal(&texts[1])?, decimal(&texts[2])?];
    // As in Python, a decimal point makes floats.
    let has_point = texts.concat().contains('.');
    let decimals = numbers.iter().map(|&(_, power)| -power).fold(i32::from(has_point), i32::max);
    let scaled = numbers.map(|(digits, power)| digits.checked_mul(10_i64.checked_pow((power + decimals) as u32)?));
    let [Some(first), Some(last), Some(stride)] = scaled.map(|number| number.map(i128::from)) else {
        return Err("those numbers have too many digits for a range; list the values".into());
    };
    let steps = match (last - first, stride) {
        (_, 0) => return Err("the step must not be 0".into()),
        (1.., ..0) => return Err("a step below 0 never reaches a higher end".into()),
        (distance, _) => distance.abs() / stride.abs(),
    };
    if steps == 0 && first != last {
        return Err("the step, which is 1 unless given, is longer than the range; write it as in 0..1:0.05".into());
    }
    check_points(usize::try_from(steps + 1).unwrap_or(usize::MAX))?;
    let stride = stride.abs() * (last - first).signum();
    Ok((0..=steps).map(|step| with_decimals(first + step * stride, decimals as usize)).collect())
}

/// A number's digits, and the power of ten to multiply them by.
fn decimal(text: &str) -> Result<(i64, i32), String> {
    if text.contains(',') {
        return Err("a range takes no commas: a decimal point is a dot, and a list cannot hold a range".into());
    }
    let text = text.trim().replace('_', "").to_lowercase();
    let (digits, power) = text.split_once('e').unwrap_or((&text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    match ([whole, fraction].concat().parse(), power.parse::<i8>(), i8::try_from(fraction.len())) {
        (Ok(digits), Ok(power), Ok(decimals)) if !fraction.contains(['+', '-']) => {
            Ok((digits, i32::from(power) - i32::from(decimals)))
        }
        _ => Err(format!("{:?} is not a number of up to 18 digits; {FORMS}", shortened(&text, 60))),
    }
}

fn with_decimals(scaled: i128, decimals: usize) -> String {
    if decimals == 0 {
        return scaled.to_string();
    }
    let digits = format!("{:0width$}", scaled.abs(), width = decimals + 1);
    let (whole, fraction) = digits.split_at(digits.len() - decimals);
    format!("{}{whole}.{fraction}", if scaled < 0 { "-" } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::study::grid::{Grid, describe};
    use proptest::prelude::*;

    fn values(text: &str) -> Result<String, String> {
        dimension(&format!("x={text}")).map(|dimension| dimension.values.join(" "))
    }

    #[test]
    fn ranges_include_their_ends_and_do_not_drift() {
        for (text, expected) in [
            ("3..6", "3 4 5 6"),
            ("2..-1", "2 1 0 -1"),
            ("10..0:-5", "10 5 0"),
            ("0..0.3:0.1", "0.0 0.1 0.2 0.3"),
            ("-.1 .. .1:0.05", "-0.10 -0.05 0.00 0.05 0.10"),
            ("0..1:0.4", "0.0 0.4 0.8"),
            ("1e3..3e3:1_000", "1000 2000 3000"),
            ("1e-3..2e-3:5e-4", "0.0010 0.0015 0.0020"),
            ("7..7", "7"),
            ("500..1.5k:.5k", "500 1000 1500"),
        ] {
            assert_eq!(values(text).as_deref(), Ok(expected));
        }
    }

    #[test]
    fn lists_hold_any_python_values() {
        assert_eq!(values("1, 2.5,true,").as_deref(), Ok("1 2.5 true"));
        assert_eq!(values("10k,2.5M,risk").as_deref(), Ok("10000 2500000 risk"));
        assert_eq!(values(r#"(1,2),[3,[4,5]],'a,b..',"c\",d""#).as_deref(), Ok(r#"(1,2) [3,[4,5]] 'a,b..' "c\",d""#));
    }

    #[test]
    fn what_could_be_misread_is_refused() {
        let lists = ["", "1,,2", "1-10", "1:10", "1;2", "1 2", "[1,2]", "range(3)", "1,000,2,000"];
        let ranges =
            ["1..", "1...5", "0,5..1,5", "1..5,9", "0.1..0.9", "1..5:0", "1..5:-1", "0..10000", "a..z", "1..1e99"];
        for text in lists.into_iter().chain(ranges) {
            assert!(values(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_grid_has_a_limit_and_its_last_name_changes_fastest() {
        let grid =
            |texts: &[&str]| Grid::try_from(texts.iter().map(|text| dimension(text).unwrap()).collect::<Vec<_>>());
        assert_eq!(describe(&grid(&["x=1,2", "y=5..7"]).unwrap().point(4)), "x=2, y=6");
        assert!(grid(&["x=1..100", "y=1..100"]).is_ok() && grid(&["x=1..100", "y=1..101"]).is_err());
        assert!(grid(&["x=1,2", "x=3,4"]).is_err());
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3_000, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_range_is_refused_or_starts_at_its_start(numbers in prop::array::uniform3(r"-?[0-9]{1,20}(\.[0-9]{1,20})?(e-?[0-9]{1,3})?|-?[0-9]")) {
            if let Ok(values) = range(&format!("{}..{}:{}", numbers[0], numbers[1], numbers[2])) {
                prop_assert_eq!(values[0].parse::<f64>(), numbers[0].parse::<f64>());
            }
        }
    }
}
