"""A user's function, and the checks on what it returns."""

from collections.abc import Callable, Sequence
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._fingerprint import fingerprint
from ._plain import Opaque

_PROBES = 8


class Objective(Opaque):
    """Rust calls `function`, and gives any result but plain floats to `number` or `numbers`."""

    def __init__(self, function: Callable[..., Any], vectorized: object) -> None:
        if not callable(function):
            raise ValueError(
                f"`function` is of type {type(function).__name__}; give a callable, "
                "or give text as `formula`"
            )
        if not isinstance(vectorized, bool | np.bool_):
            raise ValueError(f"`vectorized` is {vectorized!r}; give True or False")
        self.function = function
        self.vectorized = bool(vectorized)
        self.name = name_of(function)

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

    def fingerprint(self, dims: Sequence[int], domain: Sequence[float]) -> str:
        def probe() -> list[float]:
            # RandomState's stream is frozen, so the points are the same under any NumPy.
            rng = np.random.RandomState(0)
            swarms = [rng.uniform(domain[0], domain[1], (_PROBES, size)) for size in dims]
            return [value for swarm in swarms for value in self._values(swarm)]

        return f"Python function {self.name}, version {fingerprint(self.function, probe)}"

    def _values(self, swarm: NDArray[np.float64]) -> list[float]:
        if self.vectorized:
            return self.numbers(self.function(swarm), len(swarm))
        return [self.number(self.function(point.copy())) for point in swarm]


def name_of(function: object) -> str:
    if isinstance(function, partial):
        return name_of(function.func)
    return str(getattr(function, "__name__", type(function).__name__)).strip("<>")
