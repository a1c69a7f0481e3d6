"""Results cross into other processes, and long calls show their progress."""

import os
import pickle
import pty
import shutil
import subprocess
import sys

import joblib
import pytest
from pandas.testing import assert_frame_equal

import swarm_sweep as ss

GRID = {
    "runs": 9,
    "iterations": 30,
    "algorithm": {"name": "pso", "omega": [0.4, 0.7, 0.9], "phi": [1, 2, 3]},
    "landscape": "sphere",
}
OWN = {"function": lambda x: x @ x, "domain": [(0, 1), (-2, 2)], "goal": 0.01}
EXPERIMENTS = {
    "a grid": GRID,
    "a function": {**GRID, "landscape": OWN, "curves": True},
    "a race": {**GRID, "adaptive": "best"},
    "a rule": {**GRID, "algorithm": {"rule": "x = x + c*rand()*(g - x)", "c": [1, 2]}},
    "a table": {"runs": 1, "algorithm": "gcba", "dataset": {"path": "table.csv"}},
}


@pytest.mark.parametrize("kind", EXPERIMENTS)
@pytest.mark.parametrize("out", [None, "out"])
def test_results_are_pickled_whole(table, kind, out):
    results = ss.run(EXPERIMENTS[kind], out, report=False)
    pickled, runs = pickle.dumps(results), results.runs
    shutil.rmtree("out", ignore_errors=True)
    os.remove("table.csv")
    copy = pickle.loads(pickled)
    assert_frame_equal(copy.runs, runs)
    assert_frame_equal(copy.cells, results.cells)
    assert copy.html() == results.html() and copy.tuning == results.tuning


def test_joblib_returns_results_plots_and_answers():
    def work(seed):
        results = ss.tune({**GRID, "seed": seed})
        return results, results.plots, results.tuning

    for results, plots, tuning in joblib.Parallel(2)(map(joblib.delayed(work), [1, 2])):
        assert str(tuning) == results.summary and len(plots) > 0
        assert all(plot.png == results.plots[name].png for name, plot in plots.items())


SLOW = """
import time, swarm_sweep as ss
ss.minimize(lambda x: time.sleep(0.002) or 1, [(0, 1)], maxiter=25)
"""


def test_a_terminal_gets_a_bar_and_a_pipe_none():
    ours, theirs = pty.openpty()
    subprocess.run([sys.executable, "-c", SLOW], stderr=theirs, check=True)
    frames = os.read(ours, 10_000).decode().split("\r")
    assert "[###" in frames[1] and "left" in frames[1] and not "".join(frames[-2:]).strip()
    assert not subprocess.run([sys.executable, "-c", SLOW], capture_output=True).stderr


def test_a_notebook_gets_one_that_is_updated_and_cleared(python):
    notebook = """
import sys
from types import SimpleNamespace as Stub
def display(forms, raw, display_id=None):
    print(forms["text/html"])
    return Stub(update=display)
sys.modules["IPython"] = Stub(get_ipython=lambda: Stub(kernel=1), display=Stub(display=display))
"""
    frames = python(notebook + SLOW).splitlines()
    assert frames[0].startswith('<progress value="0.') and frames[0] != frames[1]
    assert frames[-1] == ""
