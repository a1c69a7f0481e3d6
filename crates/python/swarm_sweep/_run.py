"""Running an experiment, and opening a results folder."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from numbers import Integral
from pathlib import Path
from typing import Any

from . import _native, _plain
from ._results import Results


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
        A results folder to write, to resume or to widen. Without it nothing is written.
    threads
        All cores by default. It never changes a result.
    set
        Keys to change, as `{"runs": 100, "rastrigin.dims": 30}` or as `["runs=100"]`.
    data
        The folder that holds the experiment's data files.
    report
        Whether `out` also gets the plots and `report.html`.
    """
    if isinstance(experiment, Mapping):
        keys = {key: _entries(key, item) for key, item in experiment.items()}
        draft = _native.Draft("experiment", _plain.table(keys))
    elif isinstance(experiment, str | os.PathLike):
        draft = _native.Draft.find(Path(experiment).expanduser())
    else:
        kind = type(experiment).__name__
        raise TypeError(f"the experiment is of type {kind}; give a study's name, a path or a dict")
    folder = _path(out)
    draft = draft.changed(_changes(set), _path(data))
    return Results(_native.run(draft, folder, thread_count(threads), report), folder)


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


def _changes(changes: Mapping[str, Any] | Iterable[str]) -> list[str | tuple[str, Any]]:
    if isinstance(changes, Mapping):
        return [(key, _plain.plain(key, item)) for key, item in changes.items()]
    return [changes] if isinstance(changes, str) else list(changes)


def _entries(key: str, item: Any) -> Any:
    """A top-level value, with any bare names made entries."""
    if key not in ("algorithm", "landscape") or not isinstance(item, Iterable):
        return item
    listed = [item] if isinstance(item, str | Mapping) else item
    entries = [{"name": entry} if isinstance(entry, str) else entry for entry in listed]
    return entries if key == "algorithm" else [_landscape(entry) for entry in entries]


def _landscape(entry: Any) -> Any:
    if not isinstance(entry, Mapping) or entry.get("function") is None:
        return entry
    from ._objective import Objective

    entry = dict(entry)
    objective = Objective(entry["function"], entry.pop("vectorized", False))
    return {**entry, "name": entry.get("name") or objective.name, "function": objective}
