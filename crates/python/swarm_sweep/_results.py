"""Results, as frames and pictures that are made when first asked for."""

from __future__ import annotations

import html
import io
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native
from ._plot import Plot, Plots, as_html
from ._record import Answer

if TYPE_CHECKING:
    import pandas as pd

_PLOTS_WITH_SUMMARY = 4
_LABELS = (
    "algorithm",
    "landscape",
    "dataset",
    "best_features",
    "reason",
    "standing",
    "beside_winner",
)


class Results:
    """What `run` and `load` return."""

    def __init__(self, native: _native.Results, folder: Path | None) -> None:
        self._native = native
        self.folder = folder
        """The results folder, if there is one."""

    @cached_property
    def cells(self) -> pd.DataFrame:
        """A row for each cell, as in `cells.csv`."""
        return frame_of(self._native.cells())

    @cached_property
    def runs(self) -> pd.DataFrame:
        """A row for each run, as in `runs.parquet`."""
        import pandas as pd

        return pd.DataFrame(self._native.runs())

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The folder's other CSV files, such as `bounds` and `curves`."""
        return {Path(name).stem: frame_of(csv) for name, csv in self._native.tables() if csv}

    @cached_property
    def plots(self) -> Plots:
        """The figures, by the names that they have in `plots/`."""
        native = self._native
        return Plots(
            (name, Plot(name, partial(native.figure, name))) for name in native.plot_names()
        )

    @cached_property
    def tuning(self) -> Answer | None:
        """What `sweep tune --json` prints. None unless this is a race that has ended."""
        keys = self._native.tuning()
        return None if keys is None else Answer(keys, self.summary)

    @property
    def summary(self) -> str:
        """What `sweep run` prints."""
        return self._native.summary()

    @property
    def experiment(self) -> str:
        """The experiment as TOML, with every default written out."""
        return self._native.experiment()

    @property
    def missing_runs(self) -> int:
        """How many runs an unfinished folder lacks."""
        return self._native.missing_runs()

    def html(self) -> str:
        """The text of `report.html`."""
        return self._native.html()

    def latex(self) -> str | None:
        """The text of `comparison.tex`, or None if nothing is compared."""
        return self._native.latex()

    def __reduce__(self) -> tuple[Any, ...]:
        """With every run, so that it needs no folder."""
        return Results, (self._native, self.folder)

    def __repr__(self) -> str:
        missing = f", missing runs: {self.missing_runs}" if self.missing_runs else ""
        return f"<Results of {self._native.name()}{missing}>"

    def __str__(self) -> str:
        return self.summary

    def _repr_html_(self) -> str:
        figures = map(as_html, islice(self.plots.values(), _PLOTS_WITH_SUMMARY))
        return f"<pre>{html.escape(self.summary)}</pre>{''.join(figures)}"


def frame_of(csv: bytes) -> pd.DataFrame:
    """Labels such as "NA" and "1" stay text, and numbers keep their last digit."""
    import pandas as pd

    # From pandas 3.1 on, the default parser is exact.
    is_exact = tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1)
    precision: dict[str, Any] = {} if is_exact else {"float_precision": "round_trip"}
    frame: pd.DataFrame = pd.read_csv(
        io.BytesIO(csv),
        dtype=dict.fromkeys(_LABELS, str),
        keep_default_na=False,
        na_values=[""],
        low_memory=False,
        **precision,
    )
    return frame
