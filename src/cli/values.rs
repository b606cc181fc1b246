//! Parsers for the values of options. Each error names the cause; clap adds the option.

use super::count::parse_quantity;
use crate::Confidence;
use crate::engine::{MAX_THREADS, check_shard};
use crate::job::{Percentiles, PrecisionRequest};
use crate::report::numbers::parse_number;
use crate::store::Export;
use std::path::PathBuf;
use std::time::Duration;

pub fn positive(text: &str) -> Result<f64, String> {
    Some(parse_number(text)?).filter(|&number| number > 0.0).ok_or_else(|| "it must be above 0".into())
}

/// Moves the decimal point in the text, so that `99.9%` is the very same float as `0.999`.
fn hundredth(percent: f64) -> Result<f64, String> {
    positive(&format!("{percent}e-2"))
}

/// The value, and whether it was written as a percentage.
fn number_or_percentage(text: &str) -> Result<(f64, bool), String> {
    Ok(match text.trim().strip_suffix('%') {
        Some(percent) => (hundredth(positive(percent)?)?, true),
        None => (positive(text)?, false),
    })
}

/// `P` or `NAME=P`.
pub fn precision(text: &str) -> Result<PrecisionRequest, String> {
    let (name, value) = text.rsplit_once('=').map_or((None, text), |(name, value)| (Some(name.trim()), value));
    if name == Some("") {
        return Err("a name must come before the =".into());
    }
    let (half_width, is_percentage) = number_or_percentage(value)?;
    Ok(PrecisionRequest { name: name.map(Into::into), half_width, is_percentage, is_relative: false })
}

pub fn relative_precision(text: &str) -> Result<PrecisionRequest, String> {
    match precision(text)? {
        PrecisionRequest { half_width: 1.0.., is_percentage: false, .. } => {
            Err("it is a share of the estimate, so write 1% or 0.01 for a hundredth".into())
        }
        precision => Ok(PrecisionRequest { is_relative: true, ..precision }),
    }
}

/// A list such as `10,50,90`, `P10,P90` or `2.5%,97.5%`.
pub fn percentiles(text: &str) -> Result<Percentiles, String> {
    let percent = |text: &str| parse_number(text.trim().trim_start_matches(['p', 'P']).trim_end_matches('%'));
    let percents: Vec<f64> = text.split(',').map(percent).collect::<Result<_, _>>()?;
    let is_bare = !text.contains(['%', 'p', 'P']);
    let could_be_fractions = percents.iter().all(|percent| (0.0..=1.0).contains(percent));
    if is_bare && could_be_fractions && percents.iter().any(|percent| percent.fract() != 0.0) {
        return Err("these are percentages, so the median is 50; if you do mean less than 1%, add a % sign".into());
    }
    Ok(percents.try_into()?)
}

pub fn confidence(text: &str) -> Result<Confidence, String> {
    let (level, is_percentage) = number_or_percentage(text)?;
    let level = if level > 1.0 && !is_percentage { hundredth(level)? } else { level };
    Confidence::new(level).map_err(|_| "it must be from 50% to 99.9999999%, written like 0.95, 95% or 95".into())
}

/// A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    // To humantime, a capital M is months.
    let text = text.trim().to_lowercase();
    let duration = match text.parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => sum_of_terms(&text),
    };
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or_else(|| "it must be a time above 0 and below 2^64 seconds, such as 500ms, 30s, 5m or 2h".into())
}

/// Adds up a time such as `1h 30m`. humantime gets one term at a time, as its own sum can panic.
fn sum_of_terms(mut text: &str) -> Option<Duration> {
    let mut total = Duration::ZERO;
    while !text.is_empty() {
        let unit = text.find(char::is_alphabetic)?;
        let end = text[unit..].find(|next: char| next.is_ascii_digit()).map_or(text.len(), |length| unit + length);
        total = total.checked_add(humantime::parse_duration(&text[..end]).ok()?)?;
        text = &text[end..];
    }
    Some(total)
}

pub fn seed(text: &str) -> Result<u64, String> {
    text.trim().parse().map_err(|_| format!("a seed is a whole number from 0 to {}", u64::MAX))
}

pub fn threads(text: &str) -> Result<usize, String> {
    let threads = usize::try_from(parse_quantity(text)?).ok();
    threads
        .filter(|&threads| threads <= MAX_THREADS)
        .ok_or_else(|| format!("there can be at most {MAX_THREADS} threads"))
}

pub fn shard(text: &str) -> Result<(u64, u64), String> {
    let (index, count) = text.split_once('/').ok_or("write it as I/N, such as 0/4")?;
    let (index, count) = (parse_quantity(index)?, parse_quantity(count)?);
    check_shard(index, count)?;
    Ok((index, count))
}

pub fn svg_path(text: &str) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    if Export::Plot.suits_name(&path) { Ok(path) } else { Err("plots are SVG, so the name must end in .svg".into()) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn percentages_are_the_same_floats_as_their_fractions() {
        assert_eq!(precision("0.07%").unwrap().half_width, 0.0007);
        for text in ["0.999", "99.9%", "99.9", " 99.9 % "] {
            assert_eq!(confidence(text).unwrap().level(), 0.999);
        }
        assert!(["1", "100", "0.05", "0.95%", "0,95", "nan"].iter().all(|text| confidence(text).is_err()));
    }

    #[test]
    fn durations_take_units_or_are_seconds() {
        for text in ["90", "90s", "1.5m", "1M30S", "1 min 30 sec", "90000ms"] {
            assert_eq!(duration(text), Ok(Duration::from_secs(90)), "{text}");
        }
        assert!(
            ["0", "0s", "-5s", "soon", "1e400", "1,5h", "99999999999999999999h"]
                .iter()
                .all(|text| duration(text).is_err())
        );
    }

    #[test]
    fn a_sum_that_overflows_is_refused() {
        for text in ["18446744073709551615s1000ms", "1000ms 18446744073709551615s", "307445734561825860m 15.5s 0.5s"] {
            assert!(duration(text).is_err(), "{text}");
        }
        assert_eq!(duration("18446744073709551614s1000ms"), Ok(Duration::from_secs(u64::MAX)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5_000, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_text_gives_a_time_above_zero_or_a_reason(
            text in r"((1844674407370955161[45]|307445734561825860|1000|500|[0-9]{0,21})(\.(5|[0-9]{0,21}))? ?(ns|µs|ms|s|m|h|y|é|\.)?){1,3}",
        ) {
            prop_assert!(duration(&text).map_or_else(|reason| reason.contains("such as"), |time| !time.is_zero()));
        }
    }
}
