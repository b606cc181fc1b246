//! The tallies of series and of many outputs.

use crate::model_outputs::{Unjoined, model_of, summaries};
use montecarlo::internal::Level;
use montecarlo::internal::model::{Comparison, OutputKind, Outputs, ProgramModel, Summary};
use montecarlo::{Confidence, Run, Simulation, Tally};

/// A series whose length varies, one of chances with gaps, and a group of many.
const PATHS: &str = "
x, roll = gauss(), randint(1, 4)
{'path': [x + step for step in range(roll)], 'hit': [x > 0, x > 1 if roll > 2 else None],
 'of': {name: x * roll for name in 'abcdefg'}}";

#[test]
fn a_point_has_the_estimates_of_the_same_value_returned_alone() {
    let code = "x, n = lognormvariate(0, 2), randint(1, 2)\n{'path': [n, x][:n], 'alone': x if n == 2 else None}";
    let [path, alone] = &summaries(code, 30_001)[..] else { panic!() };
    let figures = |it: &Summary| (it.count, it.estimate, it.sd, it.min, it.max);
    assert_eq!((path.kind, path.count, path.points.len()), (OutputKind::Series, 30_001, 2));
    assert_eq!(figures(&path.points[1]), figures(alone));
    for quantile in path.points[1].quantiles.as_ref().unwrap() {
        let rank = alone.shape.as_ref().unwrap().share_below(quantile.estimate.value());
        assert!((rank - quantile.percent / 100.0).abs() < 1e-3, "{quantile:?}");
    }
}

#[test]
fn joining_threads_levels_shards_and_saving_never_show() {
    let (model, trials) = (model_of(PATHS), 9_003);
    let whole = Simulation::new(Unjoined(&model)).seed(2).trials(trials).run().unwrap();
    for (threads, level) in (1..).zip(Level::available()) {
        let model = ProgramModel::new(model.program().clone(), level);
        let run = Simulation::new(model).seed(2).trials(trials).threads(threads).run().unwrap();
        assert_eq!(run.tally(), whole.tally());
    }
    let shard = |index| Simulation::new(&model).seed(2).trials(trials).shard(index, 7).run().unwrap();
    assert_eq!(Run::merge([2, 0, 6, 1, 5, 3, 4].map(shard)).unwrap().tally(), whole.tally());
    let saved = serde_json::to_string(whole.tally()).unwrap();
    assert_eq!(&serde_json::from_str::<Outputs>(&saved).unwrap(), whole.tally());
}

#[test]
fn the_points_of_rows_are_paired() {
    let rows = ["[x, x + 1, 5]", "[x + 0.5, 2 * x]"].map(|path| model_of(&format!("x = random()\n{{'path': {path}}}")));
    let model = Comparison::new(rows.into(), false);
    let run = Simulation::new(&model).seed(1).trials(5_000).run().unwrap();
    let rows = model.summaries(run.tally(), Confidence::new(0.999).unwrap(), &[]).unwrap();
    let [Some(shifted), Some(doubled)] = rows[1][0].point_differences[..] else { panic!() };
    assert!((shifted.value() - 0.5).abs() < 1e-12 && shifted.half_width().unwrap() < 1e-9);
    assert!(doubled.covers(-0.5) && doubled.half_width().unwrap() < 0.015);
}

#[test]
fn a_damaged_tally_is_refused_or_harmless() {
    let model = model_of("x = gauss()\n{'path': [x, x > 0][:randint(1, 2)], 'end': x}").with_drivers_of(Some(1));
    let run = Simulation::new(&model).seed(3).trials(5).run().unwrap();
    let (text, mut refused) = (serde_json::to_vec(run.tally()).unwrap(), 0);
    for (place, byte) in (0..text.len()).flat_map(|place| b"09/A".map(|byte| (place, byte))) {
        let mut damaged = text.clone();
        damaged[place] = byte;
        let Ok(mut tally) = serde_json::from_slice::<Outputs>(&damaged) else { continue };
        let is_possible = model.could_give(&tally, 0..5);
        refused += usize::from(!is_possible);
        tally.merge(run.tally());
        if is_possible {
            let outputs = model.summaries(&tally, Confidence::default(), &[50.0]).unwrap_or_default();
            assert!(outputs.iter().flat_map(|output| &output.points).all(|point| point.count <= 10));
        }
    }
    assert!(refused > 100);
}
