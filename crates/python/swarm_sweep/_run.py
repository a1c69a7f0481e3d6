"""Running an experiment, and opening a results folder."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native, _toml
from ._results import Results

if TYPE_CHECKING:
    from ._objective import Objective


def run(
    experiment: str | os.PathLike[str] | Mapping[str, Any],
    out: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    *,
    set: Mapping[str, Any] | Iterable[str] = (),
    data: str | os.PathLike[str] | None = None,
    report: bool = True,
) -> Results:
    """Run an experiment.

    Parameters
    ----------
    experiment
        A study's name, the path of an experiment file, or a dict with such a file's keys. In a
        dict, a landscape's `function` may be a callable; add `"vectorized": True` if it takes
        the whole swarm, a row for each point.
    out
        A results folder to write, or to resume. Without it nothing is written.
    threads
        All cores by default. It never changes a result.
    set
        Keys to change, as `{"runs": 100, "rastrigin.dims": 30}` or as `["runs=100"]`.
    data
        The folder that holds the experiment's data files.
    report
        Whether `out` also gets the plots and `report.html`.
    """
    objectives: dict[str, Objective] = {}
    if isinstance(experiment, Mapping):
        table = {key: _entries(key, item, objectives) for key, item in experiment.items()}
        source = _native.Source("experiment", _toml.document(table))
    elif isinstance(experiment, str | os.PathLike):
        source = _native.Source.find(Path(experiment).expanduser())
    else:
        kind = type(experiment).__name__
        raise TypeError(f"the experiment is of type {kind}; give a study's name, a path or a dict")
    folder = _path(out)
    source = source.changed(_overrides(set), _path(data))
    return Results(_native.run(source, objectives, folder, thread_count(threads), report), folder)


def load(dir: str | os.PathLike[str], threads: int | None = None) -> Results:
    """Open a results folder, finished or not. Nothing is written."""
    folder = Path(dir).expanduser()
    return Results(_native.load(folder, thread_count(threads)), folder)


def thread_count(threads: object) -> int | None:
    if threads is None:
        return None
    if not isinstance(threads, Integral) or not 0 < int(threads) < 2**32:
        raise ValueError(f"threads is {threads!r}; give a number from 1, or None for all cores")
    return int(threads)


def _path(path: str | os.PathLike[str] | None) -> Path | None:
    return None if path is None else Path(path).expanduser()


def _overrides(changes: Mapping[str, Any] | Iterable[str]) -> list[str]:
    if isinstance(changes, Mapping):
        return [f"{key}={_toml.value(key, item)}" for key, item in changes.items()]
    return [changes] if isinstance(changes, str) else list(changes)


def _entries(key: str, item: Any, objectives: dict[str, Objective]) -> Any:
    """A top-level value. Callables in it are moved to `objectives`."""
    if key not in ("algorithm", "landscape") or not isinstance(item, Iterable):
        return item
    listed = [item] if isinstance(item, str | Mapping) else item
    entries = [{"name": entry} if isinstance(entry, str) else entry for entry in listed]
    if key == "algorithm":
        return entries
    return [_landscape(entry, objectives) for entry in entries]


def _landscape(entry: Any, objectives: dict[str, Objective]) -> Any:
    if not isinstance(entry, Mapping) or entry.get("function") is None:
        return entry
    from ._objective import Objective

    entry, key = dict(entry), f"Python function {len(objectives) + 1}"
    objectives[key] = Objective(entry["function"], entry.pop("vectorized", False))
    return {**entry, "name": entry.get("name") or objectives[key].name, "function": key}
