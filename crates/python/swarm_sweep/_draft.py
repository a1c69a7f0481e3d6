"""An experiment as Python callers give it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from . import _native, _plain
from ._workers import Workers

Experiment = str | os.PathLike[str] | Mapping[str, Any]
Changes = Mapping[str, Any] | Iterable[str]


def draft_of(
    experiment: Experiment,
    *changes: Changes,
    data: Path | None = None,
    workers: Workers | None = None,
) -> _native.Draft:
    if isinstance(experiment, Mapping):
        keys = {key: _entries(key, item) for key, item in experiment.items()}
        landscapes = keys.get("landscape")
        calls_python = isinstance(landscapes, list) and any(map(_has_function, landscapes))
        if calls_python:
            keys["landscape"] = [_landscape(entry, workers) for entry in keys["landscape"]]
        draft = _native.Draft("experiment", _plain.table(keys), calls_python)
    elif isinstance(experiment, str | os.PathLike):
        draft = _native.Draft.find(Path(experiment).expanduser())
    else:
        kind = type(experiment).__name__
        raise TypeError(f"the experiment is of type {kind}; give a study's name, a path or a dict")
    return draft.changed([change for some in changes for change in _changes(some)], data)


def _changes(changes: Changes) -> list[str | tuple[str, Any]]:
    if isinstance(changes, Mapping):
        return [(key, _plain.plain(key, item)) for key, item in changes.items()]
    return [changes] if isinstance(changes, str) else list(changes)


def _entries(key: str, item: Any) -> Any:
    """A top-level value, with any bare names made entries."""
    if key not in ("algorithm", "landscape") or not isinstance(item, Iterable):
        return item
    listed = [item] if isinstance(item, str | Mapping) else item
    return [{"name": entry} if isinstance(entry, str) else entry for entry in listed]


def _has_function(entry: Any) -> bool:
    return isinstance(entry, Mapping) and entry.get("function") is not None


def _landscape(entry: Any, workers: Workers | None) -> Any:
    if not _has_function(entry):
        return entry
    from ._objective import Objective

    entry = dict(entry)
    objective = Objective(entry["function"], entry.pop("vectorized", False), workers or Workers(1))
    return {**entry, "name": entry.get("name") or objective.name, "function": objective}
