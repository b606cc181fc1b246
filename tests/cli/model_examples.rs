//! The bundled models, against the answers that they state.

use crate::support::TestDir;

/// Each model, with the true mean or chance of each output. For a series it is that of the first point.
const KNOWN_ANSWERS: [(&str, &[f64]); 13] = [
    ("birthday", &[0.507297]),
    ("monty", &[0.333333, 0.666667]),
    ("craps", &[0.492929, 3.375758]),
    ("risk", &[0.567593, 4.743189]),
    ("darts", &[49.733333]),
    ("skeeball", &[5.170538]),
    ("dartboard", &[14.931922]),
    ("cost", &[86.533005, 0.187665]),
    ("register", &[122.25, 15.0, 23.25, 20.0, 20.0, 8.0, 12.0, 12.0, 10.0, 2.0]),
    ("retirement", &[995_915.07, 0.382141]),
    ("tolerance", &[0.2, 0.003248]),
    ("queue", &[12.400215, 0.796826]),
    ("asian", &[6.156041]),
];

#[test]
fn every_file_is_bundled_and_has_a_known_answer() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/models")).unwrap();
    let names = files.filter_map(|file| Some(file.ok()?.file_name().to_str()?.strip_suffix(".py")?.to_owned()));
    let list = TestDir::new().text("example");
    for name in names {
        assert!(list.lines().any(|line| line.starts_with(&format!("{name} "))), "{name}");
        assert!(KNOWN_ANSWERS.iter().any(|known| known.0 == name), "{name}");
    }
}

#[test]
fn every_interval_holds_its_known_answer() {
    for (name, answers) in KNOWN_ANSWERS {
        let json = TestDir::with_examples(&[name]).json(&format!("run {name}.py -n 50k --seed 1 --confidence 99.99"));
        let outputs = json["outputs"].as_array().unwrap();
        assert_eq!(outputs.len(), answers.len(), "{name}");
        for (output, answer) in outputs.iter().zip(answers) {
            let output = output["points"].get(0).unwrap_or(output);
            let [low, high] = [0, 1].map(|end| output["interval"][end].as_f64().unwrap());
            assert!((low..high).contains(answer), "{name}: {answer} is not in {low} to {high}");
        }
    }
}
