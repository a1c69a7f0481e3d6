"""How well `sweep select` finds planted columns, beside scikit-learn's RFECV."""

import json
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import numpy as np
from measuring import cpu_seconds, figure, table
from numpy.typing import NDArray
from sklearn.svm import SVC

Matrix = NDArray[np.float64]

ROWS = 300
NEW_ROWS = 3000
SEEDS = range(10)


@dataclass(frozen=True)
class Case:
    title: str
    width: int
    true: int
    signal: Callable[[Matrix], Matrix]


CASES = [
    *(Case(f"5 of {width}", width, 5, lambda X: X[:, :5].sum(axis=1)) for width in (30, 200, 2000)),
    Case("a pair of 40", 40, 2, lambda X: 10 * X[:, 0] * X[:, 1]),
]


@dataclass(frozen=True)
class Trial:
    true: int
    false: int
    accuracy: float
    seconds: float


def trials(case: Case, seed: int, sweep: Path) -> dict[str, Trial]:
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(ROWS + NEW_ROWS, case.width))
    y = case.signal(X) > 0.55 * rng.normal(size=len(X))

    def judged(kept: list[int], seconds: float) -> Trial:
        accuracy = 0.5
        if kept:
            accuracy = SVC().fit(X[:ROWS, kept], y[:ROWS]).score(X[ROWS:, kept], y[ROWS:])
        true = sum(column < case.true for column in kept)
        return Trial(true, len(kept) - true, accuracy, seconds)

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "table.csv")
        header = ",".join(f"x{column}" for column in range(case.width + 1))
        np.savetxt(file, np.c_[X, y][:ROWS], "%.4g", ",", header=header, comments="")
        options = [f"--target=x{case.width}", "--json", f"--out={folder}/out"]
        seconds, ours = cpu_seconds([sweep, "select", file, *options])
        rival = Path(__file__).parent / "peers" / "time_rfecv.py"
        theirs = json.loads(cpu_seconds([sys.executable, rival, file, str(case.true)])[1])
    return {
        "`select`": judged([int(name[1:]) for name in json.loads(ours)["features"]], seconds),
        "RFECV": judged(theirs["kept"], theirs["cpu_seconds"]),
        "the truth": judged(list(range(case.true)), 0),
    }


def planted_columns(sweep: Path) -> str:
    lines = []
    for case in CASES:
        found = [trials(case, seed, sweep) for seed in SEEDS]
        for name in found[0]:
            own = [each[name] for each in found]
            seconds = mean(trial.seconds for trial in own)
            lines.append(
                [
                    case.title if name == "`select`" else "",
                    name,
                    f"{mean(t.true for t in own):.1f} + {mean(t.false for t in own):.1f}",
                    f"{mean(trial.accuracy for trial in own):.1%}",
                    f"{figure(seconds)} s" if seconds else "",
                ]
            )
    return table(["true columns", "chosen by", "true + false", "on new rows", "CPU time"], lines)
