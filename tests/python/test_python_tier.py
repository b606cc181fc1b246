"""The tier that runs any function under CPython."""

import json
import os
import random
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import simpy
from scipy import stats

import montecarlo as mc


@pytest.fixture
def here():
    """Options that play trials in this process, which is quicker to start."""
    with ThreadPoolExecutor(2) as pool:
        yield {"tier": "python", "executor": pool}


def outputs(result):
    return result.to_dict()["outputs"]


def test_scipy_pandas_and_simpy_run_and_a_seed_repeats_on_any_workers():
    table, skewed = pd.DataFrame({"cost": [1.0, 2.0, 6.0]}), stats.skewnorm(4)

    def trial():
        environment = simpy.Environment()
        environment.run(environment.timeout(random.expovariate(1)))
        return {"cost": table.cost.sample().iloc[0], "skew": skewed.rvs(), "time": environment.now}

    with pytest.warns(mc.ModelWarning, match="python tier") as caught:
        one = mc.run(trial, 600, seed=1, threads=1)
    assert len(caught) == 1 and caught[0].filename == __file__
    assert outputs(one) == outputs(mc.run(trial, 600, seed=1, threads=3, tier="python"))
    means = [one[name].estimate for name in one]
    assert means == pytest.approx([3, skewed.mean(), 1], abs=0.25)


def test_no_generator_repeats_its_numbers():
    held = {
        "own": random.Random(1).random,
        "pcg": np.random.default_rng(1).random,
        "legacy": np.random.RandomState(1).rand,
        "legacy pcg": np.random.RandomState(np.random.PCG64(3)).randn,
        "philox": np.random.Generator(np.random.Philox(1)).random,
        "global": random.random,
        "numpy": np.random.rand,
        "helper": lambda: mc.normal(0, 1),
    }
    parent = np.random.default_rng(2)

    def trial():
        return {name: draw() for name, draw in held.items()} | {
            "child": parent.spawn(1)[0].random()
        }

    result = mc.run(trial, 500, seed=1, threads=2, tier="python")
    samples = result.samples()
    assert len(set(np.concatenate(list(samples.values())))) == 9 * 500
    assert samples["pcg"].mean() == pytest.approx(result["pcg"].estimate, rel=1e-12)
    assert held["own"]() == random.Random(1).random()


def test_numpy_is_seeded_even_if_only_the_trial_imports_it():
    def trial():
        return __import__("numpy.random").random.rand()

    one, two = (mc.run(trial, 300, seed=1, threads=it, tier="python") for it in (1, 2))
    assert outputs(one) == outputs(two) and len(one["result"].outcomes) == 300


def test_a_set_of_strings_has_one_order_in_every_worker():
    def trial():
        return next(iter({"a", "b", "c", "d", "e"}))

    assert len(mc.run(trial, 600, threads=3, tier="python")["result"].outcomes) == 1


def test_a_dask_cluster_gives_the_same_answer():
    from dask.distributed import Client

    def trial():
        return np.random.normal() + random.random()

    with Client(
        n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1"
    ) as client:
        result = mc.run(trial, 2000, seed=1, tier="python", executor=client.get_executor())
    assert outputs(result) == outputs(mc.run(trial, 2000, seed=1, tier="python", threads=1))


def test_a_run_in_this_process_changes_nothing(here):
    class Log:
        calls = 0

    seen, state = [], random.getstate()

    def trial():
        Log.calls += 1
        seen.append(1)
        return random.random()

    assert mc.run(trial, 300, **here).trials == 300
    assert (Log.calls, seen, random.getstate()) == (0, [], state)


def test_a_trial_that_differs_when_played_twice_gets_a_warning(here):
    with pytest.warns(mc.ModelWarning, match="played again.*default_rng"):
        mc.run(lambda: np.random.default_rng().random(), 10, **here)
    with pytest.warns(mc.ModelWarning, match="seed of its own"):
        mc.run(lambda: np.random.default_rng(1).random(), 10, **here)


@pytest.mark.parametrize(
    "trial",
    [
        lambda: np.random.default_rng(5).random() < 0.5,
        lambda: np.random.seed(5) or np.random.rand() < 0.5,
        lambda: stats.norm.rvs(random_state=5),
    ],
)
def test_a_trial_with_a_seed_of_its_own_gets_a_warning(here, trial):
    with pytest.warns(mc.ModelWarning, match="seed of its own"):
        mc.run(trial, 10, **here)


def test_a_rare_event_is_not_taken_for_a_seed_of_its_own(here):
    rng = np.random.default_rng(1)
    assert mc.run(lambda: stats.norm.rvs(random_state=rng) > 9, 10, **here).trials == 10
    assert mc.run(lambda: random.Random(random.random()).random() > 1, 10, **here).trials == 10


PITY = """
import random
misses = 0
def trial():
    global misses
    misses += 1
    if misses == 20 or random.random() < 0.001:
        misses = 0
        return True
    return False
"""


@pytest.mark.parametrize("tier", ["auto", "python"])
def test_state_that_carries_over_is_refused(write, here, tier):
    trial, options = write(PITY).trial, here | {"tier": tier, "seed": 1}
    with pytest.raises(mc.ModelError, match=r"(?s)left in `misses`.*fresh_state=True"):
        mc.run(trial, 1000, **options)
    assert mc.run(trial, 300, fresh_state=True, **options)["result"].estimate < 0.02


@pytest.mark.parametrize("tier", ["auto", "python"])
def test_state_in_an_argument_is_refused(here, tier):
    def trial(seen):
        seen.append(random.random())
        return len(seen)

    with pytest.raises(mc.ModelError, match="earlier trials"):
        mc.run(trial, 100, params={"seen": []}, **here | {"tier": tier})


def test_state_that_shows_only_in_rare_trials_is_refused(here):
    pot = [0]

    def trial():
        pot[0] += 1
        return pot[0] if random.random() < 0.0001 else 0

    with pytest.raises(mc.ModelError, match="earlier trials"):
        mc.run(trial, 200_000, seed=1, **here)


def test_a_deck_that_is_only_shuffled_needs_nothing(here):
    deck = list(range(10))

    def shuffled():
        random.shuffle(deck)
        return deck[0]

    def peeked():
        top = deck[0]
        random.shuffle(deck)
        return top

    assert outputs(mc.run(shuffled, 200, seed=1, **here)) == outputs(
        mc.run(shuffled, 200, seed=1, threads=1, **here)
    )
    with pytest.raises(mc.ModelError, match="earlier trials"):
        mc.run(peeked, 200, **here)


def test_an_exception_comes_back_with_its_traceback_and_its_replay(capsys):
    def trial(odds=0.01):
        print("rolling")
        return {}["key"] if random.random() < odds else 1

    errors = []
    for threads in (1, 2):
        with pytest.raises(
            mc.ModelError, match=r'(?s)line \d+, in trial.*\{\}\["key"\].*KeyError'
        ) as caught:
            mc.run(trial, 5000, seed=1, tier="python", threads=threads)
        errors.append(caught.value)
    assert errors[0].trial == errors[1].trial and isinstance(errors[0].__cause__, KeyError)
    with pytest.raises(mc.ModelError, match="KeyError"):
        eval(str(errors[0]).splitlines()[-1].strip(), {"mc": mc, "trial": trial})
    assert mc.replay(trial, seed=1, trial=errors[0].trial - 1, tier="python") == {"result": 1}
    assert capsys.readouterr().out == "rolling\n" * 2


def test_a_worker_that_dies_is_an_error_and_the_save_stays_whole():
    def trial():
        if random.random() < 0.00005:
            os._exit(1)
        return 1

    with pytest.raises(mc.ModelError, match="worker died"):
        mc.run(trial, 10**7, seed=1, tier="python", threads=2, save="run.json")
    assert 0 < mc.load("run.json").trials < 10**7


def test_a_saved_run_holds_no_code_and_resumes_only_with_its_function(write, here, command):
    text = (
        "import random\nSCALE = {}\ndef trial(shift=0):\n  return random.random() * SCALE + shift"
    )
    trial = write(text.format(2)).trial
    mc.run(trial, 100, seed=1, params={"shift": 5}, save="run.json", **here)
    assert json.loads(Path("run.json").read_text())["settings"]["model"]["source"]["text"] == ""
    assert command("report", "run.json")["trials"] == 100
    refused = subprocess.run(
        [sys.executable, "-m", "montecarlo", "resume", "run.json", "-n", "200"],
        capture_output=True,
        text=True,
        check=False,
    )
    assert refused.returncode == 2 and "mc.resume(path, model=trial)" in refused.stderr
    with pytest.raises(ValueError, match="pass the function again"):
        mc.resume("run.json", 200)
    with pytest.raises(ValueError, match="another model"):
        mc.resume("run.json", 200, model=write(text.format(3)).trial)
    resumed = mc.resume(
        "run.json", 300, model=write("\n\n" + text.format(2), "moved").trial, threads=1
    )
    assert outputs(resumed) == outputs(mc.run(trial, 300, seed=1, params={"shift": 5}, **here))


def test_shards_of_two_processes_merge(script, here):
    for index in range(2):
        process = script(
            f"""
            import random, montecarlo as mc
            WORDS = {{"a", "bb", "ccc", "dddd", "eeeee"}}
            class Die:
                def roll(self): return len(random.choice(list(WORDS)))
            mc.run(Die().roll, 100, seed=1, shard=({index}, 2), save="{index}.json", tier="python", threads=1)
            """
        )
        assert process.communicate()[1] == ""
    assert mc.merge(["0.json", "1.json"]).trials == 100


def test_studies_stops_and_series(here):
    def trial(drift=0.0):
        path = np.cumsum(np.random.normal(drift, size=random.randint(2, 4)))
        return {"path": path, "risk": {"a": path[0], "b": path[1] - path[0]}, "total": path[1]}

    study = mc.sweep(trial, 200, over={"drift": [0, 1.5]}, seed=1, **here)
    first, second = study.rows
    assert second["total"].estimate - first["total"].estimate == pytest.approx(3)
    assert second.params == {"drift": 1.5} and len(second["path"].points) == 4
    result = mc.run(
        trial, precision={"total": 0.2}, min_trials=100, drivers="total", seed=1, **here
    )
    assert result.status == "converged" and "risk.a" in str(result)
    assert mc.run(trial, time_limit=0.1, convergence=True, **here).status == "time-limit"
    with pytest.raises(ValueError, match='sampling="sobol" needs a compiled model'):
        mc.run(trial, sampling="sobol", **here)


@pytest.mark.parametrize(
    ("result", "message"),
    [(float("nan"), "NaN"), ({1, 2}, "not a set"), ({1: 2}, "must be a string")],
)
def test_a_result_that_is_no_output_fails_its_trial(here, result, message):
    with pytest.raises(mc.ModelError, match=message):
        mc.run(lambda: result, 10, **here)


def test_what_cannot_be_pickled_runs_in_this_process():
    lock = threading.Lock()

    def trial():
        with lock:
            return random.random()

    with pytest.warns(mc.ModelWarning, match="on one core"):
        assert mc.run(trial, 100, tier="python").trials == 100


def test_a_file_that_does_not_compile_is_imported(write):
    write("import fractions\ndef half(k=1): return fractions.Fraction(k, 2)")
    with pytest.warns(mc.ModelWarning, match="is imported"):
        assert mc.run("model.py:half", 4, params={"k": 3}, threads=1)["result"].estimate == 1.5
