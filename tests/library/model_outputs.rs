//! What a model's trials add up to.

use montecarlo::internal::Level;
use montecarlo::internal::model::{
    Columns, DEFAULT_MAX_STEPS, Definition, Entry, Failed, MEANING, OutputKind, OutputValue, Outputs, Program,
    ProgramModel, Source, Summary, Tier,
};
use montecarlo::{Chunk, ChunkSizes, Confidence, Model, Run, Simulation, Status, Tally};

/// One output of each kind, with and without gaps.
pub const MIXED: &str = "
x, roll = normal(5, 2), randint(1, 6)
{'x': x, 'high': x > 6, 'roll': roll, 'name': 'ab'[roll % 2], 'given': x if roll > 2 else None, 'both': roll > 3 or x}";

pub fn model_of(code: &str) -> ProgramModel {
    let entry = Entry::Snippet(code.into());
    let definition = Definition {
        source: Source::default(),
        entry,
        settings: Vec::new(),
        max_steps: DEFAULT_MAX_STEPS,
        fresh_state: false,
        meaning: MEANING,
    };
    ProgramModel::new(Program::compile(&definition, Tier::Auto).unwrap(), Level::best())
}

/// The same model, given one chunk at a time.
pub struct Unjoined<M>(pub M);

impl<M: Model> Model for Unjoined<M> {
    type Tally = M::Tally;

    fn empty_tally(&self) -> M::Tally {
        self.0.empty_tally()
    }

    fn run_chunk(&self, chunk: &Chunk<'_>, tally: &mut M::Tally) {
        self.0.run_chunk(chunk, tally);
    }

    fn chunk_sizes(&self) -> ChunkSizes {
        self.0.chunk_sizes()
    }
}

pub fn summaries(code: &str, trials: u64) -> Vec<Summary> {
    let model = model_of(code);
    let run = Simulation::new(&model).seed(1).trials(trials).run().unwrap();
    assert!(model.could_give(run.tally(), 0..trials));
    model.summaries(run.tally(), Confidence::new(0.999).unwrap(), &[50.0, 97.5]).unwrap()
}

fn failure(code: &str, threads: usize) -> Failed {
    let error = Simulation::new(model_of(code)).seed(1).trials(1_000_000_000).threads(threads).run().unwrap_err();
    Failed::of(&error).unwrap()
}

#[test]
fn each_kind_of_output_has_its_estimates() {
    let [x, high, roll, name, given, both] = &summaries(MIXED, 60_000)[..] else { panic!() };
    assert!(x.estimate.unwrap().covers(5.0) && (x.sd.unwrap() - 2.0).abs() < 0.02 && x.outcomes.is_none());
    assert!(x.quantiles.as_ref().unwrap()[1].estimate.covers(8.919_928));
    assert!(high.kind == OutputKind::Chance && high.estimate.unwrap().covers(0.308_538));
    assert_eq!((roll.min, roll.max, roll.outcomes.as_ref().unwrap().len()), (Some(1.0), Some(6.0), 6));
    let labels = name.outcomes.as_ref().unwrap();
    assert!(
        labels[1].value == OutputValue::Label("b".into())
            && labels[1].probability.covers(0.5)
            && name.estimate.is_none()
    );
    let low_rolls: u64 = roll.outcomes.as_ref().unwrap()[..2].iter().map(|outcome| outcome.count).sum();
    assert_eq!((given.left_out, given.count), (low_rolls, 60_000 - low_rolls));
    assert!(both.kind == OutputKind::Number && both.estimate.unwrap().covers(3.0));
    assert!(both.quantiles.as_ref().unwrap()[0].estimate.covers(1.0));
}

#[test]
fn equal_absent_and_huge_values_give_no_false_figures() {
    let [equal, absent, huge] = &summaries("0.1, None, uniform(1e307, 1e308)", 1_001)[..] else { panic!() };
    assert_eq!((equal.estimate.unwrap().interval(), equal.sd), (Some((0.1, 0.1)), Some(0.0)));
    assert_eq!((absent.count, absent.estimate), (0, None));
    assert!(huge.estimate.unwrap().value().is_nan() && huge.sd.is_none() && huge.max.unwrap() <= 1e308);
}

#[test]
fn joining_threads_levels_shards_and_saving_never_show() {
    let (model, trials) = (model_of(MIXED), 40_003);
    let whole = Simulation::new(Unjoined(&model)).seed(2).trials(trials).run().unwrap();
    for (threads, level) in (1..).zip(Level::available()) {
        let model = ProgramModel::new(model.program().clone(), level);
        assert_eq!(
            Simulation::new(model).seed(2).trials(trials).threads(threads).run().unwrap().tally(),
            whole.tally()
        );
    }
    let shard = |index| Simulation::new(&model).seed(2).trials(trials).shard(index, 3).run().unwrap();
    assert_eq!(Run::merge([2, 0, 1].map(shard)).unwrap().tally(), whole.tally());
    assert_eq!(
        &serde_json::from_str::<Outputs>(&serde_json::to_string(whole.tally()).unwrap()).unwrap(),
        whole.tally()
    );
}

#[test]
fn a_precision_can_name_its_output() {
    let model = model_of("{'small': random(), 'large': 1000 * random()}");
    let to = |name| Simulation::new(&model).seed(1).trials(20_000).precision(0.01).precision_on(name).run();
    assert_eq!(["small", "large"].map(|name| to(name).unwrap().status()), [Status::Converged, Status::Unconverged]);
    assert!(to("other").unwrap_err().to_string().contains("`large`, `small`"));
}

#[test]
fn faults_end_a_long_run_early_and_alike_on_any_threads() {
    for (code, words, has_trial) in [
        ("1 / randint(0, 9000)", "zero", true),
        ("'rare' if random() < 0.0003 else 1", "text in some trials, such as \"rare\", and a number", false),
        ("str(randint(1, 1001))", "more than 1,000 different labels", false),
    ] {
        let failed = failure(code, 1);
        assert!(failed.cause.message.contains(words) && failed.trial.is_some() == has_trial, "{failed:?}");
        assert_eq!(failure(code, 5), failed);
    }
    assert_eq!(summaries("str(randint(1, 1000))", 20_000)[0].outcomes.as_ref().unwrap().len(), 1_000);
}

#[test]
fn samples_come_in_the_order_of_their_trials() {
    let model = model_of("random()");
    let written = |trials, threads, stop: bool| {
        let format = |_, batch: &Columns| bytemuck::cast_slice(&batch.columns[0].values).to_vec();
        let mut bytes = Vec::new();
        model.write_samples(1, trials, threads, &|| stop, &format, &mut bytes).map(|()| bytes)
    };
    let all = written(0..5_000, 1, false).unwrap();
    assert_eq!(written(7..5_000, 3, false).unwrap(), all[56..]);
    let sum: f64 = all.as_chunks().0.iter().map(|&bytes| f64::from_ne_bytes(bytes)).sum();
    assert!((sum / 5_000.0 - summaries("random()", 5_000)[0].estimate.unwrap().value()).abs() < 1e-12);
    assert!(written(0..5_000, 2, true).is_err());
}

#[test]
fn a_damaged_tally_is_refused_or_harmless() {
    let model = model_of(MIXED);
    let run = Simulation::new(&model).seed(3).trials(12).run().unwrap();
    let (text, mut refused) = (serde_json::to_vec(run.tally()).unwrap(), 0);
    for (place, byte) in (0..text.len()).flat_map(|place| b"09/A".map(|byte| (place, byte))) {
        let mut damaged = text.clone();
        damaged[place] = byte;
        let Ok(mut tally) = serde_json::from_slice::<Outputs>(&damaged) else { continue };
        let is_possible = model.could_give(&tally, 0..12);
        refused += usize::from(!is_possible);
        tally.merge(run.tally());
        if is_possible {
            for summary in model.summaries(&tally, Confidence::default(), &[50.0]).into_iter().flatten() {
                assert!(summary.count <= 24 && summary.shape.is_none_or(|shape| shape.bars(9).bars.len() <= 9));
            }
        }
    }
    assert!(refused > 100);
}
