//! Requests and their reports, as any front end sees them.

use montecarlo::Status;
use montecarlo::internal::darts;
use montecarlo::internal::job::{
    self, Delivery, Dimension, Finished, Gaps, JobError, JobResult, Merge, Models, Moment, Notice, Ready, Report,
    Request, Resume, Subject, TextStyle, Workers,
};
use montecarlo::internal::mention::{Spelling, spelt};
use montecarlo::internal::model::{DEFAULT_MAX_STEPS, Definition, Entry, MEANING, Source};
use montecarlo::internal::{Sampling, skeeball};
use serde_json::{Value, json};
use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};

const KEYWORD: Spelling = |name, value| format!("{name}={}", value.unwrap_or_default());
const COIN: &str = "import random\ndef trial(p=0.5):\n    return random.random() < p\n";

fn model(text: &str, trials: u64) -> Request {
    let definition = Definition {
        source: Source { name: "model.py".into(), text: text.into(), ..Source::default() },
        entry: Entry::Function(None),
        settings: Vec::new(),
        max_steps: DEFAULT_MAX_STEPS,
        fresh_state: false,
        meaning: MEANING,
    };
    let subject = Subject::Models(Models { definitions: vec![definition], ..Models::default() });
    Request { trials: Some(trials), seed: Some(1), ..Request::new(subject) }
}

fn darts(trials: u64) -> Request {
    Request { trials: Some(trials), seed: Some(1), ..Request::new(Subject::Darts(darts::Settings::default())) }
}

fn swept(request: Request, name: &str, values: impl IntoIterator<Item = impl ToString>) -> Request {
    let values = values.into_iter().map(|value| value.to_string()).collect();
    Request { sweep: vec![Dimension { name: name.into(), values }], ..request }
}

fn finish(ready: JobResult<Ready>) -> JobResult<Finished> {
    ready?.run(&Workers::default(), &AtomicBool::new(false), &mut |_| {})
}

fn run(request: &Request) -> JobResult<Report> {
    finish(job::prepare(request, &drop)).map(|finished| finished.report)
}

/// Without the timing.
fn as_json(report: &Report) -> Value {
    let mut bytes = Vec::new();
    report.write_json(&mut bytes).unwrap();
    let mut json: Value = serde_json::from_slice(&bytes).unwrap();
    json["timing"].take();
    json
}

fn as_text(report: &Report, width: usize) -> String {
    let mut bytes = Vec::new();
    report.write_text(TextStyle { width, stats: false, spelling: KEYWORD, darts_replay: None }, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn a_run_gives_every_format_and_its_text_fits_the_width() {
    let report = run(&model("import random\ndef trial():\n    return random.randint(1, 6)\n", 10_000)).unwrap();
    let mean = as_json(&report)["outputs"][0]["estimate"].as_f64().unwrap();
    assert!((mean - 3.5).abs() < 0.06, "{mean}");
    let mut csv = Vec::new();
    report.write_csv(&mut csv).unwrap();
    assert!(String::from_utf8(csv).unwrap().contains(&format!("\nresult,mean,{mean},")));
    assert!(report.svg(Default::default()).unwrap().contains("10,000 trials, seed 1"));
    let widest = |width| as_text(&report, width).lines().map(|line| line.chars().count()).max();
    assert_eq!([60, 90].map(widest), [Some(59), Some(89)]);
}

#[test]
fn the_rows_of_a_sweep_are_the_plain_runs() {
    for (plain, name, values, key) in [
        (model(COIN, 5_000), "p", ["0.1", "0.5"], "/outputs/0/estimate"),
        (darts(5_000), "start", ["101", "301"], "/mean/estimate"),
    ] {
        let alone = as_json(&run(&plain).unwrap());
        let sweep = as_json(&run(&swept(plain, name, values)).unwrap());
        assert_eq!(sweep["settings"]["sweep"], json!([name]));
        assert_eq!(sweep["runs"][1].pointer(key).unwrap(), alone.pointer(key).unwrap());
        assert_ne!(sweep["runs"][0].pointer(key).unwrap(), alone.pointer(key).unwrap());
    }
}

#[test]
fn a_saved_run_resumes_to_the_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let staged = |request| Request { convergence: true, ..request };
    let requests = [darts(1), staged(darts(1)), staged(model(COIN, 1)), swept(model(COIN, 1), "p", [0.2, 0.7])];
    for request in requests {
        let file = folder.path().join("run.json");
        let delivery = Delivery { save: Some(file.clone()), overwrite: true, ..Delivery::default() };
        run(&Request { trials: Some(5_000), delivery, ..request.clone() }).unwrap();
        let resume = Resume { file: file.clone(), trials: Some(20_000), ..Resume::default() };
        let resumed = finish(job::prepare_resume(&resume, &drop)).unwrap().report;
        let loaded =
            job::merge(&Merge { files: vec![file], gaps: Gaps::Refuse, delivery: Delivery::default() }).unwrap().report;
        let unbroken = as_json(&run(&Request { trials: Some(20_000), ..request }).unwrap());
        assert_eq!([as_json(&resumed), as_json(&loaded)], [unbroken.clone(), unbroken]);
    }
}

#[test]
fn the_progress_hook_can_cancel_a_run_which_is_then_saved() {
    let folder = tempfile::tempdir().unwrap();
    let mut request = darts(1 << 49);
    request.delivery.save = Some(folder.path().join("run.json"));
    let cancel = AtomicBool::new(false);
    let ready = job::prepare(&request, &drop).unwrap();
    let finished = ready.run(&Workers::default(), &cancel, &mut |_| cancel.store(true, Ordering::Relaxed)).unwrap();
    assert_eq!((finished.report.run.status, &finished.saved_to), (Status::Interrupted, &request.delivery.save));
    let saved = Merge { files: Vec::from_iter(finished.saved_to), gaps: Gaps::Refuse, delivery: Delivery::default() };
    assert_eq!(as_json(&job::merge(&saved).unwrap().report), as_json(&finished.report));
}

#[test]
fn notices_go_to_their_hook() {
    let settings = skeeball::Settings { sampling: Sampling::Sobol, ..Default::default() };
    let notices = RefCell::new(Vec::new());
    let request = Request { trials: Some(1_000), ..Request::new(Subject::Skeeball(settings)) };
    let ready = job::prepare(&request, &|notice| notices.borrow_mut().push(notice)).unwrap();
    assert!(matches!(&notices.borrow()[..], [Notice::Note(note)] if note.ends_with("1,000 throws become 1,024.")));
    let seed = ready.drawn_seed;
    assert_eq!(Some(finish(Ok(ready)).unwrap().report.run.seed), seed);
}

#[test]
fn errors_have_types_and_the_front_end_spells_their_options() {
    let no_count = Request::new(Subject::Skeeball(skeeball::Settings::default()));
    assert!(matches!(run(&no_count), Err(JobError::NoCount)));

    let Err(JobError::Request(message)) = run(&Request { convergence: true, ..swept(darts(10), "start", [5, 6]) })
    else {
        panic!("a sweep has no stages");
    };
    assert_eq!(spelt(&message, KEYWORD), "convergence= cannot be used with sweep=; run them one after the other");

    let divides = model("import random\ndef trial(d=1):\n    return random.random() / d\n", 10);
    let Err(JobError::Model(error)) = run(&swept(divides, "d", [1, 0])) else { panic!("it divides by zero") };
    assert_eq!(error.moment, Moment::Trial { number: 1, seed: 1, sampling: Sampling::Random });
    assert_eq!((error.row.as_deref(), error.cause.place.map(|place| place.line)), (Some("d=0"), Some(3)));
}

#[test]
fn advice_in_a_report_is_spelt_by_the_front_end() {
    let text = as_text(&run(&swept(darts(10), "start", 1..=102)).unwrap(), 80);
    assert!(text.contains("stats=, CSV and JSON give all 102 rows"), "{text}");
}
