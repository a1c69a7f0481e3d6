"""These tests run against the installed wheel, each in an empty folder."""

import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def command():
    return Path(sys.executable).with_name("sweep")


@pytest.fixture(scope="session")
def sweep(command):
    """Runs the wheel's command, and checks its exit code."""

    def call(*arguments, code=0):
        done = subprocess.run([command, *map(str, arguments)], capture_output=True, text=True)
        assert done.returncode == code, done.stderr
        return done

    return call


@pytest.fixture(scope="session")
def python():
    """Runs a program in a new interpreter, and returns what it printed."""

    def call(program):
        done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return call


@pytest.fixture
def table():
    """Classes that columns a and d decide, with a constant column and a missing value."""
    import numpy as np
    import pandas as pd

    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(90, 12)).round(3), columns=list("abcdefghijkl"))
    frame["kind"] = np.where(frame.a + frame.d + rng.normal(0, 0.4, 90) > 0, "yes", "no")
    frame["c"] = 7.0
    frame.loc[3, "b"] = np.nan
    frame.to_csv("table.csv", index=False)
    return frame
