"""An experiment as Python callers give it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from . import _native, _plain

Experiment = str | os.PathLike[str] | Mapping[str, Any]
Changes = Mapping[str, Any] | Iterable[str]


def draft_of(experiment: Experiment, *changes: Changes, data: Path | None = None) -> _native.Draft:
    if isinstance(experiment, Mapping):
        keys = {key: _entries(key, item) for key, item in experiment.items()}
        draft = _native.Draft("experiment", _plain.table(keys))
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
    entries = [{"name": entry} if isinstance(entry, str) else entry for entry in listed]
    return entries if key == "algorithm" else [_landscape(entry) for entry in entries]


def _landscape(entry: Any) -> Any:
    if not isinstance(entry, Mapping) or entry.get("function") is None:
        return entry
    from ._objective import Objective

    entry = dict(entry)
    objective = Objective(entry["function"], entry.pop("vectorized", False))
    return {**entry, "name": entry.get("name") or objective.name, "function": objective}
