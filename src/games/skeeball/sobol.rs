//! The kernel for Sobol throws. It takes one replicate at a time through the screen, a block of its points at once.

use super::block::{Pairs, VECTORS};
use super::kernel::Screener;
use super::queue::{Queue, Trailing};
use super::throws::split_words;
use super::{BLOCK, Skeeball};
use crate::Chunk;
use crate::random::{REPLICATES, Sobol, trials_by_replicate};
use crate::simd::{Kernel, LANES, Simd};
use bytemuck::Zeroable;

/// The points of one seed. A throw's two words are its block's start, XOR the offset of its vector, XOR that of its lane.
pub(super) struct Points {
    sobol: Sobol,
    replicates: Vec<Offsets>,
}

struct Offsets {
    of_lane: [[u64; 2]; LANES],
    of_vector: [[u64; 2]; VECTORS],
}

impl Points {
    pub fn new(seed: u64) -> Self {
        let sobol = Sobol::new(seed);
        let rows = |point: usize| [0, 1].map(|axis| sobol.dimension(axis).offset(point as u64));
        let lanes: Vec<_> = (0..LANES).map(rows).collect();
        let vectors: Vec<_> = (0..BLOCK).step_by(LANES).map(rows).collect();
        let offsets = |replicate: usize| Offsets {
            of_lane: std::array::from_fn(|lane| lanes[lane].each_ref().map(|row| row[replicate])),
            of_vector: std::array::from_fn(|vector| vectors[vector].each_ref().map(|row| row[replicate])),
        };
        Self { replicates: (0..REPLICATES).map(offsets).collect(), sobol }
    }
}

/// Gives the throws and each hoop's hits, for each replicate. The chunk starts at a whole block of each.
pub(super) struct SobolThrows<'a> {
    pub game: &'a Skeeball,
    pub points: &'a Points,
    pub chunk: &'a Chunk<'a>,
}

impl Kernel for SobolThrows<'_> {
    type Output = Vec<(u64, Vec<u64>)>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let Self { game, points, chunk } = self;
        let mut screener = Screener::new(game);
        let mut leading = Pairs::zeroed();
        let mut queue = Queue::new(&game.settings, Trailing::Given);
        let mut results = Vec::with_capacity(REPLICATES);
        for ((replicate, offsets), throws) in (0..).zip(&points.replicates).zip(trials_by_replicate(0..chunk.trials()))
        {
            if chunk.should_stop() {
                break;
            }
            let mut hits = vec![0; game.settings.board.hoops.len()];
            let lanes = [0, 1].map(|axis| offsets.of_lane.map(|words| (words[axis] >> 48) as u16));
            for done in (0..throws).step_by(BLOCK) {
                let trial = chunk.first_trial() - 1 + done * REPLICATES as u64 + replicate;
                let start = [0, 1].map(|axis| points.sobol.dimension(axis).word(trial));
                for (pair, &offset) in leading.iter_mut().zip(&offsets.of_vector) {
                    let (first, _) = split_words(xor(start, offset));
                    for axis in 0..2 {
                        simd.store(simd.xor(simd.load(&lanes[axis]), simd.splat(first[axis])), &mut pair[axis]);
                    }
                }
                screener.screen(simd, &leading, throws - done, &mut hits).drain_undecided(
                    #[inline(always)]
                    |throw| {
                        let offset = xor(offsets.of_vector[throw / LANES], offsets.of_lane[throw % LANES]);
                        let (leading, trailing) = split_words(xor(start, offset));
                        queue.push(leading, trailing, &mut hits);
                    },
                );
            }
            queue.flush(&mut hits);
            results.push((throws, hits));
        }
        results
    }
}

#[inline(always)]
fn xor(a: [u64; 2], b: [u64; 2]) -> [u64; 2] {
    [a[0] ^ b[0], a[1] ^ b[1]]
}
