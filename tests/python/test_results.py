"""The calls and their results, beside the command line."""

import pickle
import random
import statistics
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import montecarlo as mc

COST = """
import random
from montecarlo import pert

def trial(budget=50, extra=0):
    total = pert(30, 40, 80) + extra
    path = [total * step for step in range(random.randint(1, 3))]
    size = random.choice(["small", "<b>&large"])
    return {"total": total, "over": total > budget, "size": size, "path": path, "late": total if total > 60 else None}

def cheap():
    return {"total": pert(30, 40, 80) - 1}
"""


def without_timing(result):
    return {key: value for key, value in result.to_dict().items() if key != "timing"}


@pytest.fixture
def cost(write):
    return write(COST)


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        (
            {"params": {"budget": 45}, "percentiles": [80], "confidence": 0.9},
            "--set budget=45 --quantiles 80 --confidence 90",
        ),
        ({"sampling": "sobol", "convergence": True}, "--sampling sobol --convergence"),
        ({"sensitivity": True}, "--sensitivity"),
        ({"drivers": "total", "tier": "reference"}, "--drivers total"),
        (
            {"relative_precision": {"total": "5%"}, "min_trials": 100},
            "--relative-precision total=5% --min-trials 100",
        ),
    ],
)
def test_keywords_mean_what_the_flags_do(cost, command, options, flags):
    expected = command("run", "model.py:trial", "-n", 1024, "--seed", 1, *flags.split())
    assert without_timing(mc.run(cost.trial, 1024, seed=1, **options)) == expected
    assert without_timing(mc.run("model.py:trial", 1024, seed=1, **options)) == expected


def test_outputs_agree_with_the_samples(cost):
    result = mc.run(cost.trial, 2e3, seed=1)
    samples = result.samples()
    assert (result.seed, result.trials, result.status, list(result)) == (
        1,
        2000,
        "complete",
        list(samples),
    )
    total = np.sort(samples["total"])
    assert result["total"].estimate == pytest.approx(total.mean())
    assert result["total"].sd == pytest.approx(total.std(ddof=1))
    assert result["total"].percentile(83.5) == pytest.approx(total[1669], rel=1e-3)
    assert result["total"].tail_mean(90) == pytest.approx(total[1800:].mean(), rel=1e-3)
    assert samples["over"].dtype == bool and result["over"].estimate == samples["over"].mean()
    assert result["size"].outcomes[1]["count"] == (samples["size"] == "small").sum()
    assert result["late"].count == (~np.isnan(samples["late"])).sum()
    assert samples["path"].shape == (2000, 3)
    assert result["path"].points[2]["estimate"] == pytest.approx(np.nanmean(samples["path"][:, 2]))
    assert result["path[1]"].percentile(50) == pytest.approx(
        np.nanmedian(samples["path"][:, 1]), rel=0.01
    )
    replayed = mc.replay(cost.trial, seed=1, trial=7)
    assert (replayed["total"], replayed["size"]) == (samples["total"][6], samples["size"][6])
    assert list(result.samples(5)["total"]) == list(samples["total"][:5])


def test_reports_keep_labels_as_text(cost):
    result = mc.run(cost.trial, 500, seed=1)
    assert str(result).startswith("trial with budget=50, extra=0\n500 trials, seed 1")
    page = ElementTree.fromstring(result._repr_html_())
    assert "<b>&large" in page.find("pre").text and not [
        it for it in page.iter() if it.tag.endswith("}b")
    ]
    assert (
        result.plot("cost.svg", chart="exceedance") == Path("cost.svg").read_text() != result.plot()
    )
    frame = result.to_frame()
    assert (
        frame.query("output == 'total' and statistic == 'mean'").estimate.item()
        == result["total"].estimate
    )
    with pytest.raises(ValueError, match=r"\.svg"):
        result.plot("cost.png")


def test_studies(cost, command):
    study = mc.sweep(
        cost.trial,
        500,
        over={"budget": np.array([40, 50]), "extra": [0, 2.5]},
        seed=1,
        percentiles=[50],
    )
    expected = command(
        "run",
        "model.py:trial",
        "-n",
        500,
        "--seed",
        1,
        "--sweep",
        "budget=40,50",
        "--sweep",
        "extra=0,2.5",
        "--quantiles",
        50,
    )
    assert [run["outputs"] for run in expected["runs"]] == [
        row.to_dict()["outputs"] for row in study.rows
    ]
    row, alone = (
        study.rows[3],
        mc.run(cost.trial, 500, params={"budget": 50, "extra": 2.5}, seed=1, percentiles=[50]),
    )
    assert row.params == alone.params and str(row) == str(alone)
    assert row["total"].percentile(77) == alone["total"].percentile(77)
    assert list(row.samples(9)["total"]) == list(alone.samples(9)["total"])
    assert "<svg" in study._repr_html_() and len(study.to_frame()) > 4

    first, second = mc.compare([cost.trial, cost.cheap], 500, seed=1).rows
    assert first["total"].estimate - second["total"].estimate == pytest.approx(1)
    assert "total" in first._repr_html_()
    with pytest.raises(ValueError, match="percentiles="):
        first["total"].percentile(50)


def test_the_games(command):
    darts = mc.darts(1000, start=101, seed=1)
    assert without_timing(darts) == command("darts", "-n", 1000, "--start", 101, "--seed", 1)
    assert darts["throws"].percentile(90) == darts.to_dict()["quantiles"][4]["estimate"]
    skeeball = mc.skeeball(1000, aim=(24, 5), spread=6, seed=1)
    assert without_timing(skeeball) == command(
        "skeeball", "-n", 1000, "--aim", "24,5", "--spread", 6, "--seed", 1
    )
    points = [it["value"] for it in skeeball["points"].outcomes for _ in range(it["count"])]
    assert skeeball["points"].sd == pytest.approx(statistics.stdev(points))
    assert skeeball["points"].tail_mean(80) == pytest.approx(statistics.mean(points[800:]))


def test_each_side_opens_the_others_saved_runs(cost, command):
    whole = without_timing(mc.run(cost.trial, 900, seed=1))
    for index in range(2):
        mc.run(cost.trial, 900, seed=1, shard=(index, 2), save=f"{index}.json")
    assert (
        without_timing(mc.merge(["0.json", "1.json"]))
        == whole
        == command("merge", "0.json", "1.json")
    )
    command("run", "model.py:trial", "-n", 300, "--seed", 1, "--save", "run.json")
    assert (
        without_timing(mc.resume("run.json", 900)) == whole == without_timing(mc.load("run.json"))
    )
    command("darts", "-n", 100, "--sweep", "start=21,41", "--save", "darts.json")
    assert [row.params for row in mc.load("darts.json").rows] == [{"start": 21}, {"start": 41}]
    with pytest.raises(FileExistsError, match="overwrite=True"):
        mc.run(cost.trial, 10, save="run.json")


def test_shards_with_other_data_do_not_merge():
    data = [0.0] * 100
    for index in range(2):
        data[0] = float(index)
        mc.run(lambda: random.choice(data), 100, seed=1, shard=(index, 2), save=f"{index}.json")
    with pytest.raises(ValueError, match="different settings"):
        mc.merge(["0.json", "1.json"])


def test_results_and_errors_pickle(cost):
    result = mc.run(cost.trial, 500, seed=1, confidence=0.9)
    copy = pickle.loads(pickle.dumps(result))
    assert (without_timing(copy), copy.tier, str(copy)) == (
        without_timing(result),
        result.tier,
        str(result),
    )
    assert copy["total"].percentile(33) == pickle.loads(pickle.dumps(result["total"])).percentile(
        33
    )
    error = pickle.loads(pickle.dumps(mc.ModelError("failed", 3, 1)))
    assert (str(error), error.trial, error.seed) == ("failed", 3, 1)


@pytest.mark.parametrize(
    ("options", "kind", "message"),
    [
        ({"n": 0}, ValueError, "^n must"),
        ({"n": 2.5}, ValueError, "^n must"),
        ({"n": "many"}, TypeError, "^n must"),
        ({"seed": -1}, ValueError, "^seed"),
        ({"threads": 1000}, ValueError, "^threads"),
        ({"params": {"bugdet": 1}}, TypeError, "no parameter 'bugdet'"),
        ({"params": [1]}, TypeError, "^params"),
        ({"precision": -1}, ValueError, "^precision="),
        ({"precision": {"cost": 1}}, ValueError, "^precision=.*no output"),
        ({"time_limit": "soon"}, ValueError, "^time_limit="),
        ({"confidence": 0.1}, ValueError, "^confidence="),
        ({"percentiles": [0.1, 0.9]}, ValueError, "median is 50"),
        ({"tier": "fast"}, ValueError, "^tier"),
        (
            {"sensitivity": True, "convergence": True},
            ValueError,
            "convergence=True cannot be used with sensitivity=True",
        ),
        ({"shard": (0, 2), "save": "a.json", "n": 10}, ValueError, "shard= needs seed="),
        ({"save": "nowhere/a.json"}, OSError, "nowhere"),
        ({"executor": 2}, TypeError, "^executor"),
        ({"model": 3}, TypeError, "^model"),
        ({"model": "missing.py"}, FileNotFoundError, "missing.py"),
    ],
)
def test_bad_arguments_name_keywords(cost, options, kind, message):
    with pytest.raises(kind, match=message) as caught:
        mc.run(**{"model": cost.trial} | options)
    assert "--" not in str(caught.value)


def test_the_helpers_draw_from_random():
    def draws():
        return mc.dice(2, 6), mc.normal(p10=1, p90=2, low=1), mc.pert(1, 2, 9), mc.correlated(0.5)

    random.seed(1)
    first = draws()
    random.seed(1)
    assert draws() == first != draws()
    assert statistics.mean(mc.lognormal(10, 2) for _ in range(4000)) == pytest.approx(10, abs=0.15)
    assert np.corrcoef(np.transpose([mc.correlated([[1, 0.6], [0.6, 1]]) for _ in range(4000)]))[
        0, 1
    ] == pytest.approx(0.6, abs=0.05)
    assert (
        mc.triangle(1, 2, 9, at=0.3)
        == mc.replay(lambda: mc.triangle(1, 2, 9, at=0.3), seed=1, trial=1)["result"]
    )
    with pytest.raises(ValueError, match="low, mode, high"):
        mc.pert(3, 2, 1)
