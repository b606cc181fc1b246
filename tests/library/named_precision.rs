use crate::rough;
use montecarlo::internal::{HalfWidth, Precision};
use montecarlo::{Confidence, Error, Estimate, Proportion, Record, RunFile, Simulation, Status, Stream, Tally};
use rand::Rng;
use serde::{Deserialize, Serialize};

/// A fair coin and a rare event, whose interval is the narrower. Only the rare one has a name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Events((Proportion, Proportion));

impl Record<u64> for Events {
    fn record(&mut self, word: u64) {
        self.0.record((word.is_multiple_of(2), word.is_multiple_of(101)));
    }
}

impl Tally for Events {
    fn merge(&mut self, later: &Self) {
        self.0.merge(&later.0);
    }

    fn estimates(&self, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        self.0.estimates(confidence)
    }

    fn estimates_named(&self, name: &str, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        if name == "rare" { self.0.1.estimates(confidence) } else { self.0.estimates_named(name, confidence) }
    }
}

/// Uses only raw words, so that its results are frozen.
fn events() -> Simulation<'static, impl montecarlo::Model<Tally = Events>> {
    Simulation::with_tally(Events::default(), Stream::next_u64).seed(7)
}

#[test]
fn a_named_precision_judges_only_its_estimate_also_after_a_resume() {
    let folder = tempfile::tempdir().unwrap();
    let file = RunFile::new(folder.path().join("run.json"), "events", 1);
    events().precision(0.004).precision_on("rare").save_to(file.clone()).run().unwrap();
    let resumed = || events().resume(file.load().unwrap());
    let run = resumed().precision(0.002).run().unwrap();
    let [coin, rare] = [&run.tally().0.0, &run.tally().0.1].map(|event| event.estimate(run.confidence()).half_width());
    assert!(run.status() == Status::Converged && rare < Some(0.002) && coin > Some(0.008));
    assert_eq!(run.tally(), events().precision(0.002).precision_on("rare").run().unwrap().tally());
    assert!(matches!(resumed().precision(0.005).run(), Err(Error::InvalidOption { option: "precision", .. })));
}

#[test]
fn an_unknown_name_is_refused_before_a_file_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let file = RunFile::new(folder.path().join("run.json"), "rough", 1);
    let error = rough(1).precision(1.0).precision_on("cost").save_to(file).run().unwrap_err();
    assert!(matches!(error, Error::InvalidOption { option: "precision", reason, .. } if reason.contains("cost")));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

/// The precision alone is met sooner than the minimum, and on both estimates much later.
#[test]
fn a_users_run_in_format_2_resumes() {
    let file = RunFile::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v2-library.json"), "events", 1);
    let resumed = events().resume(file.load().unwrap()).trials(1_000_000).run().unwrap();
    assert_eq!((resumed.status(), resumed.trials()), (Status::Converged, 20_480));
    let target = Precision { half_width: HalfWidth::Absolute(0.002), name: Some("rare".into()), min_trials: 20_000 };
    assert_eq!(resumed.precision_target(), Some(&target));
    assert_eq!(resumed.tally(), events().trials(20_480).run().unwrap().tally());
}
