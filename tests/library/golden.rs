//! Seeded results are a promise. If one of these fails, mend the code, never the numbers.

use montecarlo::internal::raw;
use montecarlo::{Simulation, Stream};
use rand::Rng;

#[test]
fn the_raw_streams_are_frozen() {
    let first = |seed, chunk, lane| raw::stream(seed, chunk, lane).next_u64();
    assert_eq!(
        [first(0, 0, 0), first(1, 2, 3), first(u64::MAX, 1 << 40, 511)],
        [0xdda680bfe4f2c69c, 0xe932c02497c3f811, 0x06fff6ce59ce0e83]
    );
    let (mut stream, mut bytes) = (raw::stream(7, 0, 0), [0; 11]);
    let half = stream.next_u32();
    stream.fill_bytes(&mut bytes);
    assert_eq!(
        (half, bytes, stream.next_u64()),
        (0x0b3e5389, [183, 38, 238, 49, 0, 179, 37, 145, 200, 128, 115], 0xae1806eba8c14581)
    );
}

#[test]
fn a_closures_trials_keep_their_streams() {
    let simulation = Simulation::from_fn(Stream::next_u64).seed(7);
    let words = [1, 514, 1_000_000, 1_000_000_000_000].map(|trial| simulation.replay(trial).unwrap());
    assert_eq!(words, [0x0b3e53898291dc3d, 0xebf1d5bf9bfa14fc, 0xc647c2497abcfe53, 0x46d5a8d0e9859297]);
}
