//! The vector kernel for aimed throws.

use super::landings::{BATCH, Landings, OUT_OF_PLAY};
use super::throws::aimed_place;
use super::{Aim, Board, blocks};
use crate::Chunk;
use crate::random::{WideStream, normal};
use crate::simd::{Kernel, Simd, WORDS};

/// Gives the hits of each hoop.
pub(super) struct AimedThrows<'a> {
    pub board: &'a Board,
    pub aim: Aim,
    pub chunk: &'a Chunk<'a>,
}

impl Kernel for AimedThrows<'_> {
    type Output = Vec<u64>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Vec<u64> {
        let Self { board, aim, chunk } = self;
        let mut stream = WideStream::new(simd, chunk.address(), 0);
        let mut hits = vec![0; board.hoops.len()];
        let mut landings = Landings::new();
        let [mut for_distances, mut for_directions] = [[[0_u64; WORDS]; BATCH / WORDS]; 2];
        let mut distances = [0.0; BATCH];
        for (_, length) in blocks(chunk) {
            for start in (0..length).step_by(BATCH) {
                for (distance, direction) in for_distances.iter_mut().zip(&mut for_directions) {
                    simd.store(stream.next(), distance);
                    simd.store(stream.next(), direction);
                }
                for (distance, &word) in distances.iter_mut().zip(for_distances.as_flattened()) {
                    *distance = normal::distance(word);
                }
                landings.place(
                    #[inline(always)]
                    |index| {
                        let (x, y) =
                            aimed_place(aim, distances[index], normal::direction(for_directions.as_flattened()[index]));
                        (if board.holds(x, y) { x } else { OUT_OF_PLAY }, y)
                    },
                );
                landings.count(length - start, &board.hoops, &mut hits);
            }
        }
        hits
    }
}
