"""What adaptive maps and races save, what that costs in accuracy, and how good forecasts are."""

import csv
import json
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from measuring import cpu_seconds, figure, table

Row = dict[str, str]

TUNING_SEEDS = range(1, 13)
# The runs by which a winner is judged, under a seed that no search has.
JUDGING = ("runs=400", "run_seed=1000")
STUDIES = ["bound", "luo2012", "variants", "bats", "bbob", "bias"]


@dataclass(frozen=True)
class Outcome:
    seconds: float
    cells: list[Row]
    verdict: list[str]


def rows(file: Path) -> list[Row]:
    return list(csv.DictReader(file.read_text().splitlines())) if file.exists() else []


def rates(cell: Row) -> list[float]:
    return [int(cell[count]) / int(cell["runs"]) for count in ("successes", "fate_diverged")]


def grid_winner(cells: list[Row]) -> Row:
    """By the mean rank of ERT, as a race chooses."""
    ranks: dict[tuple[str, str], int] = {}
    for landscape in {cell["landscape"] for cell in cells}:
        own = [cell for cell in cells if cell["landscape"] == landscape]
        own.sort(key=lambda cell: (float(cell["ert"] or "inf"), float(cell["median_best"])))
        for rank, cell in enumerate(own):
            setting = (cell["omega"], cell["phi"])
            ranks[setting] = ranks.get(setting, 0) + rank
    omega, phi = min(ranks, key=ranks.__getitem__)
    return {"omega": omega, "phi": phi}


@dataclass(frozen=True)
class FewerRuns:
    sweep: Path

    def run(self, study: str, *changes: str, verdict: bool = False) -> Outcome:
        with tempfile.TemporaryDirectory() as folder:
            options = [f"--set={change}" for change in changes]
            out = Path(folder, "out")
            seconds, _ = cpu_seconds(
                [self.sweep, "run", study, *options, "--no-report", "--out", out]
            )
            if verdict:
                cpu_seconds([self.sweep, "report", out])
            answers = [row["answer"] for row in rows(out / "verdict.csv")]
            return Outcome(seconds, rows(out / "cells.csv"), answers)

    def maps(self, whole: Outcome) -> str:
        adaptive = self.run("bound-full", "adaptive=map", "run_seed=2", verdict=True)
        gaps = [
            max(abs(a - b) for a, b in zip(rates(ours), rates(theirs), strict=True))
            for ours, theirs in zip(adaptive.cells, whole.cells, strict=True)
        ]
        runs = [sum(int(cell["runs"]) for cell in own.cells) for own in (adaptive, whole)]
        return (
            f'With `adaptive = "map"`, `bound-full` makes {runs[0]:,} of its {runs[1]:,} runs, in '
            f"{figure(adaptive.seconds)} s of CPU time against {figure(whole.seconds)} s: "
            f"{adaptive.seconds / whole.seconds:.1%}.\nBeside the whole sweep under another "
            f"`run_seed`, {sum(gap > 0.2 for gap in gaps) / len(gaps):.2%} of its cells differ by "
            f"more than 0.2 in a rate,\nand the verdict is "
            f"{'the same' if adaptive.verdict == whole.verdict else 'another'}."
        )

    def ert(self, setting: Row) -> float:
        changes = [f"{key}={setting[key]}" for key in ("omega", "phi")]
        cells = self.run("bound", *changes, *JUDGING, "watch_fate=false").cells
        return geometric_mean(float(cell["ert"] or "inf") for cell in cells)

    def tuning(self) -> str:
        found: dict[str, list[tuple[float, Row]]] = {
            "`sweep tune`": [],
            "the whole grid": [],
            "Optuna's TPE": [],
        }
        for seed in TUNING_SEEDS:
            with tempfile.TemporaryDirectory() as folder:
                options = [f"--set=run_seed={seed}", "--no-report", "--json", f"--out={folder}"]
                seconds, answer = cpu_seconds([self.sweep, "tune", "bound", *options])
            found["`sweep tune`"].append((seconds, json.loads(answer)["setting"]))
            grid = self.run("bound", f"run_seed={seed}", "watch_fate=false")
            found["the whole grid"].append((grid.seconds, grid_winner(grid.cells)))
            rival = Path(__file__).parent / "peers" / "tune_optuna.py"
            trials = json.loads(
                cpu_seconds([sys.executable, rival, self.sweep, str(seconds), str(seed)])[1]
            )
            found["Optuna's TPE"].append((trials["cpu_seconds"], trials["setting"]))
        lines = []
        for name, searches in found.items():
            erts = [self.ert(setting) for _, setting in searches]
            seconds = geometric_mean(seconds for seconds, _ in searches)
            lines.append(
                [
                    name,
                    f"{figure(seconds)} s",
                    f"{geometric_mean(erts):,.0f}",
                    f"{min(erts):,.0f} to {max(erts):,.0f}",
                ]
            )
        return table(["search", "CPU time", "its winner's ERT", "range over the seeds"], lines)

    def forecasts(self, whole_map: Outcome) -> str:
        taken = {"bound-full": whole_map.seconds} | {
            study: self.run(study).seconds for study in STUDIES
        }
        lines = []
        for study, seconds in taken.items():
            with tempfile.TemporaryDirectory() as folder:
                _, answer = cpu_seconds(
                    [self.sweep, "run", study, "--dry-run", "--json", f"--out={folder}"]
                )
            forecast = json.loads(answer)["cpu_seconds"]
            lines.append([f"`{study}`", f"{figure(seconds)} s", f"{forecast / seconds:.2f}"])
        return table(
            ["study", "CPU time of its runs", "`--dry-run`'s forecast, as a multiple"], lines
        )
