use super::exact::as_distribution;
use super::screen::Screen;
use super::throws::{anywhere, uniforms};
use super::*;
use crate::Simulation;
use proptest::prelude::*;
use std::f64::consts::PI;

fn board(width: f64, height: f64, hoops: &[(f64, f64, f64)]) -> Board {
    let hoops = (1..).zip(hoops).map(|(points, &(x, y, radius))| Hoop { points, x, y, radius }).collect();
    Board { width, height, hoops }
}

fn exact(board: &Board, aim: Option<(f64, f64, f64)>) -> Vec<f64> {
    exact_probabilities(&Settings {
        board: board.clone(),
        aim: aim.map(|(x, y, spread)| Aim { x, y, spread }),
        ..Settings::default()
    })
    .unwrap()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance), "{found:?} is not {expected:?}");
}

fn kernel_counts(settings: &Settings, level: Level, seed: u64, trials: u64) -> Vec<u64> {
    let model = Skeeball::new(settings.clone(), level).unwrap();
    Simulation::new(model).seed(seed).trials(trials).threads(1).run().unwrap().tally().rows()
}

fn reference_counts(settings: &Settings, seed: u64, trials: u64) -> Vec<u64> {
    let rows = settings.board.row_points();
    let mut counts = vec![0; rows.len()];
    throws(settings, seed, 0)
        .take(trials as usize)
        .for_each(|throw| counts[rows.binary_search(&throw.points).unwrap()] += 1);
    counts
}

/// Any shape and size. Round numbers make hoops touch, coincide and share a column.
fn boards() -> impl Strategy<Value = Board> {
    let place = || prop_oneof![-0.3..1.3, (-1..12).prop_map(|tenths| f64::from(tenths) / 10.0), Just(0.5)];
    let radius = prop_oneof![4 => 0.01..0.6, 4 => (1..8).prop_map(|tenths| f64::from(tenths) / 10.0), 1 => Just(1e-6)];
    let hoop = prop_oneof![
        20 => (place(), place(), radius),
        1 => (2.0..300.0_f64, 0.0..1.0).prop_map(|(far, reach)| (-far, 0.5, far + reach)),
    ];
    let shape = prop_oneof![Just(1.0), 0.3..3.0, Just(0.002), Just(200.0)];
    (prop_oneof![Just(1.0), 1e-3..1e4], shape, prop::collection::vec(hoop, 1..12)).prop_map(|(width, shape, hoops)| {
        let hoops: Vec<_> =
            hoops.iter().map(|&(x, y, radius)| (x * width, y * width * shape, radius * width)).collect();
        board(width, width * shape, &hoops)
    })
}

/// Zero, or a step of either sign and any size from the last digit to a thousandth.
fn nudges() -> impl Strategy<Value = f64> + Clone {
    let size = prop_oneof![4 => -15.0..-12.5, 2 => -17.0..-3.0, 1 => -323.0..-100.0];
    (size, -1..=1).prop_map(|(exponent, sign)| f64::from(sign) * 10_f64.powf(exponent))
}

/// Hoops that are nearly the same, or that nearly touch each other, and perhaps an edge, at one point.
fn nearly_degenerate_boards() -> impl Strategy<Value = Board> {
    let place = || prop_oneof![0.0..1.0, Just(0.0), Just(1.0)];
    let direction = prop_oneof![0.0..2.0 * PI, (0..4).prop_map(|quarters| f64::from(quarters) * PI / 2.0)];
    // A hoop's centre lies this far from the shared point, on either side.
    let offset = || prop_oneof![-0.6..-0.05, 0.05..0.6];
    let hoop = (prop::option::of(offset()), [nudges(), nudges(), nudges()]);
    let shared = (place(), place(), direction, offset(), any::<bool>());
    (prop_oneof![Just(1.0), 1e-3..1e4], shared, prop::collection::vec(hoop, 2..7)).prop_map(|(side, shared, hoops)| {
        let (x, y, direction, shared_offset, all_alike): (f64, f64, f64, f64, bool) = shared;
        let hoops = hoops.into_iter().map(|(offset, [dx, dy, dr])| {
            let offset = offset.filter(|_| !all_alike).unwrap_or(shared_offset);
            let (x, y) = (x + offset * direction.cos() + dx, y + offset * direction.sin() + dy);
            (x * side, y * side, (offset.abs() + dr) * side)
        });
        board(side, side, &hoops.collect::<Vec<_>>())
    })
}

fn aimed_or_not(boards: impl Strategy<Value = Board>) -> impl Strategy<Value = Settings> {
    (boards, prop::option::of((-0.2..1.2, 0.0..1.0, 0.01..1.0))).prop_map(|(board, aim)| Settings {
        aim: aim.map(|(x, y, spread)| Aim { x: x * board.width, y: y * board.height, spread: spread * board.width }),
        board,
        ..Settings::default()
    })
}

/// An independent exact answer: each column of the field in closed form, summed by the tanh-sinh
/// rule between the places where a column's makeup changes.
fn by_columns(Settings { board, aim, .. }: &Settings) -> Vec<f64> {
    let mut cuts: Vec<f64> = (0..=16).map(|step| board.width * f64::from(step) / 16.0).collect();
    for a in &board.hoops {
        for y in [0.0, a.y, board.height] {
            let half = (a.radius.powi(2) - (y - a.y).powi(2)).sqrt();
            cuts.extend([a.x - half, a.x + half]);
        }
        for b in &board.hoops {
            let distance = (b.x - a.x).hypot(b.y - a.y);
            let along = (distance.powi(2) + a.radius.powi(2) - b.radius.powi(2)) / (2.0 * distance);
            cuts.push(a.x + (along * (b.x - a.x) + (a.radius.powi(2) - along * along).sqrt() * (b.y - a.y)) / distance);
        }
    }
    cuts.retain(|cut| (0.0..=board.width).contains(cut));
    cuts.sort_by(f64::total_cmp);
    let mut rows = vec![0.0; board.hoops.len() + 1];
    for pair in cuts.windows(2) {
        // The tanh-sinh rule copes with the square roots at both ends.
        for step in -150..=150 {
            let t = f64::from(step) / 50.0;
            let half = 0.5 * (pair[1] - pair[0]);
            let x = pair[0] + half * (1.0 + (0.5 * PI * t.sinh()).tanh());
            let weight = half * 0.5 * PI * t.cosh() / (0.5 * PI * t.sinh()).cosh().powi(2) / 50.0;
            let halves = board.hoops.iter().map(|hoop| (hoop.radius.powi(2) - (x - hoop.x).powi(2)).max(0.0).sqrt());
            let chords: Vec<_> = halves.zip(&board.hoops).map(|(half, hoop)| hoop.y - half..hoop.y + half).collect();
            let mut ys: Vec<f64> =
                chords.iter().flat_map(|c| [c.start, c.end]).map(|y| y.clamp(0.0, board.height)).collect();
            ys.sort_by(f64::total_cmp);
            for ys in ys.windows(2) {
                let Some(hoop) = chords.iter().position(|chord| chord.contains(&(0.5 * (ys[0] + ys[1])))) else {
                    continue;
                };
                rows[hoop + 1] += weight
                    * match aim {
                        None => (ys[1] - ys[0]) / (board.width * board.height),
                        Some(aim) => {
                            let below = |y: f64| 0.5 * libm::erf((y - aim.y) / aim.spread / 2_f64.sqrt());
                            let density =
                                (-0.5 * ((x - aim.x) / aim.spread).powi(2)).exp() / (aim.spread * (2.0 * PI).sqrt());
                            density * (below(ys[1]) - below(ys[0]))
                        }
                    };
            }
        }
    }
    rows[0] = 1.0 - rows.iter().sum::<f64>();
    rows
}

#[test]
fn the_default_board_has_its_known_chances() {
    let hoops = [263.0, 36.0, 25.0, 16.0].map(|area| area * PI / 2880.0);
    assert_close(&exact(&Board::default(), None), &[&[0.629_117_533_951_205], &hoops[..]].concat(), 1e-14);
}

#[test]
fn a_hoop_a_millionth_of_the_width_keeps_its_digits() {
    let tiny = board(48.0, 60.0, &[(47.0, 59.0, 24e-6), (24.0, 30.0, 100.0)]);
    assert!((exact(&tiny, None)[1] / (PI * 24e-6 * 24e-6 / 2880.0) - 1.0).abs() < 1e-8);
    let within_two_sd = 1.0 - (-2.0_f64).exp();
    assert_close(&exact(&tiny, Some((47.0, 59.0, 12e-6))), &[0.0, within_two_sd, 1.0 - within_two_sd], 1e-12);
}

#[test]
fn aiming_at_a_corner_loses_three_quarters() {
    assert_close(&exact(&board(9.0, 9.0, &[(0.0, 0.0, 99.0)]), Some((0.0, 0.0, 0.01))), &[0.75, 0.25], 1e-13);
}

#[test]
fn three_hoops_a_few_roundings_apart_score_as_one() {
    let hoops = [
        (5.0, 5.000_000_000_000_1, 4.000_000_000_000_2),
        (4.999_999_999_999_7, 4.999_999_999_999_8, 4.0),
        (5.000_000_000_000_3, 4.999_999_999_999_9, 4.000_000_000_000_3),
    ];
    let board = board(10.0, 10.0, &hoops);
    let uniform = 0.16 * PI;
    let aimed = 1.0 - (-2.0_f64).exp();
    assert_close(&exact(&board, None), &[1.0 - uniform, uniform, 0.0, 0.0], 1e-12);
    assert_close(&exact(&board, Some((5.0, 5.0, 2.0))), &[1.0 - aimed, aimed, 0.0, 0.0], 1e-12);
}

#[test]
fn hoops_whose_distance_has_no_square_score_as_one() {
    for distance in [1e-170, 1e-300, 5e-324] {
        let hoops = [(0.0, 0.0, 1.0), (distance, 0.0, 1.0), (distance, distance, 1.0)];
        assert_close(&exact(&board(1.0, 1.0, &hoops), None), &[1.0 - PI / 4.0, PI / 4.0, 0.0, 0.0], 1e-14);
    }
}

#[test]
fn hoops_that_touch_from_inside_in_decimals_are_unreachable() {
    let tenths = |count: i32| f64::from(count) / 10.0;
    for (radius, shift) in (1..30).flat_map(|radius| (1..20).map(move |shift| (radius, shift))) {
        let outer = (5.1, 5.3, tenths(radius + shift));
        let board = board(10.2, 10.6, &[outer, (tenths(51 + shift), 5.3, tenths(radius))]);
        assert_eq!((unreachable_hoops(&board), exact(&board, None)[2]), (vec![1], 0.0), "{board:?}");
    }
}

#[test]
fn thin_rings_and_tiny_hoops_are_reachable() {
    let hoops = [(5.0, 5.0, 2.0), (5.0, 5.0, 2.0 + 1e-11), (1.0, 1.0, 1e-20), (9.0, 9.0, 1e-200)];
    assert_eq!(unreachable_hoops(&board(10.0, 10.0, &hoops)), [0_usize; 0]);
}

#[test]
fn chances_that_do_not_sum_to_one_are_no_answer() {
    assert_eq!(as_distribution(&[-1e-16, 1.0 + 1e-15], 0.0), Some(vec![0.0, 1.0]));
    for spoilt in [[0.803, 0.503, -0.306], [-0.5, 1.5, 0.0], [-2e-8, 0.5 + 2e-8, 0.5], [f64::NAN, 0.5, 0.5]] {
        assert_eq!(as_distribution(&spoilt, 0.0), None);
    }
}

#[test]
fn hidden_repeated_and_outlying_hoops_are_unreachable() {
    let halves = [(3.0, 5.0, 3.0), (7.0, 5.0, 3.0)];
    let hoops = [(5.0, 5.0, 1.5), (3.0, 5.0, 3.0), (12.0, 5.0, 2.0), (1.0, 5.0, 1.0), (9.0, 9.0, 1e-5)];
    assert_eq!(unreachable_hoops(&board(10.0, 10.0, &[&halves[..], &hoops].concat())), [2, 3, 4, 5]);
    assert_eq!(unreachable_hoops(&board(10.0, 10.0, &[(5.0, 5.0, 50.0), (5.0, 5.0, 60.0)])), [1]);
}

#[test]
fn every_level_matches_the_reference_at_the_edges_of_lanes_blocks_and_chunks() {
    let aimed = Settings { aim: Some(Aim { x: 24.0, y: 20.0, spread: 15.0 }), ..Settings::default() };
    let first_long_chunk = CHUNK_SIZES.start(512);
    for settings in [Settings::default(), aimed] {
        for trials in [1, 7, 8, 9, 31, 32, 33, 127, 129, 4_095, 4_096, 4_097, 8_192, first_long_chunk + 8_192 + 4_097] {
            let expected = reference_counts(&settings, 5, trials);
            for level in Level::available() {
                assert_eq!(kernel_counts(&settings, level, 5, trials), expected, "{trials} on {level:?}");
            }
        }
    }
}

#[test]
fn sobol_kernels_match_the_reference_in_each_replicate() {
    for aim in [None, Some(Aim { x: 24.0, y: 20.0, spread: 15.0 })] {
        let settings = Settings { aim, sampling: Sampling::Sobol, ..Settings::default() };
        let points = settings.board.row_points();
        for trials in [32, 4_096, 1 << 19] {
            let mut expected = vec![[0; REPLICATES]; points.len()];
            for (trial, throw) in throws(&settings, 5, 0).take(trials).enumerate() {
                expected[points.binary_search(&throw.points).unwrap()][trial % REPLICATES] += 1;
            }
            for level in Level::available() {
                let model = Skeeball::new(settings.clone(), level).unwrap();
                let run = Simulation::new(model).seed(5).trials(trials as u64).run().unwrap();
                assert_eq!(run.tally(), &Scores::Sobol(expected.clone()), "{trials} on {level:?}");
            }
        }
    }
}

#[test]
fn a_sobol_chunk_of_several_blocks_matches_the_reference() {
    let settings = Settings { sampling: Sampling::Sobol, ..Settings::default() };
    let model = Skeeball::new(settings.clone(), Level::best()).unwrap();
    let chunk = Chunk::new(5, SOBOL_CHUNK_SIZES, 600, u64::MAX);
    let mut tally = model.empty_tally();
    model.run_chunk(&chunk, &mut tally);
    let mut expected = crate::Histogram::default();
    let reference = throws(&settings, 5, chunk.first_trial() - 1).take(1 << 18);
    reference.for_each(|throw| expected.add(throw.points, 1));
    assert_eq!(tally.histogram(&settings.board.row_points()), expected);
}

#[test]
fn sobol_intervals_cover_the_exact_answer() {
    for aim in [None, Some(Aim { x: 24.0, y: 30.0, spread: 8.0 })] {
        let settings = Settings { aim, sampling: Sampling::Sobol, ..Settings::default() };
        let exact = exact_probabilities(&settings).unwrap();
        let model = Skeeball::new(settings, Level::best()).unwrap();
        let covered = (0..400).flat_map(|seed| {
            let run = Simulation::new(&model).seed(seed).trials(1 << 17).threads(1).run().unwrap();
            run.tally().chances(run.confidence()).into_iter().zip(&exact).filter(|(found, exact)| found.covers(**exact))
        });
        let covered = covered.count();
        assert!((1_860..=1_940).contains(&covered), "{covered} of 2,000");
    }
}

#[test]
fn aimed_kernels_match_the_reference_at_extreme_spreads_and_aims() {
    let board = board(48.0, 60.0, &[(24.0, 30.0, 5e-5), (24.0, 38.0, 18.0), (0.0, 0.0, 60.0)]);
    let aims = [(24.0, 30.0, 2e-5), (42.0, 38.0, 1e-3), (48.0, 20.0, 0.01), (24.0, 30.0, 150.0), (-300.0, 9.0, 300.0)];
    for (x, y, spread) in aims.into_iter().chain([(4e7, -4e7, 4e7), (4e7, 0.0, 1e-5)]) {
        let settings = Settings { board: board.clone(), aim: Some(Aim { x, y, spread }), ..Settings::default() };
        let expected = reference_counts(&settings, 8, 200_000);
        for level in Level::available() {
            assert_eq!(kernel_counts(&settings, level, 8, 200_000), expected, "{spread} on {level:?}");
        }
    }
}

#[test]
fn the_most_hoops_work_too() {
    let hoops: Vec<_> = (0..256).map(|i| (f64::from(i / 16) * 3.0, f64::from(i % 16) * 4.0, 2.2)).collect();
    let settings = Settings { board: board(48.0, 60.0, &hoops), ..Settings::default() };
    assert_eq!(kernel_counts(&settings, Level::best(), 1, 20_000), reference_counts(&settings, 1, 20_000));
    let scoring = 1.0 - exact_probabilities(&settings).unwrap()[0];
    assert!((reference_counts(&settings, 1, 20_000)[0] as f64 / 20_000.0 + scoring - 1.0).abs() < 0.01);
}

#[test]
fn a_throws_place_depends_neither_on_the_hoops_nor_on_skipping() {
    let other = Settings { board: board(48.0, 60.0, &[(1.0, 2.0, 3.0)]), ..Settings::default() };
    let places = |settings, skip| throws(settings, 3, skip).map(|throw| (throw.x, throw.y));
    assert!(places(&Settings::default(), 0).skip(5_001).take(5_000).eq(places(&other, 5_001).take(5_000)));
}

proptest! {
    #![proptest_config(crate::seeded_cases(500))]

    #[test]
    fn hoops_that_nearly_touch_or_coincide_get_the_right_chances(settings in aimed_or_not(nearly_degenerate_boards())) {
        assert_close(&exact_probabilities(&settings).unwrap(), &by_columns(&settings), 1e-11);
    }
}

proptest! {
    #![proptest_config(crate::seeded_cases(100))]

    #[test]
    fn kernel_reference_and_exact_answer_agree(settings in aimed_or_not(boards()), seed: u64) {
        const TRIALS: u64 = 20_000;
        let counts = reference_counts(&settings, seed, TRIALS);
        for level in Level::available() {
            prop_assert_eq!(&kernel_counts(&settings, level, seed, TRIALS), &counts, "{:?}", level);
        }
        let chances = exact_probabilities(&settings).unwrap();
        assert_close(&chances, &by_columns(&settings), 1e-9);
        for (count, chance) in counts.into_iter().zip(chances) {
            let expected = chance * TRIALS as f64;
            prop_assert!((count as f64 - expected).abs() <= 5.0 * (expected * (1.0 - chance)).sqrt() + 2.0);
        }
    }

    /// Walks round each rim, and holds the cells near it to their corners and nearest point.
    #[test]
    fn the_screen_decides_no_cell_wrongly(board in boards(), turn in 0.0..1.0_f64) {
        let screen = Screen::new(&board, 0.0);
        for ring in &screen.rings {
            prop_assert!((0..=crate::simd::WIDEST_BAND).contains(&(ring.surely_out - ring.surely_in)));
            let hoop = board.hoops[ring.hoop];
            for step in 0..4_000 {
                let (sin, cos) = (f64::from(step) + turn).sin_cos();
                let reach = hoop.radius + f64::from(step % 41 - 20) * board.width.max(board.height) / 131_072.0;
                let cell = |at: f64, side: f64| (at / side * 65_536.0) as u16;
                let (column, row) = (cell(hoop.x + reach * cos, board.width), cell(hoop.y + reach * sin, board.height));
                let edges = |cell: u16, side: f64| [0.0, 1.0].map(|end| (f64::from(cell) + end) / 65_536.0 * side);
                let (xs, ys) = (edges(column, board.width), edges(row, board.height));
                let (x, y) = anywhere(&board, uniforms([column ^ 0x8000, row ^ 0x8000], crate::random::keyed_word(0, step as u64)));
                prop_assert!(xs[0] <= x && x <= xs[1] && ys[0] <= y && y <= ys[1]);

                let square = |cell: u16, half: u16, centre: u16| {
                    let coordinate = ((i32::from(cell) - 32_768) * i32::from(half) + (1 << 14)) >> 15;
                    i32::from((coordinate as i16).saturating_sub(centre as i16)).pow(2) >> 16
                };
                let distance = square(column, screen.half_width, ring.x) + square(row, screen.half_height, ring.y);
                if distance < ring.surely_in.into() {
                    prop_assert!(xs.iter().all(|&x| ys.iter().all(|&y| hoop.holds(x, y))));
                } else if distance >= ring.surely_out.into() {
                    prop_assert!(!hoop.holds(hoop.x.clamp(xs[0], xs[1]), hoop.y.clamp(ys[0], ys[1])));
                }
            }
        }
    }
}
