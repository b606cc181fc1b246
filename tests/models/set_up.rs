//! Module-level values are what CPython would make them, or the model is refused with the line and a way round.

use crate::{assert_refused, definition, file, flag, outputs, refusal, snippet};
use montecarlo::internal::mention::spelt;
use montecarlo::internal::model::{Definition, Entry, Program, Tier};

fn showing_a(set_up: &str) -> Definition {
    file(&format!("import random\ndef trial(): return str(A)\n{set_up}"))
}

fn script(text: &str) -> Definition {
    definition(text, Entry::Script(vec!["x".into()]), &[])
}

#[test]
fn statements_that_can_run_give_pythons_value() {
    for (set_up, value) in [
        ("A = []\ndef get(): return A\nget().append(1)", "[1]"),
        ("A = []\npush = A.append\npush(1)", "[1]"),
        ("def add(x, to=[]):\n to.append(x)\n return to\nadd(1)\nA = add(2)", "[1, 2]"),
        ("G = (x for x in range(3))\nnext(G)\nA = list(G)", "[1, 2]"),
        ("K = 1\nG = (x * K for x in [1, 2])\nK = 5\nA = list(G)\nK = 7", "[5, 10]"),
        ("A, B = [], []\ndef keep(items, x): items.append(x)\nkeep(A, B)\nB.append(2)", "[[2]]"),
        ("A, H = [], []\ndef keep(f): H.append(f)\nkeep(lambda: A.append(1))\nH[0]()", "[1]"),
        ("A, B = [{'hit': 0.5}], [{'hit': 0.5}]\nfor unit in A + B: unit['hit'] = 0.9", "[{'hit': 0.9}]"),
        ("A, B = [[1]], [[2]]\na, b = A + B\na.append(9)", "[[1, 9]]"),
        ("ids = (i for i in range(9))\ndef fresh(): return next(ids)\nfresh()\nA = fresh()", "1"),
        (
            "def make():\n c = 0\n def add():\n  nonlocal c\n  c += 1\n  return c\n return add\nf = make()\nf()\nA = f()",
            "2",
        ),
        ("import sys\nA = 0.5\nprint(trial())\nsys.exit()\nA = 0.9", "0.5"),
        ("A = 0.5\nraise SystemExit\nA = 0.9", "0.5"),
        ("B = 0\nfor i in range(30000): B += 1\nA = 0\nfor i in range(B): A += 2", "60000"),
    ] {
        assert_eq!(outputs(&showing_a(set_up)).unwrap(), value, "{set_up}");
    }
}

#[test]
fn statements_that_cannot_run_do_no_harm_if_they_only_read() {
    for harmless in [
        "results = []\nresults.append(input())",
        "import matplotlib.pyplot as plt\nfig, ax = plt.subplots()\nax.plot(A)\nplt.show()",
        "import numpy as np\nprint(np.mean(A))",
        "hands = []\nfor _ in range(9):\n hand = A[:]\n random.shuffle(hand)\n hands.append(hand.pop())",
        "n = int(input())\nprint(sum(trial() == '' for _ in range(n)) / n)",
        "def main():\n try:\n  n = eval(input())\n except ValueError:\n  exit()\n print(trial(), len(A))\nmain()",
        "class Shown:\n def show(self, items):\n  self.count = len(items)\nShown().show(A)",
        "while True: pass",
        "get_ipython().run_line_magic('timeit', 'trial()')",
        "print(trial())\nassert False",
        "import heapq, operator\nprint(heapq.nlargest(1, A), sorted([A], key=operator.itemgetter(0)))",
        "import pandas\ntable = pandas.DataFrame({'a': A})\ntable['b'] = 1",
    ] {
        assert_eq!(outputs(&showing_a(&format!("A = [2, 1]\n{harmless}"))).unwrap(), "[2, 1]", "{harmless}");
    }
}

#[test]
fn what_they_could_change_is_refused_with_its_line() {
    for change in [
        "import piles; piles.tidy(A)",
        "import functools; functools.reduce(lambda a, b: A.append(a), [1, input()])",
        "(lambda items: items.pop())(**{'items': A}, **input())",
        "class Pile:\n def take(self, items): items.pop()\ninput(Pile().take(A))",
        "class Pile:\n def __init__(self, items): self.items = items\ninput(Pile(A).items.pop())",
        "match input():\n case [A]: pass",
        "for B in [A] + [input()]: B.clear()",
        "def later():\n yield A.pop()\ninput(list(later()))",
        "get_ipython().run_cell_magic('time', '', 'A = 1\\nprint(trial())')",
        "from elsewhere import *",
        "globals()['A'] = 1",
        "print(trial())\nA = [3]",
        "def trial(): return str(A)\nif input(): exit()\nA.pop()",
        "import collections; queue = collections.deque([A])\ninput(queue.popleft().pop())",
        "import collections; queue = collections.deque()\nqueue.appendleft(A)\ninput(queue.pop().pop())",
        "try: raise ValueError(A, input())\nexcept ValueError as error: error.args[0].pop()",
        "import typing; input(typing.cast(list, A).pop())",
        "import copy; input(copy.copy([A])[0].pop())",
        "import numpy as np\nfor B in np.random.choice([A], 1): B.pop()",
        "class Settings:\n A[0] = input()",
        "class Settings:\n own = A\n own.pop(input())",
        "class Settings:\n global A\n A = 5",
        "def taker():\n (yield).pop()\ntaken = taker()\nnext(taken)\ntaken.send(A)",
    ] {
        let text = format!("A = [2, 1]\n{change}\ndef trial(): return str(A)");
        let text =
            if change.contains("trial") { format!("def trial(): return str(A)\nA = [2, 1]\n{change}") } else { text };
        assert!(outputs(&file(&text)).is_err(), "{change}");
        assert_refused(&file(&text), &["--set A=VALUE", "which line"]);
        assert_eq!(outputs(&definition(&text, Entry::Function(None), &[("A", "7")])).unwrap(), "7", "{change}");
    }
    for change in ["names.update(A=1)", "names['A'].pop()"] {
        assert_refused(
            &file(&format!("names = globals()\nA = [3]\n{change}\ndef trial(): return len(A)")),
            &["`globals`"],
        );
    }
    assert_refused(&showing_a("A = {1}\nA.symmetric_difference_update({input()})"), &["4 `input`"]);
    let cached =
        "import functools\n@functools.cache\ndef A(): return [1]\ninput(A().pop())\ndef trial(): return len(A())";
    assert_refused(&file(cached), &["4 `input`"]);
    assert_refused(&showing_a("A = 0.5\nassert A > 0.9, 'bad'"), &["4 `A > 0.9`", "bad"]);
    assert_refused(&file("import math\nmath.pi = 3\ndef trial(): return math.pi"), &["2 `math.pi`"]);
}

#[test]
fn a_guard_that_may_exit_before_the_trial_is_defined_does_no_harm() {
    let guarded = "A = []\ntry: import numpy\nexcept ImportError: exit()\nA.append(1)\ndef trial(): return str(A)";
    assert_eq!(outputs(&file(guarded)).unwrap(), "[1]");
}

#[test]
fn the_way_round_names_the_value_to_set() {
    assert_refused(&showing_a("def ask(): return int(input())\nn = ask()\nA = [0] * n"), &["`input`", "--set n=VALUE"]);
    assert_refused(&showing_a("A = [1, 2]\nrandom.shuffle(A)"), &["shuffles", "move the shuffle into the trial"]);
    let logged = file("import loguru\nlogger = loguru.logger\ndef trial():\n logger.info('x')\n return 1");
    let diagnostic = outputs(&logged).unwrap_err();
    assert!(
        diagnostic
            .others
            .iter()
            .chain([&*diagnostic])
            .all(|own| !spelt(own.help.as_deref().unwrap_or_default(), flag).contains("--set"))
    );
}

#[test]
fn all_unsupported_things_are_listed_at_once() {
    let diagnostic =
        outputs(&file("def f(): return open('x')\ndef trial():\n with f(): pass\n return 1j")).unwrap_err();
    assert_eq!(diagnostic.others.len(), 2, "{diagnostic:?}");
}

#[test]
fn a_script_gets_the_same_guarantee() {
    assert_eq!(
        outputs(&script("a = [[1]]\nfor r in a + a: r.append(2)\nimport pylab\npylab.plot(a)\nx = str(a)")).unwrap(),
        "[[1, 2, 2]]"
    );
    assert_eq!(outputs(&script("import pylab\nx = next((i for i in [4]), 0)\npylab.plot(x)")).unwrap(), "4");
    assert_refused(&script("a = [[1]]\nfor r in a + a: r.append(input())\nx = len(a[0])"), &["2 `input`"]);
    assert_refused(&script("import piles\na = [2, 1]\nb = {'k': a}\npiles.tidy(b['k'])\nx = a[0]"), &["4 `piles`"]);
    let program = Program::compile(&script("x = 1\nprint(bytes(x))"), Tier::Auto).unwrap();
    assert!(program.missing_prints()[0].message.contains("what line 2 prints is missing"));
}

#[test]
fn a_setting_that_the_model_would_undo_is_refused() {
    let with = |text: &str, name, value| definition(text, Entry::Function(None), &[(name, value)]);
    for rework in
        ["rate = rate / 100", "rate /= 100", "part = rate / 100; rate = part", "import numpy; rate = numpy.log1p(rate)"]
    {
        assert_refused(
            &with(&format!("rate = 5\n{rework}\ndef trial(): return rate"), "rate", "5"),
            &["reworks `rate`"],
        );
    }
    let normalised = "P = [1, 3]\nfor i in range(2): P[i] /= 4\ndef trial(): return P[0]";
    assert_refused(&with(normalised, "P", "[2, 2]"), &["2 `for", "reworks `P`"]);
    let reset = "bank = 10\ndef reset():\n global bank\n bank = 10\ndef trial():\n reset()\n return bank";
    assert_refused(&with(reset, "bank", "2"), &["4 `bank`", "no effect"]);
    assert_refused(&with("def trial(n=1):\n n = 3\n return n", "n", "2"), &["2 `n`", "no effect"]);
    assert_refused(&with("R = [0.1]\ndef trial(): return R[0]", "R", "returns.csv"), &["looks like a file"]);
    assert_refused(&with("def trial(fair=True): return fair", "fair", "no"), &["where the model has a bool"]);
    assert_eq!(outputs(&with("n = input()\nn = int(n)\ndef trial(): return n", "n", "5")).unwrap(), "5");
    assert_eq!(outputs(&with("def trial(n=1):\n n = n * 2\n return n", "n", "2")).unwrap(), "4");
    let counted = "n = 1\nT = []\nfor n in range(3): T.append(n)\ndef trial(): return n, str(T)";
    assert_eq!(outputs(&with(counted, "n", "9")).unwrap(), "9 [0, 1, 2]");
}

#[test]
fn a_rework_is_found_however_it_is_written() {
    let with = |text: &str, value| {
        definition(&format!("def trial(): return str(rate)\n{text}"), Entry::Function(None), &[("rate", value)])
    };
    for rework in [
        "rate, cap = 5, 9\nrate, cap = rate / 100, cap / 100",
        "rate = 5\nrate: float = rate / 100",
        "rate = 0\nrate /= 100",
        "rate = 5\nif rate > 6: rate = 6",
        "rate = 5\ndef share(): return rate / 100\nrate = share()",
        "rate = 5\ndef scale():\n global rate\n old = rate\n rate = old / 100\nscale()",
        "rate = 5\ndef main():\n global rate\n rate /= 100\n print(trial())\nmain()",
    ] {
        assert_refused(&with(rework, "7"), &["reworks `rate`"]);
    }
    assert_refused(&with("import numpy\nrate = [1, 3]\nrate[0] /= numpy.sum(rate)", "[2, 2]"), &["reworks `rate`"]);
    assert_refused(&with("rate = list(range(3))", "history"), &["where the model has several values"]);
    for harmless in [
        "rate = 0\nfor i in range(3): rate += i",
        "import sys\nrate = 5\nrate = int(sys.argv[1]) if sys.argv[1:] else rate",
        "def start():\n global rate, rates\n rate = 5\n rates = [rate]\nstart()",
        "rate = 5\nfor _ in range(3):\n rate *= 2\n print(trial())",
    ] {
        assert_eq!(outputs(&with(harmless, "7")).unwrap(), "7", "{harmless}");
    }
}

#[test]
fn a_setting_that_the_trial_never_sees_is_refused() {
    let with = |text: &str, value| definition(text, Entry::Function(None), &[("S", value)]);
    assert_refused(&with("S = [1]\ndef trial():\n S[:] = [1]\n return S[0]", "[9]"), &["3 `S[:]", "no effect"]);
    assert_refused(&with("S = {}\ndef trial():\n S['k'] = 1\n return S['k']", "{'k': 9}"), &["no effect"]);
    assert_refused(&with("S = 1\ndef get(): return S\ndef trial(S=1): return get()", "9"), &["never reads"]);
    assert_eq!(outputs(&with("S = [1, 1]\ndef trial():\n S[0] = 1\n return sum(S)", "[9, 9]")).unwrap(), "10");
}

#[test]
fn state_that_carries_over_is_refused_unless_it_is_meant_to_start_afresh() {
    for (start, body) in [
        ("S = 0", "global S\n S += 1\n won = S >= 10 or random() < 0.01\n if won: S = 0\n return won"),
        ("S = 0", "global S\n S += 1\n return S > 5_000_000"),
        ("S = {'calls': 0}", "S['calls'] += 1\n return S['calls'] % 250000 == 0"),
        ("S = list(range(52))", "shuffle(S)\n return S.pop()"),
        ("S = [1, 2, 3]", "top = S[0]\n shuffle(S)\n return top"),
        ("S = [5, 6]", "if random() < 1e-9: S.reverse()\n return S[0]"),
        ("S = False", "global S\n if randint(1, 10**9) == 777: S = True\n return S"),
        ("S = (i for i in range(10**9))", "return next(S)"),
        ("S = 0", "global S\n S += 1\n return S * (randint(1, 10**9) == 777)"),
        ("S = 0", "global S\n S = S + 1 if random() < 0.5 else 0\n return S == 40"),
        ("S = False", "global S\n last, S = S, random() < 0.001\n return last and S"),
        ("S = 'ok'", "global S\n if randint(1, 10**9) == 777: S = 'broken'\n return S"),
        ("S = {'n': 0, 'bad': 0}", "S['n'] += 1\n if randint(1, 10**9) == 777: S['bad'] = 1\n return S['bad']"),
        ("S = [9, 5]", "if randint(1, 10**9) != 777: return 0\n return S.pop()"),
        ("S = {'a': {'n': 0}}", "S['a']['n'] += 1\n return S['a']['n'] > 10**6"),
        ("S = []", "S.append(random())\n return len(S) > 10**6"),
        ("S = list(range(9000))", "if not S: return 0\n S.pop()\n return 1"),
        ("def new(n=0):\n def f():\n  nonlocal n\n  n += 1\n  return n\n return f\nS = new()", "return S() > 10**6"),
    ] {
        let model = file(&format!("from random import *\n{start}\ndef trial():\n {body}"));
        assert_refused(&model, &["earlier trials left in `S`", "--fresh-state"]);
        assert!(outputs(&Definition { fresh_state: true, ..model }).is_ok(), "{body}");
    }
    assert_refused(&file("def trial(seen=[]):\n seen.append(1)\n return len(seen)"), &["a parameter's default"]);
}

#[test]
fn state_that_no_result_depends_on_is_harmless() {
    for (start, body) in [
        ("S = 0", "global S\n S += 1\n if S % 1000 == 0: print(S)\n return random()"),
        ("S = []", "x = random()\n S.append(x)\n return x"),
        ("S = 0", "global S\n S = 10\n S += randint(1, 6)\n return S"),
        ("S = [0, 0]", "S[:] = [0, 0]\n S[randint(0, 1)] += 1\n return S[0]"),
        ("S = list(range(52))", "shuffle(S)\n return S[0]"),
        ("S = list(range(9))", "shuffle(S)\n top = S.pop()\n S.insert(0, top)\n return top"),
        ("S = {}", "k = randint(1, 9)\n if k not in S: S[k] = k * k\n return S[k]"),
        ("S = 0", "global S\n x = random()\n if x > S: S = x\n return x"),
        ("S = input()", "global S\n S = random()\n return S"),
        ("S = 0", "global S\n if randint(1, 10**9) == 777: S += 1\n if S == 1: print(S)\n return random()"),
        ("S, IS_SURE = 0.3, False", "global S\n if IS_SURE: S = 1\n return random() < S"),
        ("S = None", "global S\n if S is None: S = [1, 2]\n return choice(S)"),
        ("S = [{'skill': 0.6, 'wins': 0}]", "own = choice(S)\n own['wins'] += 1\n return own['skill']"),
        ("S = [{'wins': 0}, {'wins': 0}]", "own = choice(S)\n own['wins'] += 1\n return [own][0] is S[0]"),
        ("S = [1]", "n = randint(0, 30)\n while len(S) <= n: S.append(2 * S[-1])\n return S[n]"),
        ("S = []", "S.append(random())\n return S[-1]"),
        ("S = [0, 0]", "S[:] = [0, 0]\n if randint(1, 10**9) == 777: S[0] = 1\n return S[0]"),
    ] {
        let model = file(&format!("from random import *\n{start}\ndef trial():\n {body}"));
        assert!(outputs(&model).is_ok(), "{}", refusal(&model));
    }
}

#[test]
fn a_function_that_gives_true_or_nothing_is_refused() {
    let hit = "from random import random\ndef hit():\n if random() < 0.25: return True\n";
    assert_refused(&file(hit), &["3 `True`", "add `return False`"]);
    assert_refused(&file(&format!("{hit}def trial():\n won = hit()\n return won, 1")), &["add `return False`"]);
    for body in [
        "return hit() or hit()",
        "if random() < 0.5: return hit()\n return False",
        "if hit():\n  won = True\n  return won",
        "if hit(): return WON",
        "if hit(): return 'won'",
    ] {
        assert_refused(&file(&format!("{hit}WON = 1\ndef trial():\n {body}")), &["or nothing"]);
    }
    for body in
        ["return hit() or False", "won = hit()\n if won: return won\n return 0", "n = 0\n n += 1\n if hit(): return n"]
    {
        assert!(outputs(&file(&format!("{hit}def trial():\n {body}"))).is_ok(), "{body}");
    }
    assert!(outputs(&file(&format!("{hit}def trial(): return bool(hit())"))).is_ok());
    assert!(outputs(&file("from random import random\ndef trial():\n x = random()\n if x < 0.5: return x")).is_ok());
}

#[test]
fn a_seed_that_would_replay_numbers_is_refused_and_any_other_gets_a_notice() {
    let twice = "import numpy as np\ndef f(s): return np.random.default_rng(seed=s).poisson(9)\n";
    let twice = file(&format!("{twice}def trial():\n s = np.random.randint(10**9)\n return f(s) < f(s)"));
    assert_refused(&twice, &["2 `np.random.default_rng(seed=s)`", "same seed is used twice"]);
    assert!(Program::compile(&twice, Tier::Vector).is_err());
    let twins =
        "import random\na = random.Random(1)\nb = random.Random(1)\ndef trial(): return a.random() - b.random()";
    assert_refused(&file(twins), &["3 `b =", "same seed"]);
    assert_refused(
        &file(&twins.replace("Random(1)", "Random()").replace("def", "a.seed(1); b.seed(1)\ndef")),
        &["same seed"],
    );
    for seeding in
        ["r = random.Random()\nr.seed(1)", "r = random.Random(x=1)", "def main(): random.seed(1)\nr = random"]
    {
        let model = file(&format!("import random\n{seeding}\ndef trial(): return r.random()"));
        assert!(Program::compile(&model, Tier::Auto).unwrap().notices()[0].message.contains("a seed"), "{seeding}");
    }
    assert!(outputs(&snippet("seed(1); random()")).is_ok());
}

#[test]
fn a_function_that_is_set_has_its_sites_last() {
    let text = "from random import random\ndef calm(): return 0\ndef wild(): return random()\n\
                def trial(rule):\n luck = random()\n rule()\n return luck";
    let luck = |rule| outputs(&definition(text, Entry::Function(None), &[("rule", rule)])).unwrap();
    assert_eq!(luck("calm"), luck("wild"));
}

#[test]
fn a_seed_from_the_clock_needs_no_clock() {
    let text =
        "import random, time\ndef trial():\n    random.seed(int(time.time() * 1000))\n    return random.randint(1, 1)";
    assert_eq!(outputs(&file(text)).unwrap(), "1");
}
