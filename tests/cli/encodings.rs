//! Files that are not plain UTF-8.

use crate::support::TestDir;

const RUN: &str = "run model.py -n 9 --seed 1";

/// A model whose one output is a label with these bytes. That is on the second line after `head`.
fn write_model(dir: &TestDir, head: &[u8], label: &[u8]) {
    dir.write("model.py", [head, b"def trial():\n    return '", label, b"'\n"].concat());
}

#[test]
fn a_coding_line_is_honoured() {
    let dir = TestDir::new();
    for (head, bytes, label) in [
        ("# coding: cp1252\n", &b"\x80\xa3"[..], "€£"),
        ("#!/usr/bin/python\r\n# -*- coding: Latin-1 -*-\r\n", b"\xe9", "é"),
        ("\n# vim: set fileencoding=iso8859_15 :\n", b"\xa4", "€"),
        ("# coding=koi8_r\n", b"\xd1", "я"),
        ("# coding: cp932\n", b"\x95\x5c", "表"),
        ("# coding: utf8\n", "é".as_bytes(), "é"),
        ("# coding: utf-8-sig\n", "é".as_bytes(), "é"),
        ("\u{feff}# coding: latin-1\n", "é".as_bytes(), "é"),
        ("\n\n# coding: latin-1\n", "é".as_bytes(), "é"),
        ("x = 1\n# coding: latin-1\n", "é".as_bytes(), "é"),
        ("", "\u{fffd}".as_bytes(), "\u{fffd}"),
    ] {
        write_model(&dir, head.as_bytes(), bytes);
        assert_eq!(dir.json(RUN)["outputs"][0]["outcomes"][0]["value"], label, "{head}");
    }
    for label in ["klingon", "utf-16"] {
        write_model(&dir, format!("# coding: {label}\n").as_bytes(), b"a");
        dir.refuses(RUN, 1, &["model.py", "coding line", label]);
    }
}

#[test]
fn bytes_that_cannot_be_decoded_are_refused_outside_comments() {
    let dir = TestDir::new();
    write_model(&dir, b"x = 1 # it's a caf\xe9\n", b"a");
    assert_eq!(dir.json(RUN)["trials"], 9);
    for (head, label, line) in [
        (&b"# caf\xe9\n"[..], &b"\x80"[..], "line 3"),
        (b"# coding: ascii\n", b"# \xa3", "line 3"),
        (b"x = \"\"\"\n# \xe9\n\"\"\"\n", b"a", "line 2"),
        (b"caf\xe9 = 1\n", b"a", "line 1"),
    ] {
        write_model(&dir, head, label);
        dir.refuses(RUN, 1, &["model.py", line, "not UTF-8"]);
    }
    dir.write("board.toml", b"width = 10 # \xe9\nheight =\xa08\n");
    dir.refuses("skeeball -n 9 --board board.toml", 1, &["board.toml", "line 2", "not UTF-8"]);
}

#[test]
fn utf_16_without_a_mark_is_refused_by_name() {
    let dir = TestDir::with_examples(&["birthday"]);
    dir.fetch("examples/default.toml", "board.toml");
    dir.text("darts -n 9 --save run.json");
    for (command, file) in [("run", "birthday.py"), ("skeeball -n 9 --board", "board.toml"), ("report", "run.json")] {
        let text = dir.read(file);
        for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            dir.write(file, text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>());
            dir.refuses(&format!("{command} {file}"), 1, &[file, "UTF-16 without a byte-order mark"]);
        }
    }
}
