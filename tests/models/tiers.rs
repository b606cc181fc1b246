//! The vector tier gives what the reference gives, trial for trial and on every instruction set.

use crate::{file, snippet};
use montecarlo::internal::Level;
use montecarlo::internal::model::{BATCH, Columns, Definition, Draws, Halt, Kind, Program, Tier};
use std::path::Path;

/// They leave the last group of lanes partly empty.
const TRIALS: u64 = BATCH as u64 - 7;

/// Each trial's outputs, or else the first trial that fails and why.
pub fn results(program: &Program, level: Level, trials: u64) -> Result<Vec<String>, (u64, String)> {
    let (draws, mut columns) = (Draws::new(5, program.sites().len()), Columns::default());
    match program.runner(level).run(&draws, 1_000..1_000 + trials, &mut columns, &|| false) {
        Err(Halt::Failed { trial, cause }) => return Err((trial, cause.message)),
        other => assert!(other.is_ok()),
    }
    let shown = |trial: usize| {
        let points = columns.points.iter().enumerate().flat_map(|(output, points)| {
            let given = points.iter().enumerate().filter(move |(_, point)| point.kind(trial) != Kind::Missing);
            given.map(move |(index, point)| {
                format!("{output}[{index}] {:?} {:?}", point.kind(trial), point.values[trial])
            })
        });
        let outputs = columns.columns.iter().map(|column| match (column.kind(trial), column.values[trial]) {
            (Kind::Label, index) => format!("{:?}", columns.labels[index as usize]),
            (kind, value) => format!("{kind:?} {value:?}"),
        });
        outputs.chain(points).collect::<Vec<_>>().join(", ")
    };
    Ok((0..trials as usize).map(shown).collect())
}

/// Gives the share of the trials that the vector tier handed back, if every trial finished.
#[track_caller]
pub fn share_handed_back(definition: &Definition) -> Option<f64> {
    let compile = |tier| Program::compile(definition, tier).unwrap_or_else(|error| panic!("{error:#?}"));
    let (reference, vector) = (compile(Tier::Reference), compile(Tier::Vector));
    let expected = results(&reference, Level::best(), TRIALS);
    for level in Level::available() {
        match (&expected, results(&vector, level, TRIALS)) {
            (Ok(expected), Ok(found)) => {
                assert_eq!(expected.iter().zip(&found).find(|(a, b)| a != b), None, "{definition:?}")
            }
            (expected, found) => assert_eq!(expected.as_ref().err(), found.as_ref().err(), "{definition:?}"),
        }
    }
    expected.is_ok().then(|| vector.handed_back() as f64 / (TRIALS as usize * Level::available().count()) as f64)
}

/// Says whether every trial finished. If so, the vector tier must have played them all.
#[track_caller]
pub fn compare(definition: &Definition) -> bool {
    share_handed_back(definition).inspect(|&share| assert_eq!(share, 0.0, "handed back by {definition:?}")).is_some()
}

#[track_caller]
pub fn all_agree(snippets: &[&str]) {
    snippets.iter().for_each(|code| assert!(compare(&snippet(code)), "{code}"));
}

/// The last line of each snippet is `True` in every trial, on both tiers.
#[track_caller]
pub fn always_true(snippets: &[&str]) {
    for code in snippets {
        assert!(compare(&snippet(code)), "{code}");
        let program = Program::compile(&snippet(code), Tier::Vector).unwrap();
        for outputs in results(&program, Level::best(), BATCH as u64).unwrap() {
            assert!(outputs.split(", ").all(|output| output == "Bool 1.0"), "{code}: {outputs}");
        }
    }
}

#[test]
fn the_bundled_and_the_benchmark_models() {
    for folder in ["examples/models", "benches/models", "benches/models/dice", "benches/models/everyday"] {
        for path in
            Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap().map(|entry| entry.unwrap().path())
        {
            if path.extension().is_some_and(|extension| extension == "py") {
                assert!(compare(&file(&std::fs::read_to_string(path).unwrap())));
            }
        }
    }
}

#[test]
fn numbers() {
    all_agree(&[
        "a, b = randint(-9, 9), choice([-4, -1, 3, 7])\na // b, a % b, a / b, a ** 3, b ** (a % 4), -a, ~a, a & b, a << 2, a >> 1, a * 0",
        "x, y = gauss(), uniform(1, 2)\nx // y, x % y, y ** x, x ** 2, y ** 0.5, round(x), round(x, 2), int(x * 9), abs(x), max(x, 0), min(1, y, x)",
        "x = uniform(0.1, 0.9)\nlog(x, 2), asin(x), hypot(x, 2), atan2(x, -1), fsum([x, 1e9, -1e9]), *modf(x * 7), isclose(x, 0.5, abs_tol=0.1), isnan(x)",
        "n = randint(0, 12)\ncomb(n, 3), factorial(n), gcd(n, 18), isqrt(n), prod(range(1, n)), n in range(2, 9, 3), (n > 3) ^ (n < 9)",
        "t = 0\nif random() < 0.5: t += 0.25\nt * 2, t ** 3, t // 2, t or None",
    ]);
}

#[test]
fn only_the_trials_whose_ints_pass_2_to_the_52_are_handed_back() {
    for (code, share) in [
        ("x = 1\nfor _ in range(randint(30, 39)): x *= 3\nx % 1000, x + 1 - x", 0.7),
        (
            "n = randint(0, 2**40)\nif n < 2**37: n += 2**60\nfor _ in range(200): n += 65536\nn % 999, getrandbits(45)",
            0.125,
        ),
        ("sum([2**49] * randint(1, 10)) % 7", 0.2),
    ] {
        assert!((share_handed_back(&snippet(code)).unwrap() - share).abs() < 0.05, "{code}");
    }
}

#[test]
fn branches_loops_and_functions() {
    all_agree(&[
        "n = 0\nwhile True:\n n += 1\n r = random()\n if r < 0.3: continue\n if r > 0.9: break\n n += randint(0, 1)\nn, r",
        "def f(n):\n for i in range(n):\n  for j in range(i):\n   if random() < 0.02: return i, j\n   if j > 4: break\n  else:\n   if i == 9: return None\n return -1, n\nf(randint(0, 12))",
        "a, b = 0, 1\nfor _ in range(randint(0, 30)): a, b = b, a + b\na, b",
        "last = None\nruns = 0\nfor _ in range(200):\n c = choice('HT')\n runs += c != last\n last = c\nruns, last",
        "def make():\n n = 0\n def add(k=1):\n  nonlocal n\n  n += k\n  return n\n return add\nf = make()\nwhile f(randint(1, 6)) < 20: pass\nf(k=0)",
        "x = randint(0, 3)\nx and 6 / x, (1 / x if x else 0), 0 < x < 6 // x, any(random() < 0.1 for _ in range(x * 9)), next((i for i in range(9) if random() < 0.2), None)",
    ]);
}

#[test]
fn lists_and_sets() {
    all_agree(&[
        "a = dice(randint(1, 30), 20)\nb = sorted(a, reverse=True)\nlen(set(a)), b[0], b[-1], sum(b[1::2]), a.count(3), max(a, key=lambda v: v % 7), a == b, 5 in a",
        "a = list(range(20))\nshuffle(a)\nb = a\nb.pop(randint(0, 9))\na.insert(randint(-30, 30), 99)\na.remove(99)\na.reverse()\ndel a[2:randint(0, 6)]\nlen(a), a[3], sum(i * v for i, v in enumerate(b))",
        "seen = set()\nwhile len(seen) < 9: seen.add(randint(1, 12))\nseen -= {3}\nseen.discard(4)\nlen(seen & {1, 2, 5}), seen.pop(), sum(x * y for x, y in zip(seen, range(5)))",
        "deck = [(r, s) for r in range(13) for s in 'CDHS']\nshuffle(deck)\nhand = deck[:5]\nlen({s for _, s in hand}), hand[0][1], sample(deck, 3)[2][0], sum(sample(range(50), 20))",
        "deck = []\nt = 0\nfor _ in range(40):\n if len(deck) < 2:\n  deck = [1, 2, 3, 'A'] * 2\n  shuffle(deck)\n c = deck.pop()\n t += 11 if c == 'A' else c\nt",
        "row = [0] * 9\nfor _ in range(randint(0, 20)):\n new = row[:]\n new[randrange(9)] += row[0] + 1\n row = new\nfirst, *rest = row\nfirst, max(rest)",
        "a = [random() for _ in range(1500)]\na.sort()\na[700]",
    ]);
}

#[test]
fn tables_labels_and_printing() {
    all_agree(&[
        "r = dice(randint(3, 6), 6)\nprint(*r, ', '.join(str(x) for x in r))\nrandom() < 0.5 and sum(r), {1, 2} <= set(r), set(r) < {1, 2, 3, 4}",
        "T = {i * 7: i for i in range(40)}\np = 0\nwhile p < 200: p += randint(1, 6) + T.get(p, 0)\np, p in T",
        "P = {'a': {'a': 0.9, 'b': 0.1}, 'b': {'a': 0.5, 'b': 0.5}}\ns = 'a'\nfor _ in range(30): s = 'a' if random() < P[s]['a'] else 'b'\ns, s.upper()",
        "G = [[1, 2], [3, 4, 5]]\nrow = choice(G)\nrow[randrange(len(row))], choices('xyz', [1, random(), 2])[0], f'{randint(1, 3)} heads'",
        "x = random()\nprint(f'{x:.2f}', [x], dice(randint(1, 3), 6), '%d of %s' % (x, x), 'a' + str(x))\n{'x': x if x < 0.5 else None, 'big': x > 0.5}",
    ]);
}

#[test]
fn a_module_level_list_is_fresh_in_each_trial() {
    assert!(compare(&Definition {
        fresh_state: true,
        ..file(
            "import random\nURN = [0, 1]\ndef trial(urn=URN):\n for _ in range(9): urn.append(random.choice(URN))\n return sum(URN)"
        )
    }));
}

#[test]
fn the_same_trial_fails_first() {
    for code in [
        "1 / randint(0, 300)",
        "dice(randint(1, 100), 6)[1]",
        "gauss(0, uniform(-0.01, 2))",
        "x = 2\nwhile random() < 0.4: x *= x\nx",
        "n = randint(0, 200)\nwhile n != 1: n = n // 2 if n % 2 == 0 else 3 * n + 1\nn",
        "if random() < 0.99: x = 1\nx",
        "exp(expovariate(0.007))",
    ] {
        assert!(!compare(&snippet(code)), "{code}");
    }
}

#[test]
fn what_it_cannot_take_is_declined_with_its_line() {
    for (code, line) in [
        ("n = randint(1, 6)\nlist(range(0, 9, n))[-1]", 2),
        ("def f():\n return 1 if random() < 0.7 else max(f(), f()) + 1\nf()", 2),
        ("a = dice(5, 6)\nb = 1\nc = sorted(a, reverse=random() < 0.5)\nc[0]", 3),
    ] {
        let program = Program::compile(&snippet(code), Tier::Auto).unwrap();
        assert_eq!(
            (program.tier(), program.notices()[0].place.as_ref().unwrap().line),
            (Tier::Reference, line),
            "{code}"
        );
        assert!(Program::compile(&snippet(code), Tier::Vector).is_err());
    }
}

#[test]
fn a_copy_of_a_generator_fails_on_either_tier() {
    let model = file(
        "import copy, random\nrng = random.Random()\ndef trial(): return copy.deepcopy(rng).random() == rng.random()",
    );
    let program = Program::compile(&model, Tier::Auto);
    assert!(program.is_err() || program.is_ok_and(|program| results(&program, Level::best(), 10).is_err()));
}

#[test]
fn long_loops_and_deep_helpers_compile() {
    let helpers: String =
        (1..=10).map(|depth| format!("def f{depth}(x): return f{0}(x) + f{0}(x / 2)\n", depth - 1)).collect();
    for code in
        [&format!("def f0(x): return x * random()\n{helpers}f10(random())"), "sum(random() for _ in range(100000))"]
    {
        assert_eq!(Program::compile(&snippet(code), Tier::Auto).unwrap().tier(), Tier::Vector);
    }
}
