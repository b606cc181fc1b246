use montecarlo::{Confidence, Estimate, Histogram, Mean, Proportion, Record, Weakness};

/// The two tallies of numbers, each with these values so many times.
fn tallies(counts: &[(i64, u64)]) -> (Mean, Histogram) {
    let mut tallies = (Mean::default(), Histogram::default());
    for &(value, times) in counts {
        (0..times).for_each(|_| tallies.record((value as f64, value)));
    }
    tallies
}

#[test]
fn a_probability_needs_thirty_trials_and_ten_of_each_outcome() {
    let weakness = |hits, misses| Proportion::from_counts(hits, misses).estimate(Confidence::default()).weakness();
    assert_eq!([weakness(0, 0), weakness(14, 15)], [Some(Weakness::FewTrials); 2]);
    assert_eq!([weakness(0, 1_000), weakness(9, 1_000), weakness(1_000, 9)], [Some(Weakness::FewHits); 3]);
    assert_eq!([weakness(10, 20), weakness(1_000_000, 10)], [None; 2]);
}

#[test]
fn a_mean_needs_thirty_trials_and_a_spread_that_many_share() {
    for (counts, expected) in [
        (&[][..], Some(Weakness::FewTrials)),
        (&[(1, 14), (2, 15)], Some(Weakness::FewTrials)),
        (&[(1_000, 1_024)], Some(Weakness::EqualOutcomes)),
        (&[(999, 5_000), (1_001, 5_000), (100_000_000, 9)], Some(Weakness::FewExtremes)),
        (&[(0, 5_000), (-7, 1)], Some(Weakness::FewExtremes)),
        (&[(999, 5_000), (1_001, 5_000), (100_000_000, 11)], None),
        (&[(1, 14), (2, 15), (4, 1)], None),
    ] {
        let (mean, histogram) = tallies(counts);
        let estimates = [mean.estimate(Confidence::default()).unwrap(), histogram.estimate(Confidence::default())];
        assert_eq!(estimates.map(|estimate| estimate.weakness()), [expected; 2], "{counts:?}");
    }
}

#[test]
fn an_estimate_is_serialised_with_its_interval() {
    let json = serde_json::to_string(&[Estimate::new(2.5, Some((2.0, 3.0))), Estimate::new(f64::NAN, None)]).unwrap();
    assert_eq!(json, r#"[{"estimate":2.5,"interval":[2.0,3.0]},{"estimate":null,"interval":null}]"#);
}

#[test]
fn tallies_print_as_a_line() {
    let chance = Proportion::from_counts(81, 182);
    assert_eq!(chance.to_string(), "0.308 [0.255, 0.366] at 95%, 81 hits in 263 trials");
    assert_eq!(format!("{chance:.1}"), "0.3 [0.3, 0.4] at 95%, 81 hits in 263 trials");
    let (mut mean, histogram) = tallies(&[(1, 50), (3, 50)]);
    assert_eq!(mean.to_string(), "mean 2.00 [1.80, 2.20] at 95%, sd 1.01, from 1.00 to 3.00, 100 trials");
    assert_eq!(histogram.to_string(), "mean 2.00 [1.80, 2.20] at 95%, sd 1.01, from 1 to 3, 100 trials");
    assert_eq!(tallies(&[(4, 1)]).1.to_string(), "mean 4 [no interval] at 95%, from 4 to 4, 1 trial");
    assert_eq!(
        [Proportion::default().to_string(), tallies(&[]).0.to_string(), tallies(&[]).1.to_string()],
        ["no trials"; 3]
    );
    mean.record(f64::NAN);
    assert_eq!(mean.to_string(), "no mean: 1 of the outcomes were NaN or infinite");
}
