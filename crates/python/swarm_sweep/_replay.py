"""Making a folder's runs again: one to look at, or many to export."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native
from ._plot import Plot
from ._record import Answer
from ._results import frame_of
from ._run import thread_count
from ._workers import Map, Workers

if TYPE_CHECKING:
    from ._objective import Objective

Folder = str | os.PathLike[str]
Functions = Callable[..., Any] | Mapping[str, Callable[..., Any]] | None


def replay(
    dir: Folder,
    cell: int,
    run: int = 0,
    *,
    function: Functions = None,
    vectorized: bool = False,
    workers: int | Map = 1,
) -> Answer:
    """Make a stored run again, as `sweep replay` does. Nothing is written.

    `function` is the folder's Python function, or a dict of them by their landscapes' names. The
    answer has the keys of the command's JSON; `trace` is a data frame, and `picture` a plot.
    """
    folder = Path(dir).expanduser()
    pool = Workers(workers)
    functions = _objectives(folder, function, vectorized, pool)
    with pool:
        made = _native.replay(folder, functions, _index("cell", cell), _index("run", run))
    answer = Answer(made["json"], made["text"])
    answer["trace"] = frame_of(made["trace"])
    answer["picture"] = Plot(f"cell-{cell}-run-{run}", lambda _: made["figure"])
    return answer


def export(
    dir: Folder,
    ioh: Folder | None = None,
    *,
    coco: Folder | None = None,
    function: Functions = None,
    vectorized: bool = False,
    cells: int | Iterable[int] | None = None,
    algorithm: str | Iterable[str] = (),
    landscape: str | Iterable[str] = (),
    workers: int | Map = 1,
    threads: int | None = None,
) -> int:
    """Write stored runs to the new folder `ioh` or `coco`, as `sweep export` does.

    `function` is as for `replay`. `cells` and the labels `algorithm` and `landscape` narrow the
    choice. Returns the number of runs.
    """
    outs = [out for out in (ioh, coco) if out is not None]
    if len(outs) != 1:
        raise ValueError("give the new folder as one of `ioh` and `coco`")
    numbers = [] if cells is None else list(cells) if isinstance(cells, Iterable) else [cells]
    if cells is not None and not numbers:
        raise ValueError("`cells` is empty; give some, or None for all")
    wanted = {
        "out": Path(outs[0]).expanduser(),
        "is_coco": coco is not None,
        "cells": [_index("cells", cell) for cell in numbers],
        "algorithms": [algorithm] if isinstance(algorithm, str) else list(algorithm),
        "landscapes": [landscape] if isinstance(landscape, str) else list(landscape),
    }
    folder = Path(dir).expanduser()
    pool = Workers(workers)
    functions = _objectives(folder, function, vectorized, pool)
    with pool:
        return _native.export(folder, functions, wanted, thread_count(threads))


def _index(name: str, number: object) -> int:
    if not isinstance(number, Integral) or not 0 <= int(number) < 2**63:
        raise ValueError(f"`{name}` is {number!r}; give a whole number from 0")
    return int(number)


def _objectives(
    folder: Path, functions: Functions, vectorized: bool, workers: Workers
) -> dict[str, Objective]:
    names = list(dict.fromkeys(_native.function_names(folder)))
    if functions is not None and not names:
        raise ValueError(f"{folder} has no runs on a Python function; leave `function` out")
    if not isinstance(functions, Mapping):
        functions = {names[0]: functions} if functions is not None and len(names) == 1 else {}
    if not functions.keys() >= set(names):
        example = "f" if len(names) == 1 else f"{{{', '.join(f'{name!r}: …' for name in names)}}}"
        raise ValueError(
            f"{folder} has runs on {', '.join(names)}, whose code it does not hold; give "
            f"function={example}"
        )
    from ._objective import Objective

    return {name: Objective(functions[name], vectorized, workers) for name in names}
