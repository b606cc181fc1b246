use montecarlo::internal::raw;
use montecarlo::{Simulation, Stream};
use rand::{Rng, RngExt, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};
use std::collections::HashSet;

/// This defines a fork's words, which are frozen as the streams' are.
#[test]
fn a_fork_starts_from_four_words_through_splitmix64() {
    let (mut stream, mut copy) = (raw::stream(7, 0, 0), raw::stream(7, 0, 0));
    let state = [0, 1, 2, 3].map(|index| {
        let mut mixer = SplitMix64::seed_from_u64(copy.next_u64());
        std::iter::repeat_with(|| mixer.next_u64()).nth(index).unwrap().to_le_bytes()
    });
    let (mut fork, mut expected) = (stream.fork(), Xoshiro256PlusPlus::from_seed(bytemuck::cast(state)));
    assert!((0..9).all(|_| fork.next_u64() == expected.next_u64() && stream.next_u64() == copy.next_u64()));
}

#[test]
fn forks_share_no_words_with_each_other_or_their_stream() {
    let (mut stream, mut seen) = (raw::stream(1, 0, 0), HashSet::new());
    for _ in 0..2_000 {
        let mut fork = stream.fork();
        for mut source in [fork.fork(), fork] {
            assert!((0..16).all(|_| seen.insert(source.next_u64())));
        }
        assert!(seen.insert(stream.next_u64()));
    }
}

/// With `rng.clone()` for the longer sum, neighbouring trials would share most of their numbers.
#[test]
fn a_paired_difference_has_an_honest_interval() {
    let sum = |count, rng: &mut Stream| (0..count).map(|_| rng.random::<f64>()).sum::<f64>();
    let covers = |&seed: &u64| {
        let paired = Simulation::from_fn(|rng| {
            let luck = rng.fork();
            sum(12, &mut luck.clone()) - sum(1, &mut luck.clone())
        });
        let run = paired.seed(seed).trials(8_192).threads(1).run().unwrap();
        run.tally().estimate(run.confidence()).unwrap().covers(5.5)
    };
    assert!((368..=392).contains(&(0..400).filter(covers).count()));
}

#[test]
fn two_closures_are_compared_on_the_same_luck() {
    let below = |limit| move |rng: &mut Stream| rng.random::<f64>() < limit;
    let compare = |seed| Simulation::compare(below(0.5), below(0.52)).seed(seed);
    let run = compare(1).precision(0.002).threads(3).run().unwrap();
    let (tally, confidence) = (run.tally(), run.confidence());
    assert_eq!(tally, compare(1).trials(run.trials()).threads(1).run().unwrap().tally());
    assert_eq!(tally.difference().min(), Some(0.0));
    let [first, second] = [tally.first(), tally.second()].map(|mean| mean.estimate(confidence).unwrap());
    assert!(first.covers(0.5) && second.covers(0.52) && first.half_width().unwrap() > 0.006);

    let covers = |&seed: &u64| {
        let run = compare(seed).trials(4_096).threads(1).run().unwrap();
        run.tally().difference().estimate(confidence).unwrap().covers(0.02)
    };
    assert!((368..=392).contains(&(0..400).filter(covers).count()));
}
