"""Python functions as landscapes."""

import multiprocessing
import os
import shutil
import threading
import traceback
from pathlib import Path

import ioh
import numpy as np
import pytest
from pandas.testing import assert_frame_equal
from scipy.optimize import Bounds

import swarm_sweep as ss


def experiment(function, runs=2, **landscape):
    return {
        "runs": runs,
        "iterations": 20,
        "algorithm": {"name": "pso", "particles": 7, "phi": [1.5, 3.5]},
        "landscape": {"function": function, "dims": 3, "domain": (-5, 5), "goal": -1, **landscape},
    }


def bowl(x):
    return (x**2).sum(axis=-1)


def test_a_function_of_the_swarm_gives_the_same_runs():
    each = ss.run(experiment(bowl))
    assert_frame_equal(each.runs, ss.run(experiment(bowl, vectorized=True)).runs)
    assert set(each.cells.landscape) == {"bowl"}
    assert each.runs.best.min() < 0.1


@pytest.mark.parametrize("vectorized", [False, True])
def test_it_gets_its_own_copy_of_real_points_only(vectorized):
    seen = []

    def vandal(x):
        seen.append(x.copy())
        value = bowl(x)
        x[...] = np.nan
        return value

    runs = ss.run(experiment(vandal, name="bowl", vectorized=vectorized)).runs
    assert_frame_equal(runs, ss.run(experiment(bowl)).runs)
    points = np.vstack(seen)
    assert np.all(np.abs(points) <= 5) and len(points) < runs.evaluations.sum()
    seen.clear()
    runs = ss.run(experiment(vandal, vectorized=vectorized, outside="evaluate")).runs
    assert len(np.vstack(seen)) == runs.evaluations.sum() == 4 * 21 * 7


@pytest.mark.parametrize("out", [None, "out"])
def test_its_exception_arrives_with_its_traceback(out):
    error = KeyError("mine")

    def broken(x):
        raise error

    with pytest.raises(KeyError) as caught:
        ss.run(experiment(broken), out)
    assert caught.value is error
    assert traceback.extract_tb(caught.tb)[-1].name == "broken"


@pytest.mark.parametrize(
    ("returned", "vectorized", "error", "message"),
    [
        (np.ones(3), False, ValueError, r"wrong returned shape \(3,\) for one point"),
        (1.0, True, ValueError, r"shape \(\) for 7 points.*\(7,\)"),
        (np.ones(3), True, ValueError, r"shape \(3,\) for 7 points"),
        (np.ones((7, 1)), True, ValueError, r"shape \(7, 1\)"),
        (None, False, TypeError, "returned NoneType"),
        ("1.5", False, TypeError, "returned str"),
        (np.ones(7, complex), True, TypeError, "complex128"),
    ],
)
def test_a_wrong_result_is_named_at_the_first_call(returned, vectorized, error, message):
    calls = []

    def wrong(x):
        calls.append(x)
        return returned

    with pytest.raises(error, match=message):
        ss.run(experiment(wrong, vectorized=vectorized))
    assert len(calls) == 1


@pytest.mark.parametrize(
    "convert", [list, np.float32, np.int64, lambda values: np.repeat(values, 2)[::2]]
)
def test_any_real_numbers_will_do(convert):
    def steps(x):
        return np.floor(bowl(x))

    converted = experiment(lambda x: convert(steps(x)), name="steps", vectorized=True)
    assert_frame_equal(ss.run(converted).runs, ss.run(experiment(steps)).runs)


def test_a_stateful_function_stays_on_the_calling_thread_beside_built_in_ones():
    callers = set()

    def run(threads):
        rng = np.random.default_rng(1)

        def noisy(x):
            callers.add(threading.get_ident())
            return bowl(x) + rng.normal()

        both = experiment(noisy, runs=6)
        return ss.run({**both, "landscape": [both["landscape"], "sphere"]}, threads=threads).runs

    assert_frame_equal(run(8), run(1))
    assert len(run(2)) == 24 and callers == {threading.get_ident()}


def test_a_bbob_problem_counts_the_evaluations_that_we_record():
    problem = ioh.get_problem("Sphere", instance=1, dimension=3)
    bbob = experiment(problem, goal=problem.optimum.y + 0.1, outside="evaluate")
    results = ss.run(bbob, threads=4)
    assert results.runs.evaluations.sum() == problem.state.evaluations
    assert results.runs.best.min() == problem.state.current_best.y
    assert set(results.cells.landscape) == {"Sphere"} and results.cells.successes[0] > 0


def test_a_domain_may_have_a_range_for_each_coordinate():
    sides = [(-5, 10), (100, 101)]
    for domain in (sides, np.array(sides), Bounds(*np.transpose(sides))):
        seen = []
        ss.run(experiment(lambda x, seen=seen: seen.append(x) or 0, dims=None, domain=domain))
        assert np.min(seen, axis=0) == pytest.approx([-5, 100], abs=2)
        assert np.all(np.clip(seen, *np.transpose(sides)) == seen)


@pytest.mark.parametrize("vectorized", [False, True])
@pytest.mark.parametrize("workers", [2, map])
def test_workers_change_no_run(vectorized, workers):
    shared = ss.run(experiment(bowl, vectorized=vectorized), workers=workers)
    assert_frame_equal(shared.runs, ss.run(experiment(bowl)).runs)


def test_workers_are_other_processes():
    runs = ss.run(experiment(lambda x: os.getpid()), workers=2).runs
    assert os.getpid() not in set(runs.best) and not multiprocessing.active_children()


CHANGES = {
    "a little everywhere": lambda x: bowl(x) * (1 + 1e-9),
    "near the optimum": lambda x: bowl(x) - (bowl(x) < 0.1),
    "far from it": lambda x: bowl(x) + (bowl(x) > 30),
    "to NaN": lambda x: np.nan,
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("form", [{}, {"shift": True, "rotate": True, "instance": [1, 2]}])
def test_only_the_same_function_resumes(change, form):
    def run(function, runs):
        return ss.run(experiment(function, runs, name="f", **form), "out", report=False).runs

    first = run(bowl, 2)
    with pytest.raises(ValueError, match="another function.*now gives"):
        run(CHANGES[change], 4)
    assert len(ss.load("out").runs) == 4
    more = run(lambda x: sum(x[::-1] ** 2), 3)
    assert len(more) == 6 and list(more.best[more.run < 2]) == list(first.best)


def test_a_resumption_costs_few_calls_and_a_new_folder_none():
    calls = []
    counted = experiment(lambda x: calls.append(x) or bowl(x), runs=9, outside="evaluate")
    made = ss.run(counted, "out", report=False).runs.evaluations.sum()
    assert len(calls) == made
    ss.run(counted, "out", report=False)
    assert len(calls) == made + 60


def test_a_noisy_function_resumes_by_its_version():
    rng = np.random.default_rng(1)

    def run(runs, **version):
        noisy = experiment(lambda x: bowl(x) + rng.normal(), runs, **version)
        return len(ss.run(noisy, "out", report=False).runs)

    run(1)
    with pytest.raises(ValueError, match="noisy.*`version`"):
        run(2)
    assert (run(2, version=1), run(3, version="1")) == (4, 6)
    with pytest.raises(ValueError, match='version "1".*version "2"'):
        run(4, version=2)
    with pytest.raises(ValueError, match="`version`"):
        run(4)


def test_a_folder_of_the_release_has_no_points_so_a_run_is_made_again():
    fixture = Path(__file__).parents[2] / "sweep/tests/data/format-1/function"
    shutil.copytree(fixture, "old")
    released = ss.load("old").runs
    with pytest.raises(ValueError, match="do not come out as stored.*`version`"):
        ss.run(experiment(lambda x: bowl(x) + 1, 3, name="bowl"), "old", report=False)
    runs = ss.run(experiment(bowl, 3), "old", report=False).runs
    assert len(runs) == 6 and list(runs.best[runs.run < 2]) == list(released.best)
    assert ss.replay("old", 0, function=bowl).best == released.best[0]


def test_the_command_reports_such_a_folder_and_says_how_to_replay_it(sweep):
    ss.run(experiment(bowl), "out", report=False)
    sweep("report", "out")
    assert "bowl" in Path("out/report.html").read_text()
    assert "swarm_sweep's `run`, `replay`" in sweep("replay", "out", "--cell=0", code=2).stderr


def test_such_a_folder_is_replayed_and_exported():
    callers = set()
    runs = ss.run(experiment(bowl, dims=2), "out", report=False).runs
    replayed = ss.replay("out", 1, 1, function=bowl, vectorized=True)
    assert replayed.best == runs.best[3] == replayed.trace.best.iloc[-1]
    assert replayed.best == bowl(np.array(replayed.position))
    assert "Run 1 of cell 1" in str(replayed) and replayed.picture.png.startswith(b"\x89PNG")
    function = {"bowl": lambda x: callers.add(threading.get_ident()) or bowl(x)}
    assert ss.export("out", "ioh", function=function) == 4
    assert len(list(Path("ioh").rglob("*.dat"))) == 2 and callers == {threading.get_ident()}
    assert ss.export("out", "one", function=bowl, cells=1) == 2
    with pytest.raises(ValueError, match="give function=f"):
        ss.replay("out", 0)
    with pytest.raises(ValueError, match="the function that made it"):
        ss.export("out", "other", function=lambda x: bowl(x) + 1)
    assert not Path("other").exists()
