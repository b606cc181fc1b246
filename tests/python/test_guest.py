"""The package leaves the process that hosts it as it should be."""

import os
import pty
import random
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import montecarlo as mc

ENDLESS = """
import random, sys, montecarlo as mc
def trial(): return random.random()
try:
    mc.run(trial, 10**14, tier="{tier}", threads=2, save="run.json", save_every=0.05)
except KeyboardInterrupt:
    print("interrupted", mc.run(trial, 10).trials)
"""


def wait_for_trials(path):
    for _ in range(6000):
        if Path(path).exists() and mc.load(path).trials:
            return
        time.sleep(0.01)
    raise AssertionError("the run counted no trials")


@pytest.mark.parametrize("tier", ["auto", "python"])
def test_ctrl_c_raises_after_saving(script, tier):
    process = script(ENDLESS.format(tier=tier))
    wait_for_trials("run.json")
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate() == ("interrupted 10\n", "")
    assert mc.load("run.json").status == "interrupted"


def test_other_threads_keep_running():
    run = threading.Thread(
        target=mc.run, args=(lambda: random.random(),), kwargs={"time_limit": 1, "save": "run.json"}
    )
    run.start()
    statuses = set()
    while run.is_alive():
        statuses.add(mc.load("run.json").status if Path("run.json").exists() else None)
    assert "partial" in statuses


def test_it_works_after_a_fork_and_in_multiprocessing(script):
    process = script(
        """
        import multiprocessing, random, montecarlo as mc
        def trial(): return random.random()
        def run(tier): return mc.run(trial, 3000, seed=1, threads=2, tier=tier)
        def check(tier, expected): assert run(tier)["result"].estimate == expected
        if __name__ == "__main__":
            tiers = ["auto", "python"]
            expected = [run(tier)["result"].estimate for tier in tiers]
            for method in ("fork", "spawn"):
                context = multiprocessing.get_context(method)
                with context.Pool(1) as pool:
                    print([it["result"].estimate for it in pool.map(run, tiers)] == expected)
                child = context.Process(target=check, args=("python", expected[1]))
                child.start()
                child.join()
                print(child.exitcode)
        """
    )
    assert process.communicate()[0].split() == ["True", "0"] * 2


def test_a_compiled_run_loads_nothing_heavy_and_installs_no_handler(script):
    process = script(
        """
        import random, signal, sys, montecarlo as mc
        def caught(): return [line for line in open("/proc/self/status") if "SigCgt" in line]
        import threading; threading.Thread(target=int).start()
        before = caught()
        str(mc.run(lambda: random.random(), 1000))
        print(caught() == before, {"numpy", "pandas", "loky", "cloudpickle", "tqdm"} & set(sys.modules))
        """
    )
    assert process.communicate() == ("True set()\n", "")


def test_a_long_run_shows_progress_only_in_a_terminal(script):
    text = "import random, montecarlo as mc\nmc.run(lambda: random.random(), time_limit=1.5, threads=1)"
    reader, terminal = pty.openpty()
    subprocess.run(["stty", "cols", "80", "rows", "24"], stdin=terminal, check=True)
    watched, piped = script(text, stderr=terminal), script(text)
    assert (watched.wait(), piped.communicate()[1]) == (0, "")
    os.set_blocking(reader, False)
    assert b"trials/s" in os.read(reader, 10_000)


COMMAND = [sys.executable, "-m", "montecarlo"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_the_command_reports_and_saves_on_a_signal(number):
    line = [*COMMAND, "skeeball", "-n", "1e15", "--save", "run.json", "--save-every", "50ms"]
    with subprocess.Popen(
        line, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        wait_for_trials("run.json")
        process.send_signal(number)
        out, errors = process.communicate()
    assert (process.returncode, "interrupted" in out, "Traceback" in errors) == (
        128 + number,
        True,
        False,
    )


def test_the_command_ends_quietly_when_its_pipe_is_closed():
    line = [*COMMAND, "darts", "--transcript", "--games", "1e9", "--seed", "1"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (0, b"")
