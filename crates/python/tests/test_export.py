"""`sweep export --ioh`, read back by iohinspector."""

import json
from pathlib import Path

import iohinspector
import polars as pl
import pytest

import swarm_sweep as ss

BUDGET = 10 * 61
EXPERIMENT = {
    "runs": 8,
    "evaluations": BUDGET,
    "algorithm": [
        {"name": "pso", "particles": 10, "phi": [1.5, 4]},
        {"name": "gcba", "particles": 10, "label": "../a <bat>"},
    ],
    "landscape": [
        {"name": "sphere", "dims": [2, 3], "goal": 0.05},
        {"name": "rastrigin", "dims": 2, "goal": 1, "shift": True, "instance": 3},
    ],
}


def inspect(folder):
    manager = iohinspector.DataManager()
    manager.add_folder(folder)
    return manager


def name_of(cell):
    return f"pso phi={cell.phi:g}" if cell.algorithm == "pso" else cell.algorithm


@pytest.mark.parametrize("stop_at_goal", [True, False])
def test_iohinspector_finds_our_evaluations_and_ert(sweep, stop_at_goal):
    results = ss.run({**EXPERIMENT, "stop_at_goal": stop_at_goal}, "out", report=False)
    assert "72 runs" in sweep("export", "out", "--ioh", "ioh").stdout
    manager = inspect("ioh")
    rows = manager.load(monotonic=False, include_meta_data=True)
    improvements = manager.load(monotonic=True, include_meta_data=True)
    assert manager.n_runs == rows["data_id"].n_unique() == 72
    assert results.cells.success_rate.between(0, 1, inclusive="neither").any()
    for cell in results.cells.itertuples():
        own = dict(algorithm_name=name_of(cell), function_name=cell.landscape, dimension=cell.dims)
        found = (
            rows.filter(**own)
            .group_by("data_id")
            .agg(pl.max("evaluations"), pl.min("raw_y"), pl.first("evals"), pl.first("best_y"))
        )
        found, runs = found.sort("data_id"), results.runs[results.runs.cell == cell.cell]
        assert list(found["evaluations"]) == list(found["evals"]) == list(runs.evaluations)
        assert list(found["raw_y"]) == list(found["best_y"]) == list(runs.best)
        if cell.successes:
            times = iohinspector.metrics.aggregate_running_time(
                improvements.filter(**own), f_min=cell.goal, f_max=1e3, eval_max=BUDGET
            )
            at_goal = times.sort_values("raw_y").iloc[0]
            assert (at_goal.raw_y, at_goal.ERT) == pytest.approx((cell.goal, cell.ert))
            assert at_goal.success_count == cell.successes


def test_cells_can_be_picked(sweep):
    ss.run(EXPERIMENT, "out", report=False)
    sweep("export", "out", "--ioh", "some", "--cells", "0,3-4")
    assert inspect("some").n_runs == 24
    sweep("export", "out", "--ioh", "one", "--algorithm", "pso", "--landscape", "rastrigin")
    overview = inspect("one").overview
    assert len(overview) == 16
    assert set(overview["function_name"]) == {"rastrigin"} and set(overview["instance"]) == {3}


@pytest.mark.parametrize("formula", ["sqrt(x[1])", "sqrt(-1 - x[1]^2)"])
def test_a_function_without_values_is_still_read(sweep, formula):
    landscape = {"formula": formula, "dims": 1, "domain": (-9, 1), "goal": 0}
    ss.run({**EXPERIMENT, "landscape": landscape}, "out", report=False)
    sweep("export", "out", "--ioh", "ioh")
    assert inspect("ioh").load(False, True)["data_id"].n_unique() == 24
    for index in Path("ioh").rglob("*.json"):
        runs = json.loads(index.read_text())["scenarios"][0]["runs"]
        assert all(isinstance(run["best"]["y"], float) for run in runs)


def test_a_refused_export_writes_nothing(sweep):
    ss.run(EXPERIMENT, "out", report=False)
    assert "not empty" in sweep("export", "out", "--ioh", "out", code=2).stderr
    assert "no cell 9" in sweep("export", "out", "--ioh", "ioh", "--cells", 9, code=2).stderr
    sweep("export", "out", "--ioh", "ioh", "--cells", 0, "--landscape", "rastrigin", code=2)
    assert [path.name for path in Path().iterdir()] == ["out"]
