"""Evaluating a population in other processes."""

from __future__ import annotations

import os
import pickle
import signal
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from numbers import Integral
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing.process import BaseProcess

Function = Callable[..., Any]
Map = Callable[[Function, Iterable[Any]], Iterable[Any]]

# A worker gets at least this many parcels of a population, so that none waits long for the last.
_PARCELS = 16

# In a worker, those of its pool. They are sent once, as they may hold much data.
_functions: Sequence[Function] = ()


def _start(functions: Sequence[Function]) -> None:
    global _functions
    _functions = functions
    # Ctrl-C reaches the whole process group, and is for the parent to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _call(index: int, points: Any) -> Any:
    return _functions[index](points)


class Workers:
    """A count of processes or a map function, as in SciPy. A pool lives inside `with`."""

    def __init__(self, workers: int | Map) -> None:
        self._map = workers if callable(workers) else None
        self.count = 1 if callable(workers) else _count(workers)
        self.are_wanted = self._map is not None or self.count > 1
        self._functions: list[Function] = []
        self._pool: ProcessPoolExecutor | None = None
        self._others: list[BaseProcess] = []

    def add(self, function: Function) -> None:
        """Call it for each function, before `with`."""
        self._functions.append(function)

    def map(self, function: Function, items: Sequence[Any]) -> Iterable[Any]:
        if self._pool is None:
            return (self._map or map)(function, items)
        index = next(at for at, known in enumerate(self._functions) if known is function)
        parcel = max(1, len(items) // (_PARCELS * self.count))
        return self._pool.map(partial(_call, index), items, chunksize=parcel)

    def __enter__(self) -> None:
        if self.count == 1 or not self._functions:
            return
        # They take longer to import than a small sweep takes to run.
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import active_children

        self._others = active_children()
        self._pool = ProcessPoolExecutor(self.count, None, _start, (self._functions,))
        try:
            # A pool that forks does so at its first task, which is best before Rust has threads.
            self._pool.submit(int).result()
        except BaseException as error:
            self.__exit__(type(error), error, None)
            if isinstance(error, pickle.PicklingError | AttributeError | TypeError):
                raise ValueError(
                    f"the function cannot be sent to other processes ({error}); define it at the "
                    "top of a module, or give `workers` a map function, such as a thread pool's"
                ) from error
            raise

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if self._pool is None:
            return
        if kind is not None:
            from multiprocessing import active_children

            # The pool would wait for the calls that are under way.
            for child in active_children():
                if child not in self._others:
                    child.kill()
        self._pool.shutdown(cancel_futures=True)
        self._pool = None


def _count(workers: object) -> int:
    if workers == -1:
        is_known = hasattr(os, "sched_getaffinity")
        return len(os.sched_getaffinity(0)) if is_known else os.cpu_count() or 1
    if not isinstance(workers, Integral) or not 1 <= int(workers) <= 4096:
        raise ValueError(
            f"`workers` is {workers!r}; give a count from 1 to 4096, -1 for all cores, or a map "
            "function"
        )
    return int(workers)
