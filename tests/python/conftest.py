"""These tests run against the installed package, and need no checkout."""

import importlib
import json
import subprocess
import sys
import textwrap
import warnings

import pytest

import montecarlo as mc


@pytest.fixture(autouse=True)
def strict(tmp_path, monkeypatch):
    """Each test has a folder of its own, and fails on a warning that it does not expect."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    with warnings.catch_warnings():
        warnings.simplefilter("error", mc.ModelWarning)
        warnings.filterwarnings("ignore", "(?s).*(reference tier|draws no random numbers)")
        yield


@pytest.fixture
def write(tmp_path):
    """Writes a module, and imports it."""
    names = []

    def write(text, name="model"):
        (tmp_path / f"{name}.py").write_text(textwrap.dedent(text))
        importlib.invalidate_caches()
        sys.modules.pop(name, None)
        names.append(name)
        return importlib.import_module(name)

    written, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    yield write
    sys.dont_write_bytecode = written
    for name in names:
        sys.modules.pop(name, None)


@pytest.fixture
def command():
    """Runs the command line, and gives its JSON without the timing."""

    def command(*arguments):
        line = [sys.executable, "-m", "montecarlo", *map(str, arguments), "--format", "json"]
        done = subprocess.run(line, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return {key: value for key, value in json.loads(done.stdout).items() if key != "timing"}

    return command


@pytest.fixture
def script(tmp_path):
    """Starts a script in a process group of its own."""
    started = []

    def script(text, **options):
        (tmp_path / "script.py").write_text(textwrap.dedent(text))
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        started.append(
            subprocess.Popen([sys.executable, "script.py"], start_new_session=True, **options)
        )
        return started[-1]

    yield script
    for process in started:
        process.kill()
        process.wait()
