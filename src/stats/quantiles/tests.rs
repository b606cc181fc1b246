use super::*;
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_distr::{Cauchy, Distribution, Exp1, LogNormal, Normal, Poisson, StandardNormal};
use rand_xoshiro::Xoshiro256PlusPlus as Generator;

fn sample(distribution: impl Distribution<f64>, count: usize, seed: u64) -> Vec<f64> {
    distribution.sample_iter(Generator::seed_from_u64(seed)).take(count).collect()
}

fn tally(values: &[f64]) -> Quantiles {
    let mut tally = Quantiles::default();
    tally.record_finite(values, Level::best());
    tally
}

fn through_json(tally: &Quantiles) -> Quantiles {
    serde_json::from_str(&serde_json::to_string(tally).unwrap()).unwrap()
}

#[test]
fn a_small_sample_is_exact() {
    let tally = tally(&[5.0, -3.0, 5.0, 2.0, -3.0, 9.5, 1.0, 0.0, 4.0, -0.0]);
    let confidence = Confidence::default();
    let quantile = |share| tally.quantile(share, confidence).unwrap().value();
    assert_eq!([0.0, 0.3, 0.5, 0.7, 1.0].map(quantile), [-3.0, 0.0, 1.0, 4.0, 9.5]);
    let tail_mean = |share| tally.tail_mean(share, confidence).unwrap().value();
    for (share, expected) in [(0.0, -3.0), (0.25, -2.4), (0.5, 5.1), (0.8, 7.25), (1.0, 9.5)] {
        assert!((tail_mean(share) - expected).abs() < 1e-12, "{share}");
    }
    assert_eq!(format!("{tally:.1}"), "5%: -3.0 [no interval], median: 1.0 [-3.0, 5.0], 95%: 9.5 [no interval]");
}

#[test]
fn bad_shares_and_bad_outcomes_are_errors() {
    let mut tally = Quantiles::default();
    let confidence = Confidence::default();
    assert!(tally.quantile(0.5, confidence).unwrap().value().is_nan());
    assert!(tally.tail_mean(0.5, confidence).unwrap().value().is_nan());
    assert!([-0.1, 95.0, f64::NAN].iter().all(|&share| tally.quantile(share, confidence).is_err()));
    tally.record(f64::INFINITY);
    tally.merge(&self::tally(&[1.0; 300]));
    assert!(matches!(tally.quantile(0.5, confidence), Err(Error::NonFinite { count: 1 })));
}

#[test]
fn bins_move_a_rank_by_less_than_one_in_ten_thousand() {
    for count in [50_000, 100_000, 300_000, 1_000_000] {
        for mut values in [
            sample(Normal::new(100.0, 0.01).unwrap(), count, 1),
            sample(Normal::new(1e9, 1.0).unwrap(), count, 2),
            sample(Cauchy::new(0.0, 1.0).unwrap(), count, 3),
            sample(LogNormal::new(0.0, 3.0).unwrap(), count, 4),
        ] {
            let ranked = tally(&values).ranked();
            values.sort_unstable_by(f64::total_cmp);
            for share in (1..200).map(|step| f64::from(step) / 200.0) {
                let estimate = ranked.value_at(share);
                let rank = values.partition_point(|&value| value <= estimate) as f64 / count as f64;
                assert!((rank - share).abs() <= 1.000_001e-4, "{count} {share} {rank} {estimate}");
            }
        }
    }
}

#[test]
fn four_thousand_different_values_stay_exact_and_one_more_is_binned() {
    let values = sample(StandardNormal, MOST_DISTINCT, 5);
    let mut tally = tally(&values.repeat(20));
    let ranked = tally.ranked();
    assert_eq!(ranked.spans().len(), MOST_DISTINCT);
    assert!(ranked.spans().iter().all(|span| span.low == span.high && span.count == 20));
    tally.record(0.5);
    assert!(matches!(tally.settled().store, Store::Binned(..)));
}

#[test]
fn piles_at_zero_and_at_both_ends_stay_exact() {
    let cut = |value: f64| if value.abs() < 0.2 { 0.0 * value } else { value.clamp(-1.1, 1.3) };
    let tally = tally(&sample(StandardNormal.map(cut), 200_000, 6));
    assert!(matches!(tally.settled().store, Store::Binned(..)));
    for (share, value) in [(0.1, -1.1), (0.45, 0.0), (0.55, 0.0), (0.95, 1.3)] {
        assert_eq!(tally.quantile(share, Confidence::default()).unwrap(), Estimate::new(value, Some((value, value))));
    }
    assert_eq!(tally.tail_mean(0.95, Confidence::default()).unwrap().value(), 1.3);
}

/// Every rank that is well inside a value's run must give that value, with an interval of no width if there is room.
#[track_caller]
fn assert_exact_at(tally: &Quantiles, values: &[f64], frequent: f64) {
    let share = |is_in: fn(&f64, &f64) -> bool| {
        values.iter().filter(|value| is_in(value, &frequent)).count() as f64 / values.len() as f64
    };
    let from = share(f64::lt);
    let to = share(f64::le);
    let ranked = tally.ranked();
    assert_eq!([from + 2e-4, from.midpoint(to), to - 2e-4].map(|share| ranked.value_at(share)), [frequent; 3]);
    assert_eq!(ranked.quantile(from.midpoint(to), Confidence::default()).interval(), Some((frequent, frequent)));
}

#[test]
fn frequent_values_stay_exact() {
    let spread = sample(LogNormal::new(14.0, 1.0).unwrap(), 300_000, 8);
    let many: Vec<f64> = (1..=60).map(|step| f64::from(step) * 50_001.7).collect();
    // Of every 90 numbers, so many are taken in turn from the list.
    for (in_ninety, list) in [(81, &[2e6][..]), (1, &[2e6]), (9, &[2e6, 2e6 + 1.0, 1e-30]), (60, &many)] {
        let value = |(at, &value): (usize, &f64)| if at % 90 < in_ninety { list[at % 90 % list.len()] } else { value };
        let values: Vec<f64> = spread.iter().enumerate().map(value).collect();
        let tally = through_json(&tally(&values));
        list.iter().for_each(|&frequent| assert_exact_at(&tally, &values, frequent));
    }
}

#[test]
fn a_frequent_value_that_is_first_seen_late_is_exact_in_any_order() {
    // Thousands of values have come up a few hundred times by then.
    let repeated = sample(Normal::new(2e6, 1e6).unwrap(), 3_000, 9).iter().flat_map(|&value| [value; 100]).collect();
    let parts: [Vec<f64>; 3] = [sample(Normal::new(2e6, 1e6).unwrap(), 200_000, 10), repeated, vec![2e6; 6_000]];
    let values = parts.concat();
    assert_exact_at(&tally(&values), &values, 2e6);
    for order in [[0, 1, 2], [2, 1, 0], [1, 2, 0]] {
        let mut merged = Quantiles::default();
        order.iter().for_each(|&part| merged.merge(&through_json(&tally(&parts[part]))));
        assert_eq!(merged.ranked(), tally(&values).ranked());
    }
}

#[test]
fn intervals_cover_with_and_without_bins() {
    let confidence = Confidence::new(0.9).unwrap();
    for (count, runs) in [(2_000, 1_000), (40_000, 200)] {
        let mut covered = [0; 4];
        for seed in 0..runs {
            let ranked = tally(&sample(Exp1, count, seed)).ranked();
            let cases = [
                (ranked.quantile(0.5, confidence), 2_f64.ln()),
                (ranked.quantile(0.99, confidence), 100_f64.ln()),
                (ranked.tail_mean(0.9, confidence), 10_f64.ln() + 1.0),
                (ranked.tail_mean(0.1, confidence), 1.0 + 9.0 * 0.9_f64.ln()),
            ];
            (0..4).for_each(|case| covered[case] += u32::from(cases[case].0.covers(cases[case].1)));
        }
        let shares = covered.map(|covered| f64::from(covered) / runs as f64);
        assert!(shares.iter().all(|share| (0.86..0.98).contains(share)), "{count}: {shares:?}");
    }
}

#[test]
fn a_node_of_a_run_of_a_trillion_trials_takes_a_320th_of_a_file() {
    // The worst case: every page is in use, and all bins are equally full.
    let mut generator = Generator::seed_from_u64(7);
    let pages = bins::most_pages(u64::MAX);
    let sizes = (20..39).map(|bits| {
        let counts = Poisson::new((1_u64 << bits) as f64 / (pages * bins::PAGE) as f64).unwrap();
        let mut bins = Bins::new(0);
        (0..(pages * bins::PAGE) as u64).for_each(|bin| bins.add(key_of(1.0) + bin, generator.sample(counts) as u64));
        let tally = Quantiles {
            count: 1 << bits,
            store: Store::Binned(bins, Atoms::of(1.0, 1), Frequent::default()),
            ..Quantiles::default()
        };
        serde_json::to_string(&tally).unwrap().len()
    });
    let mean = sizes.sum::<usize>() / 19;
    assert!(mean < (16 << 20) / 320 - 1_000, "{mean}");
}

/// Samples that end in each kind of store.
fn samples() -> impl Strategy<Value = Vec<f64>> {
    (0..10, prop_oneof![0..600_usize, 30_000..90_000_usize, Just(280_000)], any::<u64>()).prop_map(
        |(kind, count, seed)| {
            let mut generator = Generator::seed_from_u64(seed);
            let draw = |_| match kind {
                0 => f64::from(generator.random_range(-5..30)),
                1 => f64::from(generator.random_range(0..4_100)),
                2 => generator.sample::<f64, _>(StandardNormal).max(0.0),
                3 => 1e9 + generator.random::<f64>(),
                4 => f64::from_bits(generator.random_range(0..6_000)),
                5 => generator.sample(Cauchy::new(0.0, 1.0).unwrap()),
                6 => f64::from(generator.random_range(-900..900)) * 0.25,
                7 if generator.random_bool(0.3) => [2e6, 2e6 + 1.0, -7.3][generator.random_range(0..3)],
                8 if generator.random_bool(0.5) => f64::from(generator.random_range(0..12_000_u32).isqrt()) * 1.1e4,
                7 | 8 => 1e6 * generator.sample::<f64, _>(StandardNormal),
                _ => Some(f64::from_bits(generator.random())).filter(|value| value.is_finite()).unwrap_or(f64::MAX),
            };
            (0..count).map(draw).collect()
        },
    )
}

proptest! {
    #![proptest_config(crate::seeded_cases(48))]

    #[test]
    fn order_grouping_and_storing_never_show(values in samples(), parts in 1..12_usize) {
        let whole = tally(&values);
        let mut one_by_one = Quantiles::default();
        let mut merged = Quantiles::default();
        values.iter().rev().for_each(|&value| one_by_one.record(value));
        for (part, level) in values.chunks(values.len() / parts + 1).zip(Level::available().collect::<Vec<_>>().iter().cycle()) {
            let mut next = Quantiles::default();
            next.record_finite(part, *level);
            next.merge(&through_json(&merged));
            merged = next;
        }
        prop_assert!(whole == one_by_one && whole == merged);
        prop_assert_eq!(merged.count(), values.len() as u64);
    }

    #[test]
    fn intervals_hold_the_samples_own_values(mut values in samples(), share in 0.5..0.99_f64) {
        let ranked = tally(&values).ranked();
        values.sort_unstable_by(f64::total_cmp);
        prop_assume!(values.len() > 2_000);
        let rank = (share * values.len() as f64).ceil() as usize;
        prop_assert!(ranked.quantile(share, Confidence::default()).covers(values[rank - 1]));
        prop_assert_eq!([0.0, 1.0].map(|share| ranked.value_at(share)), [values[0], values[values.len() - 1]]);
        prop_assert!(ranked.tail_mean(share, Confidence::default()).value() >= ranked.value_at(share));
    }

    #[test]
    fn a_damaged_form_is_refused_or_harmless(values in samples(), edits in prop::collection::vec((0..200_usize, b'0'..=b'9'), 8)) {
        let text = serde_json::to_vec(&tally(&values)).unwrap();
        for (place, digit) in edits {
            let mut damaged = text.clone();
            damaged[place % text.len()] = digit;
            if let Ok(mut read) = serde_json::from_slice::<Quantiles>(&damaged) {
                read.merge(&tally(&[1.5]));
                prop_assert_eq!(read.ranked().count(), read.count());
                prop_assert!(read.ranked().value_at(0.5).is_finite());
            }
        }
    }
}
