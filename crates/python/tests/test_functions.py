"""Python functions as landscapes."""

import threading
import traceback
from pathlib import Path

import ioh
import numpy as np
import pytest
from pandas.testing import assert_frame_equal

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


# Each changes with CHANGE. All but the last two change only where no probe lands, or are noisy.
DEFINITIONS = {
    "constant": "def f(x): return bowl(x) - CHANGE * near(x)",
    "code": "def f(x): return bowl(x) SIGN near(x)",
    "global": "depth = CHANGE\ndef f(x): return bowl(x) - depth * near(x)",
    "closure": "f = (lambda depth: lambda x: bowl(x) - depth[0] * near(x))(np.array([CHANGE]))",
    "default": "def f(x, depth=CHANGE): return bowl(x) - depth * near(x)",
    "partial": "f = functools.partial(lambda x, depth: bowl(x) - depth * near(x), depth=CHANGE)",
    "helper": "def well(x): return CHANGE * near(x)\ndef f(x): return bowl(x) - well(x)",
    "module": """
mine = types.ModuleType("mine")
mine.depths = {"well": CHANGE, "words": {"a", "b", "c"}}
def f(x): return bowl(x) - mine.depths["well"] * near(x)""",
    "object": """
class F:
    def __init__(self): self.depth, self.calls, self.best = CHANGE, 0, 1e9
    def __call__(self, x):
        self.calls += 1
        self.best = min(self.best, bowl(x))
        return bowl(x) - self.depth * near(x)
f = F()""",
    "global set on an object": """
depth, model = CHANGE, types.SimpleNamespace()
def f(x):
    model.depth = depth
    return bowl(x) - model.depth * near(x)""",
    "decorator": """
class Well:
    def __init__(self, inner): functools.update_wrapper(self, inner).depth = CHANGE
    def __call__(self, x): return self.__wrapped__(x) - self.depth * near(x)
f = Well(bowl)""",
    "counter": """
state, seen = {"calls": 0, "depth": CHANGE}, []
def f(x):
    state["calls"] += 1
    seen.append(x)
    return bowl(x) - state["depth"] * near(x)""",
    "noise": "rng = np.random.default_rng()\ndef f(x): return bowl(x) + CHANGE * rng.normal()",
    "noisy bbob": """
problem = ioh.get_problem(1, CHANGE, 3)
def f(x): return problem(x) + np.random.normal()""",
    "bbob": "f = ioh.get_problem(1, CHANGE, 3)",
    "file": """
Path("depth").write_text("CHANGE")
def f(x): return bowl(x) * float(Path("depth").read_text())""",
}
PRELUDE = """
import functools, types, ioh, numpy as np
from pathlib import Path
def bowl(x): return float(x @ x)
def near(x): return bowl(x) < 1e-4
"""


def source(kind, change):
    text = DEFINITIONS[kind].replace("CHANGE", str(change)).replace("SIGN", "+-"[change - 1])
    return PRELUDE + text


def define(kind, change):
    scope = {"__name__": "__main__"}
    exec(source(kind, change), scope)
    return scope["f"]


@pytest.mark.parametrize("kind", DEFINITIONS)
def test_only_the_same_function_resumes(kind):
    function = define(kind, 1)
    first = ss.run(experiment(function), kind, report=False).runs
    more = ss.run(experiment(function, runs=3), kind, report=False).runs
    assert len(more) == 6 and list(more.best[more.run < 2]) == list(first.best)
    with pytest.raises(ValueError, match="holds another experiment.*Python function"):
        ss.run(experiment(define(kind, 2), runs=4), kind, report=False)
    assert len(ss.load(kind).runs) == 6


def test_the_same_function_resumes_in_a_new_process(python):
    for runs in (1, 2):
        python(f"""
import swarm_sweep as ss
for kind, source in { {kind: source(kind, 1) for kind in DEFINITIONS} }.items():
    scope = {{"__name__": "__main__"}}
    exec("\\n" * {runs} + source, scope)
    experiment = {experiment(None, runs)}
    experiment["landscape"]["function"] = scope["f"]
    assert len(ss.run(experiment, kind, report=False).runs) == 2 * {runs}
""")


def test_the_command_reports_such_a_folder_but_cannot_run_it(sweep):
    ss.run(experiment(bowl), "out", report=False)
    sweep("report", "out")
    assert "bowl" in Path("out/report.html").read_text()
    assert "Python" in sweep("run", "out/experiment.toml", code=2).stderr
