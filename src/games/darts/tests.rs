use super::room::{is_fair, three_darts};
use super::*;
use crate::{Record, Simulation};
use std::collections::HashMap;

fn from(start: u64) -> Settings {
    Settings::new(start).unwrap()
}

fn batch(settings: Settings, level: Level, seed: u64, games: u64) -> Lengths {
    Simulation::new(Darts::new(settings, level)).seed(seed).trials(games).run().unwrap().tally().clone()
}

fn mean_and_sd(chances: &[f64]) -> (f64, f64) {
    let moment =
        |centre: f64, power| (0..).zip(chances).map(|(n, p)| p * (f64::from(n) - centre).powi(power)).sum::<f64>();
    (moment(0.0, 1), moment(moment(0.0, 1), 2).sqrt())
}

#[test]
fn every_three_darts_come_from_exactly_seven_fair_draws() {
    let mut ways = HashMap::new();
    (0..=u16::MAX).filter(|&bits| is_fair(bits)).for_each(|bits| *ways.entry(three_darts(bits)).or_insert(0) += 1);
    assert_eq!(ways.len(), 21 * 21 * 21);
    assert!(ways.iter().all(|(darts, &ways)| ways == 7 && darts.iter().all(|&dart| dart <= 20)));
}

#[test]
fn every_level_matches_the_games_as_replayed() {
    let edges = [1, 31, 33, 4_095, 4_096, 4_097, 12_288].map(|count| (301, count));
    let starts = [1, 20, 21, 59, 60, 61, 120, 121, 2_000].map(|start| (start, 4_096));
    for (start, count) in edges.into_iter().chain(starts) {
        let lengths: Vec<u32> = games(from(start), 9, 1..count + 1).map(|darts| darts.len() as u32).collect();
        let mut expected = Histogram::default();
        lengths.iter().for_each(|&throws| expected.record(throws));
        let first_with = |throws: Option<u32>| {
            lengths.iter().position(|&length| Some(length) == throws).map(|index| index as u64 + 1)
        };
        for level in Level::available() {
            let found = batch(from(start), level, 9, count);
            assert_eq!(found.throws, expected, "{count} games from {start} on {level:?}");
            assert_eq!(found.shortest.unwrap().game(from(start), 9), first_with(expected.min()));
            assert_eq!(found.longest.unwrap().game(from(start), 9), first_with(expected.max()));
        }
    }
}

#[test]
fn rooms_deep_in_a_chunk_match_too() {
    let before = CHUNK_SIZES.start(1_000);
    let simulation = Simulation::new(Darts::new(from(301), Level::best())).seed(4);
    let mut expected = Histogram::default();
    games(from(301), 4, before + 1..before + 13_001).for_each(|darts| expected.record(darts.len() as u32));
    assert_eq!(simulation.replay_chunk(before + 13_000).unwrap().throws, expected);
}

#[test]
fn a_replayed_game_is_the_same_alone_and_ends_at_zero() {
    let all: Vec<_> = games(from(301), 2, 1..5_000).collect();
    for number in [1, 4_096, 4_097, 4_999] {
        let darts = games(from(301), 2, number..number + 1).next().unwrap();
        assert_eq!(darts, all[number as usize - 1]);
        let mut score = 301;
        darts.into_iter().for_each(|dart| {
            assert!(score > 0);
            take_turn(&mut score, dart);
        });
        assert_eq!(score, 0);
    }
}

#[test]
fn the_exact_distribution_from_301_has_its_known_values() {
    let chances = exact_distribution(from(301));
    let (mean, sd) = mean_and_sd(&chances);
    assert!((mean - 49.733_333_333_333).abs() < 1e-10 && (sd - 20.749_350_726_120).abs() < 1e-10);
    assert!((chances[32] - 0.032_789_637_090_249).abs() < 1e-14);
    assert_eq!(chances.iter().position(|&chance| chance > 0.0), Some(16));
}

#[test]
fn from_twenty_or_less_the_length_is_geometric() {
    for start in [1, 7, 20] {
        for (throws, chance) in (0..).zip(exact_distribution(from(start))).skip(1) {
            assert!((chance * 21.0 / (20.0_f64 / 21.0).powi(throws - 1) - 1.0).abs() < 1e-11);
        }
    }
}

#[test]
fn simulated_means_agree_with_the_chain_up_to_the_highest_start() {
    for (start, count) in [(21, 1_000_000), (301, 2_000_000), (50_000, 8_192)] {
        let chances = exact_distribution(from(start));
        assert!((chances.iter().sum::<f64>() - 1.0).abs() < 1e-11);
        let ((mean, sd), found) = (mean_and_sd(&chances), batch(from(start), Level::best(), 1, count).throws);
        assert!((found.mean().unwrap() - mean).abs() < 4.0 * sd / (count as f64).sqrt());
        assert!((found.std_dev().unwrap() / sd - 1.0).abs() < 6.0 / (count as f64).sqrt());
    }
}
