use crate::support::{Ran, TestDir, counts, svg_text};

#[test]
fn transcripts_are_games_of_the_batch_with_an_empty_line_between() {
    let dir = TestDir::new();
    let game = |number: u32| dir.text(&format!("darts --transcript --seed 4 --game {number}"));
    assert_eq!(dir.text("darts --seed 4"), game(1));
    assert_eq!(dir.text("darts --transcript --games 3 --seed 4"), [game(1), game(2), game(3)].join("\n"));
    assert!(dir.text("darts --seed 4 --game 1e15").ends_with(" throws.\n"));
}

#[test]
fn the_printed_commands_replay_the_shortest_and_longest_game() {
    let (dir, batch) = (TestDir::new(), "darts -n 3M --seed 2 --start 101");
    let (text, json) = (dir.text(&format!("{batch} --stats")), dir.json(batch));
    let commands: Vec<&str> = text.lines().filter_map(|line| line.trim().strip_prefix("montecarlo ")).collect();
    assert_eq!(commands.len(), 2);
    for (command, key) in commands.into_iter().zip(["shortest", "longest"]) {
        assert!(command.contains(&format!("--game {} ", json[key]["game"])));
        assert!(dir.text(command).ends_with(&format!("over after {} throws.\n", json[key]["throws"])));
    }
}

#[test]
fn stats_put_the_exact_values_beside_the_simulated() {
    let text = TestDir::new().text("darts --stats --seed 1");
    assert!(text.starts_with("Games:       100,000\n") && text.contains("Fit: chi-square"));
    for (label, exact) in [("Std dev", "20.75"), ("Mode", "34"), ("Median", "44"), ("90th", "77"), ("99th", "124")] {
        assert!(text.lines().any(|line| line.starts_with(label) && line.ends_with(exact)), "{label} in {text}");
    }
}

#[test]
fn the_histogram_fits_the_width() {
    for width in [30, 60, 200] {
        let ran =
            Ran::from(TestDir::new().command("darts --stats").env("COLUMNS", width.to_string()).output().unwrap());
        let longest = ran.out.lines().filter(|line| line.ends_with('#')).map(str::len).max().unwrap();
        assert!(longest < width && longest > width / 3);
    }
}

#[test]
fn one_game_has_no_interval_and_no_fit() {
    let dir = TestDir::new();
    assert!(dir.json("darts -n 1")["mean"]["interval"].is_null());
    assert!(dir.text("darts -n 1 --stats --start 1").contains("too few games"));
}

#[test]
fn the_picture_names_its_parts() {
    let dir = TestDir::new();
    dir.text("darts -n 5000 --seed 7 --plot darts.svg");
    let text = svg_text(&dir.read("darts.svg"));
    assert!(["from 301", "5,000 games, seed 7", "Simulated", "(exact 49.73)"].iter().all(|part| text.contains(part)));
}

#[test]
fn each_bar_of_the_picture_has_the_place_and_height_of_its_count() {
    let dir = TestDir::new();
    let json = dir.json("darts -n 5000 --seed 7 --plot darts.svg");
    let svg = dir.read("darts.svg");
    let picture = roxmltree::Document::parse(&svg).unwrap();
    let number = |node: roxmltree::Node, name| node.attribute(name).unwrap().parse::<f64>().unwrap();
    let blue = picture.descendants().filter(|node| node.attribute("fill") == Some("#56B4E9"));
    let mut bars: Vec<_> =
        blue.map(|bar| (number(bar, "x") + number(bar, "width") / 2.0, number(bar, "height"))).collect();
    bars.pop().expect("the last one is in the legend");

    // The labels of the horizontal axis say which length a place stands for.
    let label = |text| picture.descendants().find(|node| node.is_element() && node.text().map(str::trim) == Some(text));
    let [at_40, at_140] = ["40", "140"].map(|text| number(label(text).unwrap(), "x"));
    let rows = json["outcomes"].as_array().unwrap();
    let count_at = |x: f64| {
        let throws = (40.0 + 100.0 * (x - at_40) / (at_140 - at_40)).round() as u64;
        rows.iter().find(|row| row["value"] == throws).map_or(0.0, |row| row["count"].as_f64().unwrap())
    };
    let pixels_per_game =
        bars.iter().map(|bar| bar.1).fold(0.0, f64::max) / counts(&json).into_iter().max().unwrap() as f64;
    assert!(pixels_per_game > 1.0 && bars.iter().map(|bar| count_at(bar.0)).sum::<f64>() >= 4_995.0);
    for (x, height) in bars {
        assert!((height - pixels_per_game * count_at(x)).abs() <= 1.5, "{height} at {x}");
    }
}

#[test]
fn the_json_has_the_statistics_of_the_text() {
    let (dir, batch) = (TestDir::new(), "darts -n 3000 --seed 7");
    let text = dir.text(&format!("{batch} --stats")).split_whitespace().collect::<Vec<_>>().join(" ");
    let json = dir.json(batch);
    let (sd, mode, fit) = (&json["sd"], &json["mode"], &json["fit"]);
    let float = |value: &serde_json::Value| value.as_f64().unwrap();
    let mut lines = vec![
        format!("(sd) {:.2} {:.2} ", float(&sd["estimate"]), float(&sd["exact"])),
        format!("Mode {} {} ", mode["estimate"], mode["exact"]),
        format!("chi-square {:.1} on {} degrees", float(&fit["chi_square"]), fit["degrees_of_freedom"]),
        format!("p = {:.3}", float(&fit["p_value"])),
    ];
    for row in json["quantiles"].as_array().unwrap() {
        let line = format!("{}th percentile {} {} ", row["percent"], row["estimate"], row["exact"]);
        lines.push(line.replace("50th percentile", "Median"));
    }
    assert!(lines.len() == 10 && lines.iter().all(|line| text.contains(line)), "{lines:?} in {text}");
}
