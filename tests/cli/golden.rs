//! Seeded results are a promise. If one of these fails, mend the code, never the numbers.

use crate::support::{TestDir, counts};

#[test]
fn skeeball_counts_are_frozen() {
    let dir = TestDir::new();
    let counts = |words| counts(&dir.json(&format!("skeeball --seed 7 {words}")));
    assert_eq!(counts("-n 10000001"), [6292238, 2866439, 392839, 273539, 174946]);
    assert_eq!(counts("-n 3000001 --aim 24,20 --spread 9"), [1734449, 740337, 100304, 349928, 74983]);
    assert_eq!(counts("--precision 0.1%"), [577279, 263157, 35978, 25266, 15824]);
    // The end of a long run, where chunks have their greatest length.
    assert_eq!(counts("-n 1e13 --shard 999999/1000000 --save end.json"), [4726845, 2154454, 295135, 205274, 130356]);
    let transcript = dir.text("skeeball --transcript --seed 7");
    assert_eq!(transcript.lines().next(), Some("Throw 1 landed at (17.30, 39.07) for 10 points."));
}

#[test]
fn darts_counts_are_frozen() {
    let dir = TestDir::new();
    // All throws, then the length and number of the shortest and the longest game.
    let summary = |words| {
        let json = dir.json(&format!("darts --seed 7 {words}"));
        let rows = json["outcomes"].as_array().unwrap().iter();
        let throws = rows.zip(counts(&json)).map(|(row, count)| row["value"].as_u64().unwrap() * count).sum();
        let number = |game: &str, key: &str| json[game][key].as_u64().unwrap();
        [
            throws,
            number("shortest", "throws"),
            number("shortest", "game"),
            number("longest", "throws"),
            number("longest", "game"),
        ]
    };
    assert_eq!(summary("-n 3000001"), [149182111, 19, 452593, 361, 707483]);
    assert_eq!(summary("--start 1001 --precision 0.2"), [5395511, 81, 31849, 314, 29927]);
    assert_eq!(
        summary("-n 1e12 --shard 999999/1000000 --save end.json"),
        [42565990, 20, 999999172685, 299, 999999805041]
    );
}

#[test]
fn the_bundled_models_are_frozen() {
    let estimates: [(&str, &[f64]); 13] = [
        ("birthday", &[0.505498900219956]),
        ("monty", &[0.34853029394121177, 0.6530693861227754]),
        ("craps", &[0.4993001399720056, 3.3387322535492903]),
        ("risk", &[0.5756848630273945, 4.67836054185481]),
        ("darts", &[49.85702859428115]),
        ("skeeball", &[5.11497700459908]),
        ("dartboard", &[15.001799640071985]),
        ("cost", &[86.44303649498393, 0.1903619276144771]),
        (
            "register",
            &[
                121.7836610286841,
                15.052629785283793,
                22.71706368753114,
                20.052677591652063,
                20.057930125412547,
                8.446968667514566,
                10.884844705680738,
                12.435466633442356,
                10.107646049399259,
                2.028433782767643,
            ],
        ),
        ("retirement", &[903937.7662155483, 0.3767246550689862]),
        ("tolerance", &[0.199343305617505, 0.002599480103979204]),
        ("queue", &[12.500152581123126, 0.8078384323135372]),
        ("asian", &[6.224403729688159]),
    ];
    for (name, expected) in estimates {
        let json = TestDir::with_examples(&[name]).json(&format!("run {name}.py -n 5001 --seed 7"));
        let outputs = json["outputs"].as_array().unwrap().iter();
        let last_points = outputs.map(|output| output["points"].as_array().map_or(output, |points| &points[29]));
        let found: Vec<_> = last_points.map(|output| output["estimate"].as_f64().unwrap()).collect();
        assert_eq!(found, expected, "{name}");
    }
}
