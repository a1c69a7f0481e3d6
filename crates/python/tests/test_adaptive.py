import json

import numpy as np
import pandas as pd
import pytest

import swarm_sweep as ss

EXPERIMENT = {
    "runs": 30,
    "iterations": 100,
    "algorithm": {"name": "pso", "omega": np.linspace(0, 0.9, 7), "phi": [0.5, 1, 1.5, 2, 3]},
    "landscape": {"name": "sphere", "dims": 4},
}


def test_tune_gives_the_commands_answer_in_memory_and_in_a_folder(sweep):
    held, stored = ss.tune(EXPERIMENT), ss.tune(EXPERIMENT, "out", report=False)
    answer = json.loads(sweep("tune", "out/experiment.toml", "--out", "again", "--json").stdout)
    assert answer.pop("results") == "again"
    assert held.tuning == stored.tuning == ss.load("out").tuning == answer
    assert len(held.runs) == len(stored.runs) == held.tuning.runs
    assert held.tables["tuning"].omega[0] == held.tuning.setting["omega"]
    assert str(held).startswith("The best setting")


def test_a_map_is_the_same_in_memory_and_in_a_folder():
    held, stored = (ss.run(EXPERIMENT, out, set={"adaptive": "map"}) for out in (None, "out"))
    pd.testing.assert_frame_equal(held.cells, stored.cells)
    assert held.cells.runs.min() == 2
    assert held.cells.runs.max() == 30
    assert held.missing_runs == 0
    assert held.tuning is None


def test_a_function_of_ones_own_is_tuned_and_estimated():
    bowl = {"function": lambda x: (x**2).sum(axis=1), "vectorized": True}
    experiment = {
        **EXPERIMENT,
        "runs": 8,
        "algorithm": {"name": "pso", "phi": [0.01, 1.2, 9]},
        "landscape": {**bowl, "dims": 2, "domain": (-5, 5), "goal": 1e-6},
    }
    assert ss.tune(experiment).tuning.setting["phi"] == 1.2
    estimate = ss.estimate(experiment)
    assert (estimate.cells, estimate.runs) == (3, 24)
    assert estimate.cpu_seconds > 0
    assert "3 cells, and 24 runs" in str(estimate)
    with pytest.raises(ValueError, match="nothing to tune"):
        ss.tune(experiment, set={"phi": 1})
