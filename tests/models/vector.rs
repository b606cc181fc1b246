//! The vector tier's narrow types, hash tables and counts of steps change no result.

use crate::tiers::{all_agree, compare, results, share_handed_back};
use crate::{file, snippet};
use montecarlo::internal::Level;
use montecarlo::internal::model::{Definition, Leftovers, Program, Tier};

#[test]
fn ints_that_outgrow_32_bits_go_on_as_floats() {
    all_agree(&[
        "x = 1\nfor _ in range(randint(0, 32)): x *= 3\nx, x % 1000, x // -7, x & 2**40 - 1, x >> 9",
        "x = 2**30 - 500\nwhile random() < 0.95: x += randint(0, 99)\nx, -x - x",
        "x = -2**30 + 9\nfor _ in range(200):\n if random() < 0.03: x -= 1\nabs(x), x // -1",
        "xs = [randint(0, 2**29) for _ in range(randint(0, 9))]\nsum(xs), max(xs, default=0) * 4, len(set(xs))",
        "int(expovariate(1e-9)), round(gauss(0, 1e9)) + 1, 1 << randint(0, 50), randint(-5, 2**31), randint(2**30 - 3, 2**30 + 3)",
        "a = b = c = d = e = f = g = h = i = j = 9\nfor _ in range(randint(0, 12)): a *= 9; b *= 8; c *= 7; d *= 6; e *= 5; f *= -9; g *= -8; h *= -7; i *= -6; j *= -5\na, b, c, d, e, f, g, h, i, j",
    ]);
}

#[test]
fn operators_on_ints_of_either_sign() {
    all_agree(&[
        "a, b = randint(-10**9, 10**9), choice([-97, -2, -1, 1, 3, 64, 10**9])\na // b, a % b, a // 7, a % 49, a // -3, a % -8",
        "a, b = randint(-99, 99), randint(-99, 99)\na & b, a | b, a ^ b, a << abs(b) % 9, a >> abs(b), 0 << b * b, (a > 0) & (b > 0), (a > 0) | b",
    ]);
}

#[test]
fn labels_and_none_share_32_bits_with_ints() {
    all_agree(&[
        "x = choice([None, 'a', 0, 3, -10**9])\n0 if x is None or x == 'a' else x + 1, x == 0, bool(x), x in (3, 'a')",
        "x, y = choice(['a', 1, None]), choice(['a', 1.0, 0.5, 'b'])\nx == y, str(x) if x else 'none', [x, y].count(1)",
        "xs = [choice(['a', 2]) for _ in range(randint(1, 9))]\nxs.append(random())\nxs.index(xs[0]), xs[0] == 'a', 2.0 in xs",
    ]);
}

#[test]
fn whole_numbers_of_every_size_are_drawn_alike() {
    all_agree(&[
        "sum(randrange(255) for _ in range(300)), sum(randrange(257) for _ in range(300)), randrange(2**19), randrange(2**19 + 1), randrange(1)",
        "n = randint(-5, 1000)\nrandint(1, n) if n > 0 else 0, int(random() * abs(n)), random() <= 0.3, 0.999 < random(), random() < 1e-300",
    ]);
}

#[test]
fn variables_that_trade_places_in_a_loop() {
    all_agree(&[
        "a, b, c = 1, 2.5, 'x'\nfor _ in range(randint(0, 9)): a, b, c = b, c, a\na == 1, b == 1, c == 1",
        "a = b = 0\nwhile random() < 0.9:\n old = a\n for _ in range(randint(0, 3)): a += old + 1\n b = a = a % 50 + (b > old)\na, b",
        "t = 0\nfor i in range(200):\n if i % 3 == 0: t += i * randint(0, 1)\n while i > 197: i -= 1; t += 0.5\nt",
    ]);
}

#[test]
fn large_sets_keep_their_items_and_their_order() {
    all_agree(&[
        "s, n = set(), 0\nwhile len(s) < 160 + n % 3:\n s.add(randrange(180))\n n += 1\n if n % 9 == 0: s.discard(randrange(180))\nn, 7 in s, s.pop(), sum(i * x for i, x in enumerate(s))",
        "s = {'first'}\nfor _ in range(randint(300, 500)):\n s.add(randrange(400) / 2)\n if random() < 0.1: s.discard(randrange(200))\ns.remove('first')\nxs = list(s)\nlen(s), xs[0], xs[-1], 0 in s",
    ]);
}

#[test]
fn lists_of_many_lengths() {
    all_agree(&[
        "xs = [gauss() for _ in range(randint(1, 40))]\nsum(xs), min(xs), max(xs), sorted(xs)[len(xs) // 2], xs.pop(), len(xs)",
        "xs = [random() < 0.5 for _ in range(randint(0, 5))]\nsum(xs), max(xs) if xs else False",
        "xs = list(range(30))\nwhile len(xs) > 3 and random() < 0.9:\n xs.insert(randrange(30), xs.pop(randrange(len(xs))))\n xs.remove(choice(xs))\nsum(i * x for i, x in enumerate(xs))",
        "xs = [randrange(999) for _ in range(2100 if random() < 0.01 else 3)]\nxs.sort(reverse=True)\nxs[0], xs[len(xs) // 2]",
    ]);
}

#[test]
fn large_tables_are_hashed_or_bisected() {
    let source = "import random
KEYS = [f'k{i}' for i in range(5000)]
SIZES, SPARSE, ODD = {key: len(key) for key in KEYS}, {i**3: i for i in range(900)}, set(range(1, 99, 2))
HALVES, SUMS = [i / 2 for i in range(99)], [i // 2 + 1 for i in range(5000)]
def trial():
    key, n = random.choices(KEYS, cum_weights=SUMS)[0], random.randint(-3, 70)
    return SIZES[key], SPARSE.get(n, -1), n in ODD, n / 3 in ODD, HALVES.index(abs(n) % 9), random.choices('abc', [1, 0, 2])[0]";
    assert!(compare(&file(source)));
    let listing = Program::compile(&file(source), Tier::Vector).unwrap().listing().unwrap();
    assert!(listing.contains("search") && listing.contains("bisect") && listing.lines().count() < 80, "{listing}");
}

#[test]
fn the_rows_of_a_sweep_share_their_set_up_and_play_as_if_alone() {
    let source = "import random
SQUARES, NAMES, SHIFT = [i * i for i in range(500)], {f'n{i}': i for i in range(50)}, 0
def trial(k=1, sign=1):
    pair = random.choice([(k, 'a'), (7, 'b')])
    return random.choice(SQUARES) * k + SHIFT, NAMES[f'n{random.randrange(50)}'], str(pair), str(sign * 0.0)";
    let first = Program::compile(&file(source), Tier::Vector).unwrap();
    let mut leftovers = Leftovers::default();
    for row in [
        "k=1 sign=1 SHIFT=0",
        "k=2 sign=1 SHIFT=0",
        "k=1.0 sign=1 SHIFT=0",
        "k=1 sign=0.0 SHIFT=0",
        "k=1 sign=-0.0 SHIFT=0",
        "k=3 sign=-0.0 SHIFT=5",
        "k=True sign=1 SHIFT=5",
        "k=4 SHIFT=5",
    ] {
        let pairs = row.split(' ').filter_map(|pair| pair.split_once('='));
        let settings: Vec<_> = pairs.map(|(name, value)| (name.into(), value.into())).collect();
        let shared = first.with_settings(&settings, &mut leftovers).unwrap();
        let alone = Program::compile(&Definition { settings, ..file(source) }, Tier::Reference).unwrap();
        assert_eq!(shared.parameters(), alone.parameters());
        assert_eq!(results(&shared, Level::best(), 64), results(&alone, Level::best(), 64), "{row}");
    }
}

/// Under any limit, the tape must not finish a trial that the reference would stop.
#[test]
fn the_tape_never_counts_fewer_steps_than_the_reference() {
    for code in [
        "xs = dice(randint(30, 40), 6)\nsum(xs), max(xs), 7 in xs, sorted(xs)[0], len(set(xs)), xs.pop(0)",
        "xs = [choice([(1, 'a' * 300), (1, 'b')]) for _ in range(randint(9, 12))]\nprint(xs)\n(1, 'b') in xs, xs[0] == xs[1]",
        "deck = list(range(52))\nshuffle(deck)\nsum(sample(deck, 20)), choices(range(200), [1] * 200, k=9)[0]",
        "s = set(dice(40, 99))\nfor x in list(s): s.discard(x + 1)\nf'{len(s)} {random():.3f}'\nmin(s), s.pop()",
    ] {
        let limits = std::iter::successors(Some(8), |limit| Some(limit + limit / 4)).take_while(|&limit| limit < 2_000);
        let finishes = |max_steps| {
            let definition = Definition { max_steps, ..snippet(code) };
            Program::compile(&definition, Tier::Vector).is_ok() && share_handed_back(&definition).is_some()
        };
        assert_eq!(limits.map(finishes).collect::<std::collections::BTreeSet<_>>().len(), 2, "{code}");
    }
}

#[test]
fn the_manual_shows_the_real_ir_of_darts() {
    let program = Program::compile(&file(include_str!("../../benches/models/darts.py")), Tier::Vector).unwrap();
    let listing = program.listing().unwrap();
    assert!(include_str!("../../docs/performance.md").contains(&listing), "{listing}");
}
