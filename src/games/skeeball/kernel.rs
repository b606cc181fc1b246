//! The vector kernel, which draws digits on demand.
//!
//! Nearly all balls land clear of every rim, so the 16 leading bits of their two random numbers
//! settle them. Only those that the screen leaves undecided get the rest, and the precise test.

use super::block::{Block, Pairs};
use super::queue::{Queue, Trailing};
use super::scatter::Scatter;
use super::screen::Screen;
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
        let Self { game: game @ Skeeball { settings, .. }, chunk } = self;
        let mut stream = WideStream::new(simd, chunk.address(), 0);
        let mut hits = vec![0; settings.board.hoops.len()];
        let mut queue = Queue::new(settings, Trailing::Hashed(trailing_key(chunk.address())));
        let mut screener = Screener::new(game);
        let mut leading = Pairs::zeroed();
        for start in (0..chunk.trials()).step_by(BLOCK) {
            if start % ASK_EVERY == 0 && chunk.should_stop() {
                break;
            }
            for [first, second] in &mut leading {
                simd.store(stream.next(), first);
                simd.store(stream.next(), second);
            }
            screener.screen(simd, &leading, chunk.trials() - start, &mut hits).drain_undecided(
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

/// Takes blocks of throws through the screen, aimed or not.
pub(super) struct Screener<'a> {
    screen: &'a Screen,
    block: Block,
    /// With an aim, the way from leading bits to cells, and room for the cells.
    aimed: Option<(Scatter, Box<Pairs>)>,
}

impl<'a> Screener<'a> {
    #[inline(always)]
    pub fn new(game: &'a Skeeball) -> Self {
        let aimed = game.scatter.map(|scatter| (scatter, Box::new(Pairs::zeroed())));
        Self { screen: &game.screen, block: Block::zeroed(), aimed }
    }

    /// Adds the sure hits of the next block, when `left` throws are still to come. The caller drains the undecided ones.
    #[inline(always)]
    pub fn screen<S: Simd>(&mut self, simd: S, leading: &Pairs, left: u64, hits: &mut [u64]) -> &mut Block {
        let block = &mut self.block;
        if left < BLOCK as u64 {
            block.leave_undecided(left as usize);
            return block;
        }
        let cells = if let Some((scatter, cells)) = &mut self.aimed {
            for (vector, (leading, cells)) in leading.iter().zip(cells.iter_mut()).enumerate() {
                block.put_in_play(simd, vector, &scatter.locate(leading, cells));
            }
            &**cells
        } else {
            // Without an aim, the leading bits are the cell.
            block.put_all_in_play();
            leading
        };
        block.screen(simd, self.screen, cells, hits);
        block
    }
}
