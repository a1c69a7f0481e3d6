"""A user's function, and the checks on what it returns."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._plain import Opaque
from ._workers import Workers


class Objective(Opaque):
    """Rust calls `function`, and gives any result but plain floats to `number` or `numbers`.

    With workers it calls `spread`. It rounds the coordinates that are listed in `whole`.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        vectorized: object,
        workers: Workers,
        args: tuple[Any, ...] = (),
        whole: Sequence[int] = (),
    ) -> None:
        if not callable(function):
            raise ValueError(
                f"`function` is of type {type(function).__name__}; give a callable, "
                "or give text as `formula`"
            )
        if not isinstance(vectorized, bool | np.bool_):
            raise ValueError(f"`vectorized` is {vectorized!r}; give True or False")
        self.function = _WithArgs(function, args) if args else function
        self.vectorized = bool(vectorized)
        self.name = name_of(function)
        self.whole = whole
        self.has_workers = workers.are_wanted
        self._workers = workers
        workers.add(self.function)

    def spread(self, swarm: NDArray[np.float64]) -> Iterator[object]:
        if not self.vectorized:
            yield from self._workers.map(self.function, list(swarm))
            return
        # A map function does not say how many workers it has.
        count = self._workers.count if self._workers.count > 1 else len(swarm)
        parts = np.array_split(swarm, min(count, len(swarm)))
        for part, returned in zip(parts, self._workers.map(self.function, parts), strict=False):
            yield from self.numbers(returned, len(part))

    def number(self, returned: object) -> float:
        values = self._real(returned)
        if values.size != 1:
            raise ValueError(
                f"{self.name} returned shape {values.shape} for one point; return one number, or "
                "set vectorized=True if it takes a row for each point"
            )
        return float(values.item())

    def numbers(self, returned: object, count: int) -> list[float]:
        values = self._real(returned)
        if values.shape != (count,):
            raise ValueError(
                f"{self.name} returned shape {values.shape} for {count} points; it is vectorized, "
                f"so it takes a row for each point and must return shape {(count,)}"
            )
        return list(values.tolist())

    def _real(self, returned: object) -> NDArray[np.float64]:
        if np.ma.isMaskedArray(returned):
            returned = np.ma.filled(np.ma.asarray(returned, float), np.nan)
        values = np.asarray(returned)
        if values.dtype.kind in "fiub" or all(isinstance(each, Real) for each in values.flat):
            return values.astype(np.float64)
        kind = f"an array of {values.dtype}" if values.ndim else type(returned).__name__
        raise TypeError(f"{self.name} returned {kind}; return a real number for each point")


class _WithArgs:
    """Unlike a closure, it can be pickled."""

    def __init__(self, function: Callable[..., Any], args: tuple[Any, ...]) -> None:
        self.function = function
        self.args = args

    def __call__(self, x: NDArray[np.float64]) -> Any:
        return self.function(x, *self.args)


def name_of(function: object) -> str:
    if isinstance(function, partial):
        return name_of(function.func)
    return str(getattr(function, "__name__", type(function).__name__)).strip("<>")
