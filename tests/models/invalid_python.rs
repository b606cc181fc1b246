//! Files that are not valid Python, and the hints for them.

use crate::{assert_refused, definition, file, outputs, refusal, snippet};
use montecarlo::internal::model::Entry;

/// tests/cpython/compiler_errors.py holds the same list to CPython's compiler.
#[test]
fn what_the_compiler_of_cpython_refuses_is_refused_anywhere() {
    for case in include_str!("../cpython/cases/compiler_errors.txt").split("## ").skip(1) {
        let (verdict, code) = case.split_once('\n').unwrap();
        let model = definition(code, Entry::Snippet("1".into()), &[]);
        match verdict.strip_prefix("refused ").and_then(|rest| rest.split_once(' ')) {
            Some((line, cause)) => {
                assert!(outputs(&model).is_err(), "{case}");
                let refusal = refusal(&model);
                assert!(refusal.starts_with(&format!("{line} ")) && refusal.contains(cause), "{case}{refusal}");
                assert!(refusal.contains("not valid Python"), "{case}{refusal}");
            }
            None => assert_eq!(outputs(&model), Ok("1".into()), "{case}"),
        }
    }
}

#[test]
fn match_is_a_name_after_a_semicolon() {
    let model = definition("def match(p): return 2 * p", Entry::Snippet("p = 0.25; match(p)".into()), &[]);
    assert_eq!(outputs(&model).unwrap(), "0.5");
}

#[test]
fn the_commands_of_a_notebook_are_named() {
    for (code, parts) in [
        ("!pip install numpy", ["1 `!pip`", "shell command"]),
        ("x = 1\nif x:\n    !ls -l", ["3 `!ls`", "shell command"]),
        ("import math\n%matplotlib inline", ["2 `%matplotlib`", "delete the line"]),
        ("! pip install numpy", ["1 `!`", "shell command"]),
        ("pip install numpy", ["1 `install`", "terminal"]),
        ("%%time\nx = 1", ["1 `%%time`", "delete the line"]),
        ("%time x = f()", ["1 `%time`", "keep the code"]),
        ("t = %timeit f()", ["1 `%timeit`", "notebook"]),
        (">>> x = 1", ["1 `>>>`", "prompt"]),
        ("```python\nx = 1\n```", ["1 ````python`", "Markdown"]),
        ("x = 1\nif !x: pass", ["2 `!`", "`not`"]),
    ] {
        assert_refused(&file(code), &parts);
    }
}

#[test]
fn the_print_of_python_2_is_named() {
    for code in [
        "print 'a'",
        "print\"a\"",
        "print x, y,",
        "print 1",
        "print 'a %d' % x",
        "if x: print x",
        "x = 1; print x",
        "def f():\r\n\tprint f(x)",
        "print [x for x in y]",
        "print {1: 2}",
        "print not x",
        "print \\\n  x",
        "print '''a\nb'''",
        "print -x 'a'",
    ] {
        assert_refused(&file(code), &["`print` ", "Python 2"]);
    }
    for code in ["print('a' x)", "print ('a'", "print\nx y", "x.print y"] {
        assert!(!refusal(&file(code)).contains("Python 2"), "{code}");
    }
}

#[test]
fn pasted_characters_are_named() {
    for (code, parts) in [
        ("x = “a”", ["1 `“`", "smart quote"]),
        ("print(‘a’)", ["1 `‘`", "smart quote"]),
        ("x = \"a”\ny = 1", ["1 `”`", "smart quote"]),
        ("print(f\"a”)\ny = 1", ["1 `”`", "smart quote"]),
        ("print(\"a”, \"c\")", ["1 `”`", "smart quote"]),
        ("x = \"it’s", ["closing quote", "missing"]),
        ("print(f“a”)", ["1 `“`", "smart quote"]),
        ("x =\u{a0}1", ["U+00A0, no-break space", "plain space"]),
        ("if 1:\n\u{a0}\u{a0}x = 1", ["2 `\u{a0}`", "no-break space"]),
        ("if 1:\n    x = 1\n \u{a0} \u{a0}y = 1", ["3 `\u{a0}`", "no-break space"]),
        ("x = 1\n \u{a0}\ny = 1", ["2 `\u{a0}`", "no-break space"]),
        ("x = 1\u{200b}", ["U+200B, zero width space", "delete it"]),
        ("x\u{200d} = 1", ["U+200D, zero width joiner", "delete it"]),
        ("x = 1\n\u{feff}y = 1", ["U+FEFF", "delete it"]),
        ("x = [1,\u{3000}2]", ["ideographic space", "plain space"]),
        ("x = 3 − 1", ["minus sign", "type `-`"]),
    ] {
        assert_refused(&file(code), &parts);
    }
    assert_eq!(outputs(&snippet("len('“\u{a0}\u{200d}')  # ”\u{200b}")).unwrap(), "3");
}

#[test]
fn dice_notation_is_translated() {
    for code in ["3d6", "3D6 + 2", "3d6>=10", "max(3d6, 1)", "[1 + 3d6]", "x = 3d6\nx", "if 3d6 > 1: pass", "3 d6"] {
        assert_refused(&snippet(code), &["dice notation", "sum(dice(3, 6))"]);
    }
    assert_refused(&file("def trial():\n    return 1d20"), &["2 `1d20`", "sum(dice(1, 20))", "import dice"]);
}
