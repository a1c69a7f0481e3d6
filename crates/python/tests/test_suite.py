"""BBOB, read back by the field's own tools, and the table for LaTeX."""

import json
import subprocess
from pathlib import Path

import cocoex
import iohinspector
import numpy as np
import pytest

import swarm_sweep as ss

DIMS = 3
BUDGET = 1800
FUNCTIONS = [1, 8, 15, 21]
EXPERIMENT = {
    "evaluations_per_dim": BUDGET // DIMS,
    "algorithm": [{"name": "pso", "label": "a, b=c"}, "cma_es"],
    "landscape": [{"name": f"bbob_f{number}", "dims": DIMS} for number in FUNCTIONS],
}
pytestmark = pytest.mark.filterwarnings("ignore:failed", "error:First evaluation")
TARGETS = [10 ** (step / 5) for step in range(10, -41, -1)]


@pytest.fixture
def results():
    return ss.run(EXPERIMENT, "out")


@pytest.fixture
def data_sets(results, sweep, monkeypatch, tmp_path):
    """cocopp's reading of each cell."""
    # On import it looks for its archives on the web, and makes a cache for them.
    monkeypatch.setattr("urllib.request.urlretrieve", refuse)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    import cocopp

    sweep("export", "out", "--coco", "coco")
    loaded = [cocopp.pproc.DataSetList(str(folder)) for folder in sorted(Path("coco").iterdir())]
    return [own for sets in loaded for own in sorted(sets, key=lambda own: own.funcId)]


def refuse(*_):
    raise OSError("the tests use no network")


def test_cocopp_finds_our_ert_and_hitting_times(results, data_sets):
    assert results.cells.success_rate.between(0, 1, inclusive="neither").any()
    for cell, theirs in zip(results.cells.itertuples(), data_sets, strict=True):
        assert (f"bbob_f{theirs.funcId}", theirs.dim) == (cell.landscape, DIMS)
        assert theirs.instancenumbers == [*range(1, 6), *range(101, 111)]
        assert theirs.detERT([1e-8])[0] == pytest.approx(cell.ert if cell.successes else np.inf)
        runs = results.runs[results.runs.cell == cell.cell]
        ours = [[*own, *[np.nan] * (51 - len(own))] for own in runs.target_evaluations]
        # The export also has the very first point, ahead of the rest of its population.
        times = np.maximum(theirs.detEvals(TARGETS), runs.population.to_numpy())
        np.testing.assert_array_equal(times.T, ours)


def test_our_ecdf_is_cocopps(results, data_sets):
    np.random.seed(1)
    for at, label in enumerate(["a, b=c", "cma_es"]):
        own = data_sets[at * len(FUNCTIONS) :][: len(FUNCTIONS)]
        times = np.ravel([each.evals_with_simulated_restarts(TARGETS, 1500) for each in own])
        ours = results.tables["ecdf"].query(f"algorithm == '{label}' and group == 'all'")
        ours = ours[ours.evaluations >= results.runs.population.max()]
        theirs = [np.mean(times <= evaluations) for evaluations in ours.evaluations]
        assert ours.evaluations.max() > 50 * BUDGET
        assert list(ours.share) == pytest.approx(theirs, abs=0.005)


def test_iohinspector_finds_bbobs_numbers_and_our_ert(results, sweep):
    sweep("export", "out", "--ioh", "ioh", "--algorithm", "cma_es")
    manager = iohinspector.DataManager()
    manager.add_folder("ioh")
    assert set(manager.overview["function_id"]) == set(FUNCTIONS)
    assert set(manager.overview["instance"]) == {*range(1, 6), *range(101, 111)}
    data = manager.load(monotonic=True, include_meta_data=True).filter(function_id=8)
    times = iohinspector.metrics.aggregate_running_time(data, f_min=1e-8, f_max=1, eval_max=BUDGET)
    ours = results.cells.query("algorithm == 'cma_es' and landscape == 'bbob_f8'").ert.item()
    assert times.sort_values("raw_y").iloc[0].ERT == pytest.approx(ours, rel=0.005)


def test_coco_gives_our_best_points_our_values(results, sweep):
    sweep("export", "out", "--ioh", "ioh")
    indices = [json.loads(index.read_text()) for index in Path("ioh").rglob("*.json")]
    assert len(indices) == 8
    for index in indices:
        for run in index["scenarios"][0]["runs"]:
            problem = cocoex.BareProblem("bbob", index["function_id"], DIMS, run["instance"])
            error = problem(run["best"]["x"]) - problem.best_value()
            assert run["best"]["y"] == pytest.approx(error, abs=1e-9)


@pytest.mark.parametrize("algorithms", [2, 7, 9])
def test_the_table_compiles_and_fits_the_page(algorithms):
    labels = [r"\input{x}", "50% & $", "a_b^c #~", "[ω] <é>", "*蝙蝠", '"|`', "7", "8", "9"]
    results = ss.run(
        {
            "runs": 5,
            "iterations": 5,
            "stop_at_goal": False,
            "algorithm": [{"name": "random", "label": label} for label in labels[:algorithms]],
            "landscape": [{"name": "bbob", "dims": [2, 3]}, {"name": "levy", "label": "[x] *"}],
        },
        "out",
    )
    assert results.latex() == Path("out/comparison.tex").read_text()
    Path("paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,graphicx}"
        r"\begin{document}\input{out/comparison}\end{document}"
    )
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper"], capture_output=True, input=b"")
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0, log
    assert "Overfull" not in log
    assert "too large" not in log


@pytest.mark.parametrize("algorithm", ["cma_es", "lshade", "spso2011"])
def test_minimize_takes_the_baselines_and_keeps_them_in_the_box(algorithm):
    seen = []
    centre = np.array([0.5, 4, -100])

    def bowl(points):
        seen.append(points.copy())
        return (((points - centre) / [1, 1, 100]) ** 2).sum(axis=1)

    bounds = np.array([(-2, 3), (-2, 3), (-300, 0)])
    result = ss.minimize(bowl, bounds, algorithm=algorithm, evaluations=20_000, vectorized=True)
    points = np.concatenate(seen)
    assert ((bounds[:, 0] <= points) & (points <= bounds[:, 1])).all()
    assert result.nfev == len(points) <= 20_000
    assert result.success
    assert result.x == pytest.approx([0.5, 3, -100], rel=1e-3)
