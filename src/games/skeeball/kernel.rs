//! The vector kernel, which draws digits on demand.
//!
//! Nearly all balls land clear of every rim, so the 16 leading bits of their two random numbers
//! settle them. Only those that the screen leaves undecided get the rest, and the precise test.

use super::block::{Block, Pairs};
use super::queue::Queue;
use super::throws::trailing_key;
use super::{BLOCK, Skeeball};
use crate::Chunk;
use crate::random::WideStream;
use crate::simd::{Kernel, LANES, Simd};
use bytemuck::Zeroable;

/// With a time limit, asking whether to stop reads the clock, which is too slow for every block.
const ASK_EVERY: u64 = 8 * BLOCK as u64;

/// Gives the hits of each hoop.
pub(super) struct Throws<'a> {
    pub game: &'a Skeeball,
    pub chunk: &'a Chunk<'a>,
}

impl Kernel for Throws<'_> {
    type Output = Vec<u64>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Vec<u64> {
        let Self { game: Skeeball { settings, screen, scatter, .. }, chunk } = self;
        let mut stream = WideStream::new(simd, chunk.address(), 0);
        let mut hits = vec![0; settings.board.hoops.len()];
        let mut queue = Queue::new(settings, trailing_key(chunk.address()));
        let (mut block, mut leading) = (Block::zeroed(), Pairs::zeroed());
        let mut aimed = scatter.map(|scatter| (scatter, Box::new(Pairs::zeroed())));
        for start in (0..chunk.trials()).step_by(BLOCK) {
            if start % ASK_EVERY == 0 && chunk.should_stop() {
                break;
            }
            for [first, second] in &mut leading {
                simd.store(stream.next(), first);
                simd.store(stream.next(), second);
            }
            if chunk.trials() - start < BLOCK as u64 {
                block.leave_undecided((chunk.trials() - start) as usize);
            } else {
                let cells = if let Some((scatter, cells)) = &mut aimed {
                    for (vector, (leading, cells)) in leading.iter().zip(cells.iter_mut()).enumerate() {
                        block.put_in_play(simd, vector, &scatter.locate(leading, cells));
                    }
                    &**cells
                } else {
                    // Without an aim, the leading bits are the cell.
                    block.put_all_in_play();
                    &leading
                };
                block.screen(simd, screen, cells, &mut hits);
            }
            block.drain_undecided(
                #[inline(always)]
                |throw| {
                    let [first, second] = &leading[throw / LANES];
                    queue.push([first.0[throw % LANES], second.0[throw % LANES]], start + throw as u64, &mut hits);
                },
            );
        }
        queue.flush(&mut hits);
        hits
    }
}
