use crate::support::TestDir;
use unicode_width::UnicodeWidthStr;

const ANSWERS: &str = "1\nAda\nBo\nCy\nDi\n3\n1000\n10\n99\n3\n";

#[test]
fn the_bill_grows_to_the_cent() {
    let out = TestDir::new().answer("trail", ANSWERS).out;
    let bills: Vec<&str> = out.lines().filter_map(|line| line.strip_prefix("Bill so far: ")).collect();
    assert_eq!(bills, ["$120.00", "$320.00", "$420.00", "$618.00", "$648.00"]);
    assert!(out.contains("Profession: Ice pilot\n") && out.ends_with("\nTotal bill: $648.00\n"));
    let most = TestDir::new().answer("trail", "1\nA\nB\nC\nD\n1e15\n999999999999999\n0\n0\n0").out;
    assert!(most.ends_with("Total bill: $40,199,999,999,999,999.80\n"));
}

#[test]
fn a_bad_answer_gets_its_reason_and_loses_nothing() {
    let dir = TestDir::new();
    let ran = dir.answer("trail", "\u{feff}9\r\n1\r\nAda\n \nBo\nCy\nDi\n3\n-1\n2.5\n1,000\n10\n99\n3\n");
    assert!(["from 1 to 4", "cannot be empty", "negative", "whole number"].iter().all(|why| ran.out.contains(why)));
    assert_eq!(
        ran.out.split_once("Profession:").unwrap().1,
        dir.answer("trail", ANSWERS).out.split_once("Profession:").unwrap().1
    );
}

#[test]
fn names_line_up_and_bring_no_control_characters() {
    let out =
        TestDir::new().answer("trail", "2\nZoe\u{308}\n李明\n\x1b[31mRed\x07\u{9b}\u{202e}\nA\tB\n0\n0\n0\n0\n0\n").out;
    assert!(!out.contains(|character: char| (character.is_control() && character != '\n') || character == '\u{202e}'));
    let party = out.split_once("Party:\n").unwrap().1.lines();
    let columns =
        party.zip(["Navigator", "Dog driver", "Cook", "Lamp keeper"]).map(|(line, role)| line.width() - role.len());
    assert_eq!(columns.collect::<Vec<_>>(), [12; 4]);
}

#[test]
fn utf_16_answers_are_refused_at_once_by_name() {
    let bytes: Vec<u8> = format!("\u{feff}{ANSWERS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let ran = TestDir::new().answer("trail", bytes);
    assert!(ran.code == Some(1) && ran.err.contains("UTF-16") && !ran.out.contains("choose a number"), "{ran:?}");
}

#[test]
fn input_that_ends_at_any_question_gives_one_line() {
    for answered in 0..10 {
        let ran = TestDir::new().answer("trail", ANSWERS.split_inclusive('\n').take(answered).collect::<String>());
        assert_eq!((ran.code, ran.err.lines().count()), (Some(1), 1));
    }
}

#[test]
fn answers_may_have_any_line_ends() {
    let (dir, answers) = (TestDir::new(), ANSWERS.replace("Bo", "\nBo"));
    let expected = dir.answer("trail", &answers).out;
    assert!(expected.contains("cannot be empty") && expected.ends_with("$648.00\n"));
    for end in ["\r", "\r\n"] {
        assert_eq!(dir.answer("trail", answers.replace('\n', end)).out, expected);
    }
}
