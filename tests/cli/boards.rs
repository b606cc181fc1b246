use crate::support::TestDir;

const BOARD: &str = "width = 10\nheight = 8 # hauteur é\n\n[[hoop]]\npoints = 5\nx = 3\ny = 4\nradius = 2.5\n";
const BATCH: &str = "skeeball -n 9999 --seed 1 --board board.toml";

#[test]
fn the_shipped_boards_are_the_default_and_an_arcade() {
    let dir = TestDir::new();
    dir.fetch("examples/default.toml", "board.toml");
    assert_eq!(dir.json(BATCH), dir.json("skeeball -n 9999 --seed 1"));
    dir.fetch("examples/arcade.toml", "board.toml");
    let ran = dir.run(BATCH);
    assert!(ran.err.is_empty() && ran.out.matches("* 100 points:").count() == 1 && ran.out.contains("* 50 points:"));
}

#[test]
fn a_board_reads_the_same_however_it_was_saved() {
    let dir = TestDir::new();
    dir.write("board.toml", BOARD);
    let expected = dir.json(BATCH);
    let windows = format!("\u{feff}{}", BOARD.replace('\n', "\r\n"));
    for bytes in [
        windows.clone().into_bytes(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        BOARD.chars().map(|latin1| latin1 as u8).collect(),
        BOARD.replace('\n', "\r").into_bytes(),
        BOARD.replace("5\n", "5.0\n").replace("2.5.0", "25e-1").replace("10", "1_0.0").into_bytes(),
        BOARD.replace("x = 3", "'x' = 0x3").replace("[[hoop]]", "  [[ hoop ]]").into_bytes(),
        b"width=10\nheight=8\nhoop=[{points=5,x=3,y=4,radius=2.5}]".into(),
    ] {
        dir.write("board.toml", bytes);
        assert_eq!(dir.json(BATCH), expected);
    }
}

#[test]
fn a_bad_board_is_refused_with_the_file_the_line_and_the_cause() {
    let dir = TestDir::new();
    for (from, to, line, cause) in [
        ("radius", "raduis", "line 8", "unknown key `raduis`"),
        ("[[hoop]]", "[[hoops]]", "line 4", "unknown key `hoops`"),
        ("[[hoop]]", "[hoop]", "line 4", "double brackets"),
        ("2.5", "2,5", "line 8", "comma"),
        ("2.5", "nan", "line 8", "NaN"),
        ("2.5", "NaN", "line 8", "NaN"),
        ("2.5", "-2.5", "line 8", "must be positive"),
        ("2.5", "\"2.5\"", "line 8", "without quotes"),
        ("2.5", "1e30", "line 8", "a million times"),
        ("points = 5", "points = 5.5", "line 5", "whole number"),
        ("x = 3\n", "", "line 4", "`x` is missing"),
        ("x = 3", "x = 3\nx = 4", "line 7", "duplicate"),
        ("width = 10", "width = 0", "line 1", "must be positive"),
        ("width = 10", "", "", "`width` is missing"),
        ("\n\n", &"\n[[hoop]]\npoints=1\nx=1\ny=1\nradius=1\n".repeat(256), "", "1 to 256 hoops"),
        ("\n\n", &"\n".repeat(1_000_000), "", "1 MB"),
    ] {
        dir.write("board.toml", BOARD.replace(from, to));
        dir.refuses(BATCH, 1, &["board.toml", line, cause]);
    }
}

#[test]
fn a_hoop_that_can_never_be_hit_gets_a_warning() {
    let dir = TestDir::new();
    dir.write("board.toml", format!("{BOARD}[[hoop]]\npoints = 9\nx = 3\ny = 4\nradius = 1\n"));
    let ran = dir.run(BATCH);
    assert!(ran.code == Some(0) && ran.err.contains("hoop 2 (9 points) can never be hit"));
}

#[test]
fn an_aim_off_the_field_gets_a_warning() {
    let warns =
        |aim| TestDir::new().run(&format!("skeeball -n 9 --aim {aim} --spread 1")).err.contains("off the field");
    assert_eq!(["48,0", "60,48", "3,-1"].map(warns), [false, true, true]);
}

#[test]
fn a_rim_is_drawn_in_its_place_when_its_centre_is_off_the_picture() {
    let dir = TestDir::new();
    for radius in [35, 80, 100_000] {
        // Its top is at y = 45, which a dot of a hoop marks.
        let hoop = |y, radius| format!("[[hoop]]\npoints = 5\nx = 24\ny = {y}\nradius = {radius}\n");
        dir.write("board.toml", format!("width = 48\nheight = 60\n{}{}", hoop(45, 1), hoop(45 + radius, radius)));
        dir.text("skeeball -n 1 --seed 1 --board board.toml --plot board.svg");
        let svg = dir.read("board.svg");
        let picture = roxmltree::Document::parse(&svg).unwrap();
        let is_rim = |node: &roxmltree::Node| node.has_tag_name("circle") && node.attribute("fill") == Some("none");
        let small = picture.descendants().find(is_rim).unwrap();
        let top = format!(" {},{} ", small.attribute("cx").unwrap(), small.attribute("cy").unwrap());
        assert!(small.next_sibling_element().unwrap().attribute("points").unwrap().contains(&top));
    }
}
