"""Live functions on the compiled tiers: each gives what CPython gives, or is left to CPython."""

import math
import random
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import montecarlo as mc

PRELUDE = """
import abc, collections, dataclasses, enum, functools, math, random, statistics, string, typing
import numpy as np
"""

# Each has a `model` that draws nothing, so its result can be compared with a plain call.
COMPILED = {
    "scalars": """
        A, B, C, D = 3, 0.1, float("inf"), "it's \\n é"
        def model(): return A + B + (C > 1) + len(D) + math.pi + len(string.digits)
    """,
    "changed globals and defaults": """
        RATE = 1
        def model(a=[1, 2], *, b=RATE): return RATE + sum(a) + b
        RATE = 50
        model.__defaults__[0].append(7)
    """,
    "aliased lists": """
        row = [0]
        grid = [row, row, {"k": row}]
        def model():
            grid[0][0] = 5
            return row[0] + grid[1][0] + grid[2]["k"][0] + (grid[0] is row)
    """,
    "long lists": """
        floats, ints, flags = [i / 7 for i in range(999)], tuple(range(99)), [True, False] * 50
        mixed = [1, 2.5] * 50 + [list(np.arange(100.0))[7]]
        scalars = list(np.arange(100.0))
        def model(): return floats[998] + ints[-1] // 2 + sum(flags) + (flags[0] is True) + sum(mixed) + ((scalars[9] > 0) + (scalars[9] > 0))
    """,
    "collections": """
        c, q = collections.Counter("aab"), collections.deque([1, 2], 2)
        d, o = collections.defaultdict(int, {1: 2}), collections.OrderedDict(b=1, a=2)
        s, f, r, empty = {"x", "y"}, frozenset({(1, 2)}), range(2, 9, 3), set()
        def model():
            return c["a"] + c["z"] + q.maxlen + d[1] + list(o.values())[0] + len(s | f) + r[-1] + len(empty)
    """,
    "closures": """
        def make(k):
            def add(x): return x + k
            return add
        def outer():
            import math as m
            table = [make(1), make(20)]
            def factorial(n): return 1 if n < 2 else n * factorial(n - 1)
            def inner(): return table[0](0) + table[1](0) + factorial(4) + m.sqrt(4)
            return inner
        model = outer()
    """,
    "a cell that two closures share": """
        def outer():
            total = 99
            def reset():
                nonlocal total
                total = 0
            def add(x):
                nonlocal total
                total += x
            def play():
                reset(); add(2); add(3)
                return total
            return play
        model = outer()
    """,
    "decorators": """
        def doubled(f):
            @functools.wraps(f)
            def wrapper(*a, **k): return 2 * f(*a, **k)
            return wrapper
        @functools.lru_cache(None)
        def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
        @doubled
        @doubled
        def model(x=3): return x + fib(10)
    """,
    "a partial": """
        def power(a, b, /, c=1, d=2): return a**b + c * d
        model = functools.partial(power, 2, 3, d=10)
    """,
    "a bound method": """
        class Base(abc.ABC):
            bonus = 1
            table = {"a": [1]}
            def __init__(self, n): self.n = n; self.__secret = 4
            def worth(self): return self.n + self.__secret
            @abc.abstractmethod
            def play(self): ...
        class Game(Base):
            __slots__ = ("extra",)
            def worth(self): return super().worth() * 2
            @property
            def half(self): return self.n / 2
            @staticmethod
            def one(): return 1
            @classmethod
            def name(cls): return cls.__name__
            def play(self, k=2):
                return k * self.worth() + self.half + self.one() + len(self.name()) + self.bonus + self.extra + self.table["a"][0] + self.me.n
            def draw(self): return sys.stdout
        import sys
        game = Game(5)
        game.n, game.extra, game.me, Base.bonus = 7, 1000, game, 100
        Game.one = staticmethod(lambda: 30)
        model = game.play
    """,
    "a callable object": """
        class Model:
            def __call__(self): return self.x
        model = Model()
        model.x = 4
    """,
    "records": """
        @dataclasses.dataclass(frozen=True, order=True)
        class Card:
            rank: int
            suit: str = "s"
        @dataclasses.dataclass
        class Hand:
            cards: list = dataclasses.field(default_factory=list)
            most: typing.ClassVar[int] = 5
            def __post_init__(self): self.seen = len(self.cards)
        Point = collections.namedtuple("Point", "x y", defaults=[9])
        class Pair(typing.NamedTuple):
            a: int
            b: int = 2
            def total(self): return self.a + self.b
        hand, worth, p, pair = Hand([Card(2), Card(9)]), {Card(2): 20}, Point(1), Pair(5)
        hand.cards.append(Card(3))
        def model():
            return max(hand.cards).rank + hand.seen + worth[Card(2)] + p.y + Point(0).y + pair.total() + Hand().most + len(repr(Card(1)))
    """,
    "enums": """
        class Suit(enum.Enum):
            A = (1, 2)
            B = (3, 4)
            def __init__(self, low, high): self.high = high
            def twice(self): return 2 * self.high
        class Level(enum.IntEnum):
            LOW = enum.auto()
            HIGH = 7
            TOP = 7
        chosen = {Suit.B: Level.TOP}
        def model(): return chosen[Suit.B] + Suit.A.twice() + len(Level) + len(Suit.B.name)
    """,
    "ordering and exceptions": """
        class Bust(ValueError): pass
        @functools.total_ordering
        class N:
            def __init__(self, n): self.n = n
            def __eq__(self, o): return self.n == o.n
            def __lt__(self, o): return self.n < o.n
        a = N(1)
        def model():
            try: raise Bust()
            except ValueError: return 1 + (N(2) >= a)
    """,
    "arrays": """
        a, b = np.linspace(0, 1, 101), np.arange(200).reshape(2, 100)
        c, flags, words = np.asfortranarray(np.eye(3) + [1, 2, 3]), np.arange(70) > 9, np.array(["a", "bc"])
        half, yes = np.float64(0.5), np.bool_(True)
        def model(): return a[33] + b[1, 7] // 2 + c[0, 2] + flags.sum() + len(words[1]) + half + (yes + yes)
    """,
    "a dataclass whose attribute was assigned": """
        @dataclasses.dataclass
        class Plan:
            rate: float = 1.0
        Plan.rate = 5.0
        def model(): return 10 * Plan().rate + Plan.rate
    """,
    "columns of one table": """
        table = np.arange(300.0).reshape(100, 3)
        x, y = table[:, 0], table[::-1, 1]
        def model(): return x[5] + y[0]
    """,
    "shadowed names": """
        def sum(items): return 42
        class random:
            @staticmethod
            def random(): return 0.25
        from math import floor as ceil
        normal = statistics.NormalDist(1, 2)
        def model(): return sum([1]) + random.random() + ceil(1.5) + normal.stdev
    """,
    "a function that was defined again": """
        def f(): return 1
        old = f
        def f(): return 10
        def model(): return old() + f()
    """,
    "strings over several lines": '''
        def outer():
            def inner(a=(1,
                         2)):
                return a[1] + len("""a
                b""")
            return inner
        model = outer()
    ''',
}

UNDER_CPYTHON = {
    "float32": "a = np.array([0.1], np.float32)\ndef model(): return float(a[0] * 3)",
    "uint8": "a = np.array([200], np.uint8)\ndef model(): return int((a + a)[0])",
    "a subclass of float": "class F(float):\n  def __add__(s, o): return 7\nx = F(1)\ndef model(): return x + 1",
    "a subclass of dict": "class D(dict):\n  def __missing__(s, k): return 7\nd = D()\ndef model(): return d[1]",
    "a masked array": "a = np.ma.array([1.0, 9.0], mask=[0, 1])\ndef model(): return a.sum()",
    "a view": "a = np.zeros(4); b = a[1:]\ndef model():\n  b[0] = 5\n  return a[1]",
    "a large integer": "def model(): return (2**70 + 5) % 7",
    "a list that holds itself": "a = [1]; a.append(a)\ndef model(): return a[1][1][0]",
    "an attribute of a function": "def f(): pass\nf.n = 3\ndef model(): return f.n",
    "a docstring": "class A:\n  'abc'\ndef model(): return len(A.__doc__)",
    "a descriptor": "class D:\n  def __get__(s, o, k): return 4\nclass A: d = D()\ndef model(): return A().d",
    "a set in two places": "a = {1.5j}; b = [a]\ndef model():\n  a.add(1)\n  return len(b[0])",
    "no source": "exec('def model(): return 8')",
    "an import inside": "def model():\n  import fractions\n  return fractions.Fraction(1, 4)",
    "a metaclass": "class M(type):\n  def __len__(c): return 6\nclass A(metaclass=M): pass\ndef model(): return len(A)",
    "generators in one state": "a, b = random.Random(1), random.Random(1)\ndef model(): return a.random() - b.random()",
    "distributions with one seed": """
        from scipy import stats
        a, b = stats.norm(), stats.norm()
        a.random_state = b.random_state = 1
        def model(): return a.rvs() - b.rvs()
    """,
    "a patched distribution": """
        from scipy import stats
        a = stats.norm()
        a.rvs = lambda: 3.0
        def model(): return a.rvs()
    """,
    "gaps": """
        own = float("nan")
        cells = np.array(["a", np.nan, math.nan, own], dtype=object)
        def model(): return (cells[1] is np.nan) + 2 * (math.nan in list(cells)) + 4 * (cells[3] is own)
    """,
    "attributes of subclasses": """
        class Die(random.Random):
            def __init__(self, bias=0): super().__init__(1); self.bias = bias
        class Bag(collections.Counter): size = 0
        class Table(collections.defaultdict):
            def __init__(self, k): super().__init__(int, a=k); self.k = k
        class Prices(np.ndarray): tax = 0
        die, bag, table, prices = Die(1), Bag("aa"), Table(100), np.ones(2).view(Prices)
        bag.size, prices.tax = 10, 1000
        def model():
            own = die.bias + bag.size + table.k + prices.tax
            return own + die.randrange(1) + bag["a"] + table["a"] + table.default_factory() + prices[1]
    """,
    "computed names": """
        rate_a, x, formula, unrelated = 5, 30, "x * 2", (i for i in "ab")
        def model(k="a"): return globals().get(f"rate_{k}", 0) + eval(formula)
    """,
    "a shared cell": COMPILED["a cell that two closures share"].replace(
        "return total", "return total + 2**70 % 2"
    ),
    "enum attributes": COMPILED["enums"].replace("return chosen", "return 2**70 % 2 + chosen"),
    "records": COMPILED["records"].replace("return max", "return 2**70 % 2 + max"),
    "a method": COMPILED["a bound method"].replace("return k *", "return 2**70 % 2 + k *"),
    "decorators": COMPILED["decorators"].replace("return x +", "return 2**70 % 2 + x +"),
}


def defined(write, text):
    import textwrap

    return write(PRELUDE + textwrap.dedent(text)).model


def estimate(result):
    [name] = result
    return result[name].estimate


@pytest.mark.parametrize("name", COMPILED)
def test_a_compiled_function_has_the_values_of_the_call(write, name):
    model = defined(write, COMPILED[name])
    result = mc.run(model, 4, seed=1)
    assert result.tier in ("vector", "reference")
    assert estimate(result) == pytest.approx(model(), rel=1e-14)


@pytest.mark.parametrize("name", UNDER_CPYTHON)
def test_what_cannot_be_carried_over_runs_under_cpython(write, name):
    model = defined(write, UNDER_CPYTHON[name])
    with (
        pytest.warns(mc.ModelWarning, match="python tier") as caught,
        ThreadPoolExecutor(1) as pool,
    ):
        result = mc.run(model, 4, seed=1, executor=pool)
    assert (result.tier, len(caught)) == ("python", 1)
    assert estimate(result) == float(model())


@pytest.mark.parametrize("tier", ["auto", "python"])
def test_a_patched_library_is_used_as_it_is(monkeypatch, tier):
    monkeypatch.setattr(random, "gauss", lambda mean, sd: 1000)
    monkeypatch.setattr(math, "tau", 7.0)
    monkeypatch.setattr(np.random, "normal", lambda: 0.5)
    result = mc.run(
        lambda: random.gauss(0, 1) + math.tau + np.random.normal(), 4, tier=tier, threads=1
    )
    assert estimate(result) == 1007.5


@pytest.mark.parametrize("tier", ["auto", "python"])
def test_other_modules_are_read_as_they_are_now(write, tier):
    config = write("N = 1\nscale = 2\ndef scaled(x): return x * scale", "config")
    model = write(
        "import config\nfrom config import N, scaled\nscale = 100\ndef f(): return scaled(N) + config.N + scale"
    )
    config.N, config.scale = 10, 3
    assert estimate(mc.run(model.f, 4, tier=tier, threads=1)) == 113
    config.scale = 4
    assert estimate(mc.run(model.f, 4, tier=tier, threads=1)) == 114


def test_a_module_that_a_function_imports_or_assigns_is_copied_too(write):
    config = write("import random\nrng = random.Random(1)\nN = 1\ndef get(): return N", "config")
    model = write(
        "def f():\n import config\n before = config.rng.random()\n config.N = 5\n return config.get(), before"
    )
    with pytest.warns(mc.ModelWarning, match="python tier"):
        result = mc.run(model.f, 200, threads=2)
    assert (result["result_1"].estimate, config.N) == (5, 1)
    assert len(result["before"].outcomes) == 200


def test_members_of_a_module_are_found_by_computed_names(write):
    write(
        "rate = 5\ndef __getattr__(name):\n if name != 'late': raise AttributeError(name)\n return 10",
        "config",
    )
    model = write(
        "import config\nNAME = 'rate'\ndef f(): return hasattr(config, NAME) + config.late"
    )
    assert estimate(mc.run(model.f, 4, tier="python", threads=1)) == 11


def test_numpy_raises_what_it_was_asked_to():
    def model():
        return np.minimum(1 / np.arange(2.0), 9).sum()

    with (
        np.errstate(divide="raise"),
        pytest.warns(mc.ModelWarning, match="seterr"),
        pytest.raises(mc.ModelError, match="FloatingPointError"),
    ):
        mc.run(model, 4, threads=1)


def test_source_that_was_edited_after_the_import_is_not_used(write, tmp_path):
    model = write("def f(): return 1")
    (tmp_path / "model.py").write_text("def f(): return 22")
    with pytest.warns(mc.ModelWarning, match="source has changed"):
        assert estimate(mc.run(model.f, 4, threads=1)) == 1


def test_lambdas_on_one_line_are_told_apart(write):
    model = write("a, b, c = lambda: 1, lambda: 2 + 0 * len([]), (lambda: lambda: 3)()")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        results = [mc.run(it, 4, threads=1) for it in (model.a, model.b, model.c)]
    assert [estimate(result) for result in results] == [1, 2, 3]
    assert sys.version_info < (3, 11) or all(result.tier == "vector" for result in results)


def test_the_bits_are_those_of_the_command_line(write, command):
    write(
        """
        import random
        class Base:
            def luck(self): return random.random()
        def card(): return random.randint(1, 13)
        """,
        "cards",
    )
    model = write(
        """
        import random
        import numpy as np
        import cards
        from montecarlo import pert
        rng = np.random.default_rng()
        RETURNS = np.linspace(-1, 1, 500)
        def die(sides):
            def roll(): return random.randint(1, sides)
            return roll
        d6, d8 = die(6), die(8)
        class Game(cards.Base):
            def bonus(self): return random.gauss(0, 1)
        game = Game()
        def bold(): return random.random()
        def trial(years=3, strategy=bold):
            total = d6() + d8() + late() + cards.card() + game.luck() + game.bonus() + pert(1, 2, 5)
            growth = rng.choice(RETURNS, years).sum() + strategy()
            return total, growth, total > 20
        def cautious(): return random.random() / 2
        def late(): return random.expovariate(1)
        """
    )
    for params, flags in [
        ({}, []),
        (
            {"years": 5, "strategy": model.cautious},
            ["--set", "years=5", "--set", "strategy=cautious"],
        ),
    ]:
        result = mc.run(model.trial, 500, seed=3, params=params).to_dict()
        del result["timing"]
        assert result == command("run", "model.py", "-n", 500, "--seed", 3, *flags)


def test_a_failure_names_the_users_line_and_can_be_replayed(write, capsys):
    model = write(
        """
        import random
        LIMIT = [1, 2]

        def ratio(hits):
            return 10 / hits

        def trial(shots=3):
            hits = random.randint(0, shots)
            print("hits:", hits)
            return ratio(hits)
        """
    )
    with pytest.raises(mc.ModelError, match=r"model\.py:6") as caught:
        mc.run(model.trial, 1000, seed=1, params={"shots": 50})
    call = str(caught.value).splitlines()[-1].strip()
    assert call == f"mc.replay(trial, seed=1, trial={caught.value.trial}, params={{'shots': 50}})"
    with pytest.raises(mc.ModelError, match="divides by zero"):
        eval(call, {"mc": mc, "trial": model.trial})
    assert capsys.readouterr().out == "hits: 0\n"


def test_a_trial_that_passes_a_limit_moves_the_run_to_cpython():
    def trial():
        return 3 ** random.choice([2] * 50 + [60]) % 10

    with pytest.warns(mc.ModelWarning, match="in trial"):
        result = mc.run(trial, 500, seed=1, threads=1, save="run.json")
    assert (result.tier, result.trials, mc.load("run.json").trials) == ("python", 500, 500)


def test_the_warning_names_the_line_that_uses_the_value(write):
    model = write(
        "import numpy as np\nsmall = np.ones(3, np.int8)\ndef trial():\n  x = 1\n  return small[0] + x"
    )
    with pytest.warns(mc.ModelWarning, match=r"(?s)`small`.*int8.*model\.py:5: return small"):
        mc.run(model.trial, 4, threads=1)
    with pytest.raises(mc.ModelError, match="int8"):
        mc.run(model.trial, 4, tier="reference")


@pytest.mark.parametrize("tier", ["auto", "python"])
def test_arguments_keep_their_identity(tier):
    class Account:
        def __init__(self, balance):
            self.balance = balance

    shared = [0]

    def trial(account, items, label="a"):
        items[0] = 5
        return account.balance + shared[0] + len(label)

    params = {"account": Account(100), "items": shared, "label": "true"}
    assert estimate(mc.run(trial, 4, params=params, tier=tier, threads=1)) == 109
    assert shared == [0]


def test_a_million_floats_are_saved_and_the_command_line_resumes_them(command):
    data = np.random.default_rng(1).normal(size=1_000_000)

    def trial():
        return data[random.randrange(len(data))]

    mc.run(trial, 1000, seed=1, save="run.json", threads=1)
    whole = mc.run(trial, 3000, seed=1, threads=1)
    assert whole.tier == "vector" and set(whole.samples(50)["result"]) <= set(data)
    assert command("resume", "run.json", "-n", 3000)["outputs"] == whole.to_dict()["outputs"]


def test_too_much_data_to_save_is_refused_before_the_run(tmp_path):
    data = [0.5] * 2_000_000
    with pytest.raises(ValueError, match="save= holds at most 16 MiB"):
        mc.run(lambda: random.choice(data), 10, save="run.json")
    assert not list(tmp_path.iterdir())
