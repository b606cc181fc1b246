use super::*;
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_distr::{Cauchy, Distribution, StandardNormal};
use rand_xoshiro::Xoshiro256PlusPlus as Generator;

type Draw = fn(&mut Generator) -> f64;

fn normal(rng: &mut Generator) -> f64 {
    StandardNormal.sample(rng)
}

const SHAPES: [(&str, Draw); 14] = [
    ("normal", normal),
    ("far from zero", |rng| 1e9 + normal(rng)),
    ("near zero", |rng| 4.0 + normal(rng)),
    ("lognormal", |rng| (3.0 * normal(rng)).exp()),
    ("Cauchy", |rng| Cauchy::new(0.0, 1.0).unwrap().sample(rng)),
    ("floored", |rng| normal(rng).max(0.0)),
    ("capped", |rng| normal(rng).min(0.3)),
    ("often unchanged", |rng| if rng.random_bool(0.3) { 99.95 } else { 100.0 + normal(rng) }),
    ("seldom unchanged", |rng| if rng.random_bool(0.005) { 0.013 } else { normal(rng) }),
    ("rare crashes", |rng| if rng.random_bool(0.01) { 100.0 * rng.random::<f64>() } else { 100.0 + normal(rng) }),
    ("two peaks", |rng| normal(rng) + if rng.random() { 1e6 } else { 0.0 }),
    ("few whole numbers", |rng| (10.0 * normal(rng)).round()),
    ("many whole numbers", |rng| (700.0 * normal(rng)).round()),
    ("any size", |rng| (200.0 * (rng.random::<f64>() - 0.5)).exp()),
];

fn drawn(draw: Draw, count: usize, seed: u64) -> Vec<f64> {
    let rng = &mut Generator::seed_from_u64(seed);
    (0..count).map(|_| draw(rng)).collect()
}

fn sketch_of(values: &[f64], first_block: u64) -> Sketch {
    let mut sketch = Sketch::default();
    for (block, values) in (first_block..).zip(values.chunks(BLOCK_TRIALS)) {
        match values.len() {
            BLOCK_TRIALS => sketch.record_block(block, values, Level::best()),
            _ => sketch.record_part(block, values),
        }
    }
    sketch
}

/// The most by which any of 999 quantiles is out in rank.
fn worst_error(mut values: Vec<f64>) -> f64 {
    let sketch = sketch_of(&values, 0);
    values.sort_by(f64::total_cmp);
    let (count, ranked) = (values.len() as f64, sketch.ranked((values[0], values[values.len() - 1]), &[]));
    assert_eq!([sketch.count(), ranked.count()], [count as u64; 2]);
    assert_eq!([ranked.value_at(0.0), ranked.value_at(1.0)], [values[0], values[values.len() - 1]]);
    let error = |share: f64| {
        let value = ranked.value_at(share);
        let below = values.partition_point(|&own| own < value) as f64 / count;
        let at_most = values.partition_point(|&own| own <= value) as f64 / count;
        (below - share).max(share - at_most)
    };
    (1..1_000).map(|step| error(f64::from(step) / 1e3)).fold(0.0, f64::max)
}

#[test]
fn quantiles_are_good_to_a_thousandth_in_rank() {
    for (name, draw) in SHAPES {
        let errors = [1_000, 2_500, 5_000, 20_000, 70_000, 300_000].map(|count| worst_error(drawn(draw, count, 1)));
        println!("{name}: {errors:.5?}");
        // Among a few thousand numbers, a handful of equal ones is already more than a thousandth.
        let most = [0.0, 2e-3, 2e-3, 1e-3, 1e-3, 1e-3];
        assert!(errors.iter().zip(most).all(|(&error, most)| error <= most), "{name}: {errors:?}");
    }
}

#[test]
fn few_different_values_stay_exact() {
    let values = drawn(|rng| (20.0 * normal(rng)).round() / 100.0, 100_000, 1);
    let ranked = sketch_of(&values, 0).ranked((f64::MIN, f64::MAX), &[]);
    assert!(ranked.spans().iter().all(|span| span.low == span.high));
}

#[test]
fn counts_carry_past_two_bytes() {
    let mut sketch = sketch_of(&drawn(normal, 2_048, 1), 1_000);
    let median = sketch.ranked((-9.0, 9.0), &[]).value_at(0.6);
    (0..20).for_each(|_| sketch.merge(&sketch.clone()));
    assert_eq!(sketch.count(), 2_048 << 20);
    assert!((sketch.ranked((-9.0, 9.0), &[]).value_at(0.6) - median).abs() < 0.01);
}

proptest! {
    #![proptest_config(crate::seeded_cases(100))]

    #[test]
    fn any_split_and_a_save_give_the_same_sketch(
        shape in 0..SHAPES.len(),
        first_block in prop::sample::select(vec![0, 10, 250]),
        (blocks, cut) in (2..12_usize).prop_flat_map(|blocks| (Just(blocks), 1..blocks)),
        seed: u64,
    ) {
        let values = drawn(SHAPES[shape].1, blocks * BLOCK_TRIALS + 100, seed);
        let (earlier, later) = values.split_at(cut * BLOCK_TRIALS);
        let saved = |sketch: Sketch| serde_json::from_str::<Sketch>(&serde_json::to_string(&sketch).unwrap()).unwrap();
        let mut merged = saved(sketch_of(earlier, first_block));
        merged.merge(&saved(sketch_of(later, first_block + cut as u64)));
        prop_assert!(merged == sketch_of(&values, first_block));
    }

    #[test]
    fn any_finite_numbers_are_all_counted(values in prop::collection::vec(prop::num::f64::ANY, 1_024..2_500)) {
        let values: Vec<f64> = values.into_iter().map(|value| if value.is_finite() { value } else { f64::MAX }).collect();
        let ranked = sketch_of(&values, 255).ranked(crate::stats::extent::extent(&values), &[]);
        prop_assert_eq!(ranked.count(), values.len() as u64);
        prop_assert!(ranked.spans().is_sorted_by(|a, b| a.high <= b.low) && ranked.value_at(0.5).is_finite());
    }
}
