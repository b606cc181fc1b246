//! State that objects, classes, caches and iterators would carry from one call of a trial to the next.

use crate::{file, outputs};

const START: &str = "\
import copy, functools, heapq, itertools, random
from collections import Counter, defaultdict, deque, namedtuple
from dataclasses import dataclass, field
from enum import Enum
class Box:
    made = 0
    shared = []
    def __init__(self): self.count = 0
    def bump(self):
        self.count += 1
        return self.count
    @property
    def next(self): return self.bump()
    def __call__(self): return self.bump()
@dataclass
class Record:
    count: int = 0
    items: list = field(default_factory=list)
class Side(Enum):
    A = 1
def naturals():
    n = 0
    while True:
        n += 1
        yield n
def counted(f):
    calls = 0
    def wrapper():
        nonlocal calls
        calls += 1
        return calls + f()
    return wrapper
def rare(): return random.random() < 1e-7
";

fn verdict(set_up: &str, body: &str) -> Result<String, String> {
    let text = format!("{START}{set_up}\ndef trial():\n    {}", body.replace('\n', "\n    "));
    outputs(&file(&text)).map_err(|refusal| refusal.message)
}

/// Each expression changes what the set-up made, and gives a value that shows it.
const CHANGES: &[(&str, &str, &str)] = &[
    ("x = Box()", "x.count += 1", "x.count"),
    ("x = Box()", "x.bump()", "x.count"),
    ("x = Box()", "x.next", "x.count"),
    ("x = Box()", "x()", "x.count"),
    ("x = Box()", "setattr(x, 'count', x.count + 1)", "x.count"),
    ("x = Box(); f = x.bump", "f()", "x.count"),
    ("x = Box(); f = functools.partial(Box.bump, x)", "f()", "x.count"),
    ("x = [Box()]", "copy.copy(x)[0].bump()", "x[0].count"),
    ("", "Box.made += 1", "Box.made"),
    ("", "type(Box()).made += 1", "Box().made"),
    ("", "Box().shared.append(1)", "len(Box.shared)"),
    ("x = Record()", "x.items.append(1)", "len(x.items)"),
    ("x = Record()", "copy.copy(x).items.append(1)", "len(x.items)"),
    ("x = namedtuple('P', 'a')([])", "x.a.append(1)", "len(x[0])"),
    ("Side.A.seen = 0", "Side.A.seen += 1", "Side(1).seen"),
    ("x = Counter()", "x['a'] += 1", "x['a']"),
    ("x = Counter()", "x.update('a')", "x.total()"),
    ("x = defaultdict(list)", "x[0].append(1)", "len(x[0])"),
    ("x = deque()", "x.append(1)", "len(x)"),
    ("x = deque(range(99))", "x.rotate()", "x[0]"),
    ("x = []", "heapq.heappush(x, 1)", "len(x)"),
    ("x = naturals()", "next(x)", "next(x)"),
    ("x = itertools.count()", "next(x)", "next(x)"),
    ("x = itertools.cycle([1, 2, 3])", "next(x)", "next(x)"),
    ("x = iter(range(10**9))", "next(x)", "next(x)"),
    ("f = counted(lambda: 0)", "f()", "f()"),
    ("@functools.cache\ndef pile(): return []", "pile().append(1)", "len(pile())"),
];

#[test]
fn state_that_every_trial_changes_is_refused() {
    let passes = |(set_up, change, value): &&(&str, &str, &str)| {
        !verdict(set_up, &format!("{change}\nreturn {value}")).is_err_and(|message| message.contains("earlier trials"))
    };
    assert_eq!(Vec::from_iter(CHANGES.iter().filter(passes)), [&("", "", ""); 0]);
}

#[test]
fn state_that_only_a_rare_trial_changes_is_refused() {
    let passes = |(set_up, change, value): &&(&str, &str, &str)| {
        !verdict(set_up, &format!("if rare(): {change}\nreturn {value}"))
            .is_err_and(|message| message.contains("earlier trials"))
    };
    assert_eq!(Vec::from_iter(CHANGES.iter().filter(passes)), [&("", "", ""); 0]);
}

#[test]
fn a_cache_of_draws_is_refused() {
    let cached = "@functools.lru_cache(maxsize=None)\ndef skill(player): return random.random()";
    assert!(verdict(cached, "return skill(1)").unwrap_err().contains("earlier trials"));
    let by_map = "return sum(map(skill, [1]))";
    assert!(verdict(cached, by_map).unwrap_err().contains("earlier trials"));
    let lazy = "class Lazy:\n    @functools.cached_property\n    def luck(self): return random.random()\nx = Lazy()";
    assert!(verdict(lazy, "return x.luck").unwrap_err().contains("earlier trials"));
    assert!(verdict("x = defaultdict(random.random)", "return x[1]").unwrap_err().contains("earlier trials"));
}

#[test]
fn state_that_cannot_reach_the_result_is_let_be() {
    let cases = [
        ("", "x = Box()\nx.bump()\nreturn x.count"),
        ("x = Box()", "x.bump()\nreturn 1"),
        ("x = Box()", "x.count = 0\nreturn x.bump()"),
        ("x = Record()", "y = copy.deepcopy(x)\ny.items.append(1)\nreturn len(y.items)"),
        ("x = Box()", "return copy.copy(x).bump()"),
        ("x = Counter()", "x[random.randint(1, 6)] += 1\nreturn 1"),
        ("x = Counter('a')", "return x['a'] + x[random.random()]"),
        ("x = deque([1])", "y = x.copy()\nreturn y.pop()"),
        ("x = deque()", "x.clear()\nx.append(1)\nreturn len(x)"),
        ("x = defaultdict(lambda: 1)", "return x[random.randint(1, 9)]"),
        ("@functools.cache\ndef one(n): return n // n", "return one(random.randint(1, 500))"),
        ("@functools.lru_cache\ndef one(n): return n // n", "return one(random.randint(1, 500))"),
        ("@functools.cache\ndef one(n): return 1", "return one(0) if rare() else 1"),
        ("class Id:\n    ids = itertools.count()\n    def __init__(self): self.id = next(Id.ids)", "Id()\nreturn 1"),
        ("class Id:\n    n = 0\n    def __init__(self): Id.n += 1; self.id = Id.n; self.hp = 1", "return Id().hp"),
    ];
    let wrong = cases.map(|(set_up, body)| (set_up, verdict(set_up, body)));
    assert!(wrong.iter().all(|(_, found)| found.as_deref() == Ok("1")), "{wrong:#?}");
}
