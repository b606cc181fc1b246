//! Numbers of any size, with only the digits that matter.

use super::numbers::{NONE, grouped};
use crate::Estimate;

/// The digits that a float can be trusted with.
const MOST_DIGITS: i32 = 15;

/// A smaller chance is written as 4.4e-8, since nobody can count the zeros of its percentage.
const LEAST_PERCENTAGE: f64 = 1e-6;

/// Where to cut numbers off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rounding {
    /// The power of ten of the last digit that is shown. `None` shows a number as it is.
    place: Option<i32>,
    notation: Notation,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Notation {
    Plain,
    Percentage,
    Scientific,
}

impl Rounding {
    pub const EXACT: Self = Self { place: None, notation: Notation::Plain };

    /// Keeps this many digits of a size, such as an error or a spread.
    pub fn to_digits_of(size: f64, digits: i32) -> Self {
        Self { place: magnitude(size).map(|magnitude| magnitude + 1 - digits), ..Self::EXACT }
    }

    /// Two digits of an estimate's error.
    pub fn of(estimate: &Estimate, is_chance: bool) -> Self {
        let rounding = match estimate.half_width() {
            Some(error) => Self::to_digits_of(error, 2),
            None => Self::to_digits_of(estimate.value(), 4),
        };
        if is_chance { rounding.as_chance(Self::size_of_chance(estimate)) } else { rounding }
    }

    /// The chance, or for one that never came up the end of its interval.
    pub fn size_of_chance(chance: &Estimate) -> f64 {
        chance.interval().filter(|_| chance.value() == 0.0).map_or(chance.value().abs(), |(_, high)| high)
    }

    /// The least of some chances that is not zero.
    pub fn least_chance(chances: impl Iterator<Item = f64>) -> f64 {
        chances.filter(|&chance| chance > 0.0).fold(1.0, f64::min)
    }

    /// The finest of a column's cuts, if they are near enough for all rows to share their decimals.
    pub fn shared(rows: impl Iterator<Item = Self>) -> Option<Self> {
        let places: Vec<i32> = rows.filter_map(|row| row.place).collect();
        let (&finest, &coarsest) = (places.iter().min()?, places.iter().max()?);
        (finest < 0 && coarsest - finest <= 1).then_some(Self { place: Some(finest), ..Self::EXACT })
    }

    /// The same cut, for fractions that are to be shown as percentages.
    pub fn as_percentage(self) -> Self {
        Self { place: self.place.map(|place| place.min(-2)), notation: Notation::Percentage }
    }

    /// The same cut, with an exponent for every number but zero.
    pub fn as_scientific(self) -> Self {
        Self { notation: Notation::Scientific, ..self }
    }

    /// The same cut, in the one notation that suits a column of chances of which this is the least.
    pub fn as_chance(self, least: f64) -> Self {
        if least > 0.0 && least < 0.999 * LEAST_PERCENTAGE { self.as_scientific() } else { self.as_percentage() }
    }

    /// Whichever shows fewer digits.
    pub fn coarser(self, other: Self) -> Self {
        Self { place: self.place.max(other.place), ..self }
    }

    /// Whichever shows more digits.
    pub fn finer(self, other: Self) -> Self {
        Self { place: self.place.min(other.place), ..self }
    }

    pub fn show(self, value: f64) -> String {
        if !value.is_finite() {
            return NONE.into();
        }
        let (value, place, unit) = match self.notation {
            Notation::Plain => (value, self.place, ""),
            Notation::Percentage if value == 1.0 => return "100%".into(),
            Notation::Percentage => (100.0 * value, self.place.map(|place| place + 2), "%"),
            Notation::Scientific => {
                let Some(size) = magnitude(value) else { return "0".into() };
                let digits = self.place.map_or(1, |place| size - place).clamp(0, MOST_DIGITS - 1) as usize;
                return format!("{value:.digits$e}");
            }
        };
        let size = magnitude(value).unwrap_or(place.unwrap_or(0));
        let text = match place {
            Some(place) if place > size - MOST_DIGITS => cut(value, size, place),
            _ if value.fract() == 0.0 && size < MOST_DIGITS + 1 => cut(value, 0, 0),
            _ => without_trailing_zeros(&cut(value, size, size + 1 - MOST_DIGITS)),
        };
        text + unit
    }

    /// As [`show`](Self::show), for a round number that needs no zeros after its last digit.
    pub fn show_trimmed(self, value: f64) -> String {
        without_trailing_zeros(&self.show(value))
    }

    pub fn interval(self, estimate: &Estimate) -> String {
        estimate.interval().map_or(NONE.into(), |(low, high)| format!("{} to {}", self.show(low), self.show(high)))
    }
}

/// The power of ten of a number's first digit.
fn magnitude(value: f64) -> Option<i32> {
    format!("{value:e}").split_once('e').filter(|_| value != 0.0)?.1.parse().ok()
}

/// `size` is the value's magnitude.
fn cut(value: f64, size: i32, place: i32) -> String {
    let scientific = format!("{value:.digits$e}", digits = (size - place).max(0) as usize);
    if !(-8..MOST_DIGITS).contains(&size.max(place)) {
        return if value == 0.0 { "0".into() } else { scientific };
    }
    let rounded = if place > 0 { scientific.parse().unwrap_or(value) } else { value };
    let plain = format!("{:.decimals$}", rounded.abs(), decimals = (-place).max(0) as usize);
    let (whole, fraction) = plain.split_at(plain.find('.').unwrap_or(plain.len()));
    let sign = if value < 0.0 && plain.contains(|digit| ('1'..='9').contains(&digit)) { "-" } else { "" };
    format!("{sign}{}{fraction}", grouped(whole.parse::<u64>().unwrap_or(0)))
}

fn without_trailing_zeros(text: &str) -> String {
    let (digits, exponent) = text.split_at(text.find('e').unwrap_or(text.len()));
    if digits.contains('.') {
        format!("{}{exponent}", digits.trim_end_matches('0').trim_end_matches('.'))
    } else {
        text.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_digits_of_the_error_show_at_any_size() {
        for (value, error, shown) in [
            (86.533_005, 0.032, "86.533"),
            (-1_234_567.8, 3_100.0, "-1,234,600"),
            (1e9 + 0.123_456, 0.002, "1,000,000,000.1235"),
            (-0.000_04, 0.02, "0.000"),
            (1.234_567e-12, 2e-15, "1.2346e-12"),
            (1.234_567e300, 2e297, "1.2346e300"),
            (0.1 + 0.2, 0.0, "0.3"),
            (2e20, 0.0, "2e20"),
            (1_000.0, 0.0, "1,000"),
            (0.0, 0.0, "0"),
        ] {
            assert_eq!(Rounding::to_digits_of(error, 2).show(value), shown);
        }
    }

    #[test]
    fn a_tiny_chance_has_an_exponent() {
        let chance = Estimate::new(4.4e-8, Some((3.28e-8, 5.91e-8)));
        assert_eq!(Rounding::of(&chance, true).interval(&chance), "3.3e-8 to 5.9e-8");
        let never = Estimate::new(0.0, Some((0.0, 3.84e-9)));
        assert_eq!(Rounding::of(&never, true).interval(&never), "0 to 3.8e-9");
    }

    #[test]
    fn a_chance_is_a_percentage() {
        let chance = Estimate::new(0.507_297, Some((0.506_317, 0.508_277)));
        assert_eq!(Rounding::of(&chance, true).interval(&chance), "50.632% to 50.828%");
    }
}
