//! Saved runs whose checksum is right, but whose tally the game could not have given.

use crate::support::TestDir;
use montecarlo::internal::{Level, darts, skeeball};
use montecarlo::{Chunk, ChunkSizes, Model, RunFile, Simulation};
use serde::Serialize;

/// A game whose tally is edited after each chunk.
struct Edited<M: Model> {
    game: M,
    edit: fn(&mut M::Tally),
}

impl<M: Model> Model for Edited<M> {
    type Tally = M::Tally;

    fn empty_tally(&self) -> M::Tally {
        self.game.empty_tally()
    }

    fn run_chunk(&self, chunk: &Chunk<'_>, tally: &mut M::Tally) {
        self.game.run_chunk(chunk, tally);
        (self.edit)(tally);
    }

    fn chunk_sizes(&self) -> ChunkSizes {
        self.game.chunk_sizes()
    }
}

/// Checks that the game's own run opens, and that it is refused after any one of the edits.
fn check<M: Model<Tally: Serialize> + Clone>(
    name: &str,
    settings: &impl Serialize,
    game: M,
    edits: &[fn(&mut M::Tally)],
) {
    let dir = TestDir::new();
    let save = |edit| {
        let run = Simulation::new(Edited { game: game.clone(), edit }).seed(1).trials(100).run().unwrap();
        RunFile::new(dir.path("run.json"), name, 1).settings(settings).overwrite(true).save(&run).unwrap();
    };
    save(|_| ());
    assert_eq!(dir.json("report run.json"), dir.json(&format!("{name} -n 100 --seed 1")));
    for &edit in edits {
        save(edit);
        for command in ["report run.json", "resume run.json -n 200"] {
            dir.refuses(command, 1, &["run.json", "do not add up"]);
        }
    }
}

#[test]
fn skeeball_needs_a_count_for_each_row_and_a_row_for_each_throw() {
    let settings = skeeball::Settings::default();
    let game = skeeball::Skeeball::new(settings.clone(), Level::best()).unwrap();
    fn rows(scores: &mut skeeball::Scores) -> &mut Vec<u64> {
        let skeeball::Scores::Random(rows) = scores else { panic!("the throws are random") };
        rows
    }
    let edits: [fn(&mut skeeball::Scores); 4] = [
        |scores| rows(scores)[0] += 1,
        |scores| rows(scores)[0] -= 1,
        |scores| rows(scores).push(0),
        |scores| *scores = skeeball::Scores::Sobol(vec![[1; 32]; 5]),
    ];
    check("skeeball", &settings, game, &edits);
}

#[test]
fn darts_needs_a_length_for_each_game_and_extremes_among_them() {
    let settings = darts::Settings::default();
    let edits: [fn(&mut darts::Lengths); 5] = [
        |lengths| lengths.throws.add(lengths.throws.min().unwrap(), 1),
        |lengths| lengths.shortest = None,
        |lengths| lengths.longest.as_mut().unwrap().throws += 1,
        |lengths| lengths.shortest.as_mut().unwrap().from_game = 0,
        |lengths| lengths.longest.as_mut().unwrap().from_game = 101,
    ];
    check("darts", &settings, darts::Darts::new(settings, Level::best()), &edits);
}
