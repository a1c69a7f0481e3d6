import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import swarm_sweep as ss

FILE = """
runs = 4
iterations = 120
curves = true
[[algorithm]]
name = "pso"
omega = [0.25, 0.5, 0.75]
phi = { from = 1, to = 3, steps = 3 }
[[landscape]]
name = "sphere"
dims = [2, 3]
"""
PSO = {"name": "pso", "omega": [0.25, 0.5, 0.75], "phi": {"from": 1, "to": 3, "steps": 3}}
GRID = {
    "runs": 4,
    "iterations": 120,
    "curves": True,
    "algorithm": [PSO],
    "landscape": [{"name": "sphere", "dims": [2, 3]}],
}


def assert_equals_folder(results, folder):
    assert_frame_equal(results.cells, pd.read_csv(f"{folder}/cells.csv"), check_exact=True)
    assert_frame_equal(results.runs, pd.read_parquet(f"{folder}/runs.parquet"), check_exact=True)
    others = {path.stem for path in Path(folder).glob("*.csv")} - {"cells"}
    assert results.tables.keys() == others
    for name in others:
        stored = pd.read_csv(f"{folder}/{name}.csv")
        assert_frame_equal(results.tables[name], stored, check_exact=True)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def test_python_and_the_command_line_agree(sweep):
    Path("experiment.toml").write_text(FILE)
    printed = sweep("run", "experiment.toml", "--out", "cli").stdout
    every_way = [ss.run(GRID), ss.run("experiment.toml", threads=1), ss.run(GRID, "py")]
    for results in [*every_way, ss.load("cli")]:
        assert_equals_folder(results, "cli")
        assert printed.startswith(results.summary)
    assert set(results.runs.outcome) > {"success"}
    for name in ("cells.csv", "runs.parquet", "report.html"):
        assert Path("py", name).read_bytes() == Path("cli", name).read_bytes()
    assert results.html() == Path("cli/report.html").read_text()


@pytest.mark.usefixtures("table")
def test_data_sets_agree_too(sweep):
    Path("data").mkdir()
    Path("table.csv").rename("data/table.csv")
    small = {"runs": 2, "iterations": 3, "algorithm": "ga", "dataset": {"path": Path("table.csv")}}
    results = ss.run(small, data="data")
    Path("again.toml").write_text(results.experiment)
    sweep("run", "again.toml", "--out", "cli")
    assert_equals_folder(results, "cli")


def test_a_study_takes_overrides():
    changes = {"runs": np.int64(2), "iterations": 300, "landscape": "sphere", "dims": 2}
    results = ss.run("bound", "out", set=changes | {"omega": (0.5, 0.6), "phi": 1.5})
    assert list(results.cells.omega) == [0.5, 0.6]
    assert list(results.cells.successes) == [2, 2]
    assert_equals_folder(results, "out")
    words = [f"{key}={value}" for key, value in changes.items()] + ["omega=[0.5,0.6]", "phi=1.5"]
    assert_frame_equal(ss.run("bound", set=words).runs, results.runs)


def test_cells_keep_every_digit():
    results = ss.run({**GRID, "runs": 1})
    assert list(results.cells.median_best) == list(results.runs.best)


def test_numpy_tuples_and_ranges_are_plain_values():
    pso = {**PSO, "omega": np.linspace(0.25, 0.75, 3), "phi": (np.float32(1), 2, np.array(3.0))}
    fancy = {
        "runs": np.uint8(4),
        "iterations": 120.0,
        "curves": np.True_,
        "seed": None,
        "algorithm": pso,
        "landscape": ({"name": np.str_("sphere"), "dims": range(2, 4)},),
    }
    assert_frame_equal(ss.run(fancy).runs, ss.run(GRID).runs)


@pytest.mark.parametrize("label", ["NA", "1", 'a "b"\\\x7f ω😀'])
def test_labels_stay_text(label):
    results = ss.run({**GRID, "algorithm": {"name": "pso", "label": label}})
    assert list(results.cells.algorithm) == [label, label]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"rnus": 3}, "`rnus`"),
        ({"runs": -1}, "`runs`"),
        ({"seed": 2**200}, "`seed`"),
        ({"algorithm": {"name": "pso", "omega": np.nan}}, "`omega`"),
        ({"algorithm": {"name": "pso", "omega": 1j}}, "`omega`"),
        ({"algorithm": {"name": "pso", "omega": {0.1, 0.2}}}, "`omega`"),
        ({"algorithm": {"name": "pso", "omega": np.ones((2, 2))}}, "`omega`"),
        ({"algorithm": {"name": "pso", "omega": []}}, "`omega`"),
        ({"landscape": {"function": "sphere"}}, "`function`"),
        ({"landscape": {"function": sum, "dims": 2, "goal": 0}}, "`domain`"),
        ({"landscape": {"name": "sphere", "vectorized": True}}, "`vectorized`"),
    ],
)
def test_errors_name_the_key(change, named):
    with pytest.raises(ValueError, match=named):
        ss.run({**GRID, **change}, "out")
    assert not Path("out").exists()


@pytest.mark.parametrize("threads", [0, -1, 1.5, 10**6])
def test_bad_threads_are_named(threads):
    with pytest.raises(ValueError, match="threads"):
        ss.run(GRID, threads=threads)


def test_nothing_is_written_without_out():
    results = ss.run(GRID)
    assert len(results.runs) == 72 and results.tables and results.html()
    assert not contents(".")


def test_a_built_in_sweep_imports_nothing_heavy_and_frames_need_no_pyarrow(python):
    python(f"""
import sys
sys.modules["pyarrow"] = sys.modules["sklearn"] = None
from swarm_sweep import run
results = run({GRID})
assert "numpy" not in sys.modules
assert len(results.runs) == 4 * len(results.cells) == 72
from swarm_sweep import *
""")


def test_plots_show_in_a_notebook():
    results = ss.run(GRID, "out")
    assert results.plots.keys() == {path.stem for path in Path("out/plots").iterdir()}
    plot = next(iter(results.plots.values()))
    assert plot._repr_svg_() == Path(f"out/plots/{plot.name}.svg").read_text()
    assert plot._repr_png_() == Path(f"out/plots/{plot.name}.png").read_bytes()
    assert plot.svg in results._repr_html_() and plot.svg in results.plots._repr_html_()
    plot.save("saved.png")
    assert Path("saved.png").read_bytes() == plot.png


def test_load_opens_an_unfinished_folder_and_writes_nothing(sweep):
    Path("experiment.toml").write_text(FILE)
    sweep("run", "experiment.toml", "--out", "half", "--shard", "0/2")
    before = contents("half")
    half = ss.load("half")
    assert (half.missing_runs, len(half.runs), half.cells.runs.sum()) == (36, 36, 36)
    assert half.plots and contents("half") == before
    assert_frame_equal(ss.run(GRID, "half", report=False).runs, ss.run(GRID).runs)
    with pytest.raises(ValueError, match="does not exist"):
        ss.load("nowhere")


def test_a_notice_is_a_warning():
    ss.run(GRID, "out", report=False)
    with pytest.warns(UserWarning, match="keeps them all"):
        ss.run({**GRID, "runs": 2}, "out", report=False)


def test_theory_is_that_of_the_command_line(sweep):
    options = ("theory", "--omega", 0.7, "--c1", 1, "--c2", 2, "--measure")
    answer = ss.theory(0.7, c1=1, c2=2, measure=True)
    assert answer == json.loads(sweep(*options, "--json").stdout)
    assert str(answer).strip() == sweep(*options).stdout.strip()
    assert ss.theory(0.7, phi=1.5).order1_radius == pytest.approx(0.7**0.5)
    with pytest.raises(ValueError, match="either phi"):
        ss.theory(0.7)


def test_the_command_has_its_exit_codes(sweep):
    assert sweep("--version").stdout.split() == ["sweep", ss.__version__]
    assert re.match("error: nothing is", sweep("run", "nothing", code=2).stderr)
    sweep("--no-such-option", code=2)


def test_a_folder_grows_and_earlier_results_keep_their_runs():
    narrow = ss.run(GRID, "out", report=False)
    wider = {**GRID, "algorithm": ["bat", {**PSO, "omega": [0.75, 0.1, 0.5, 0.25]}]}
    with pytest.warns(UserWarning, match="grows from 18 cells to 26"):
        grown = ss.run(wider, "out")
    assert_equals_folder(grown, "out")
    assert_frame_equal(grown.runs, ss.run(wider).runs)
    assert_frame_equal(narrow.runs, ss.run(GRID).runs)
    with pytest.raises(ValueError, match="some are of bat.* with out=$"):
        ss.run(GRID, "out")


def test_a_label_that_looks_like_an_option_stays_as_it_is():
    with pytest.raises(ValueError, match='"a --out b"'):
        ss.run({**GRID, "algorithm": [{"name": "pso", "label": "a --out b"}] * 2})
