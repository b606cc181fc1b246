//! Writes interleaved raw streams to stdout until it is closed. dieharder.sh reads them.

use montecarlo::internal::raw;
use rand::Rng;
use std::io::{self, Write};

/// Streams side by side, and words from each before moving on to the next neighbours.
/// Short stretches keep the starts of streams, where weak seeding would show, in the mix.
const WIDTH: u64 = 64;
const DEPTH: usize = 64;

fn main() -> Result<(), &'static str> {
    let stream: fn(u64) -> _ = match std::env::args().nth(1).as_deref() {
        Some("lanes") => |index| raw::stream(1, index / WIDTH, index % WIDTH),
        Some("chunks") => |index| raw::stream(1, index, 0),
        Some("seeds") => |index| raw::stream(index, 0, 0),
        _ => return Err("name what to interleave: lanes, chunks or seeds"),
    };
    let mut bytes = Vec::new();
    for first in (0..).step_by(WIDTH as usize) {
        let mut streams: Vec<_> = (first..first + WIDTH).map(stream).collect();
        bytes.clear();
        for _ in 0..DEPTH {
            streams.iter_mut().for_each(|stream| bytes.extend(stream.next_u64().to_le_bytes()));
        }
        if io::stdout().write_all(&bytes).is_err() {
            break;
        }
    }
    Ok(())
}
