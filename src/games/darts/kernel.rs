//! The vector kernel: a seat to each 16-bit lane.
//!
//! All games in a room have thrown equally often, so no lane needs a counter or a game number.
//! The histogram is the drop, after each dart, in the number of scores that are not zero.

use super::room::{DARTS_IN_ROUND, FAIR_FROM, ROOM, TRIPLES, should_close_ranks};
use super::rules::{BEST_DART, VALUES};
use crate::random::{Address, WideStream};
use crate::simd::{Kernel, LANES, Line, Simd, WORDS};
use bytemuck::{Zeroable, cast_slice_mut};

const VECTORS: usize = ROOM / LANES;

/// Each has a spare vector, for writes that run past the last item kept.
#[derive(Zeroable)]
pub(super) struct Buffers {
    scores: [Line; VECTORS + 1],
    bits: [Line; VECTORS + 2],
}

impl Buffers {
    pub fn new() -> Self {
        Self::zeroed()
    }
}

/// Plays a room, and pushes to `finished` how many games ended after 0 throws, after 1, and so on.
pub(super) struct FullRoom<'a> {
    pub address: Address,
    pub room: u64,
    pub start: u16,
    pub buffers: &'a mut Buffers,
    pub finished: &'a mut Vec<u32>,
}

impl Kernel for FullRoom<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { buffers: Buffers { scores, bits }, finished, .. } = self;
        let mut stream = WideStream::new(simd, self.address, self.room);
        scores.fill(Line([self.start; LANES]));
        finished.push(0);
        let mut seats = ROOM;
        let mut playing = ROOM;
        let mut spare_words = 0;
        // No score is below this.
        let mut floor = self.start;
        while playing > 0 {
            let vectors = seats.div_ceil(LANES);
            spare_words = draw_fair_words(simd, &mut stream, cast_slice_mut(bits), spare_words, vectors * WORDS);
            let row = &mut scores[..vectors];
            let dealt = &bits[..vectors];
            floor = floor.saturating_sub(DARTS_IN_ROUND as u16 * BEST_DART);
            let still_playing = if floor > 0 {
                throw_far_from_the_end(simd, row, dealt);
                [playing; DARTS_IN_ROUND]
            } else {
                throw(simd, row, dealt)
            };
            for left in still_playing {
                finished.push((playing - left) as u32);
                playing = left;
            }
            bits[0] = bits[vectors];
            if should_close_ranks(seats, playing) {
                close_ranks(simd, scores, vectors);
                seats = playing;
            }
        }
    }
}

/// Tops `words` up from `held` fair words to at least `wanted`, and gives the surplus.
#[inline(always)]
fn draw_fair_words<S: Simd>(
    simd: S,
    stream: &mut WideStream<S>,
    words: &mut [u64],
    mut held: usize,
    wanted: usize,
) -> usize {
    while held < wanted {
        let Some(out) = words[held..].first_chunk_mut() else { break };
        let drawn = stream.next();
        held += simd.keep_words(drawn, simd.mul_low(drawn, simd.splat(TRIPLES)), FAIR_FROM, out);
    }
    held - wanted
}

#[inline(always)]
fn three_darts<S: Simd>(simd: S, bits: &Line) -> [S::Vector; DARTS_IN_ROUND] {
    let bits = simd.load(bits);
    let values = simd.splat(VALUES);
    [
        simd.mul_high(bits, values),
        simd.mul_high(simd.mul_low(bits, values), values),
        simd.mul_high(simd.mul_low(bits, simd.splat(VALUES * VALUES)), values),
    ]
}

/// A round in which every dart counts and no game can end.
#[inline(always)]
fn throw_far_from_the_end<S: Simd>(simd: S, scores: &mut [Line], bits: &[Line]) {
    for (scores, bits) in scores.iter_mut().zip(bits) {
        let [a, b, c] = three_darts(simd, bits);
        simd.store(simd.sub(simd.load(scores), simd.add(simd.add(a, b), c)), scores);
    }
}

/// A round. Gives the number of games still going after each dart.
#[inline(always)]
fn throw<S: Simd>(simd: S, scores: &mut [Line], bits: &[Line]) -> [usize; DARTS_IN_ROUND] {
    let mut playing = [simd.splat(0); DARTS_IN_ROUND];
    // If the compiler sees the 1, it turns the minimum with it into two instructions.
    let one = simd.splat(std::hint::black_box(1));
    for (scores, bits) in scores.iter_mut().zip(bits) {
        let mut score = simd.load(scores);
        for (dart, playing) in three_darts(simd, bits).into_iter().zip(&mut playing) {
            // A dart that is too high wraps round to a huge score, which the minimum discards.
            score = simd.min(score, simd.sub(score, dart));
            *playing = simd.add(*playing, simd.min(score, one));
        }
        simd.store(score, scores);
    }
    let mut totals = [0; DARTS_IN_ROUND];
    for (total, playing) in totals.iter_mut().zip(playing) {
        *total = bytemuck::cast::<_, [u16; LANES]>(playing).into_iter().sum::<u16>().into();
    }
    totals
}

#[inline(always)]
fn close_ranks<S: Simd>(simd: S, scores: &mut [Line], vectors: usize) {
    let mut kept = 0;
    for index in 0..vectors {
        let vector = simd.load(&scores[index]);
        let Some(out) = cast_slice_mut::<_, u16>(scores)[kept..].first_chunk_mut() else { break };
        kept += simd.keep_nonzero(vector, out);
    }
    // An empty seat looks like a finished game.
    cast_slice_mut::<_, u16>(scores)[kept..kept + LANES].fill(0);
}
