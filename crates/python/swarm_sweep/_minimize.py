"""One optimisation, shaped like SciPy's."""

import math
import secrets
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native, _plain
from ._objective import Objective, name_of
from ._record import Record


class OptimizeResult(Record):
    """The best point `x` and its value `fun`, after `nit` iterations and `nfev` points."""

    x: NDArray[np.float64]
    fun: float
    nit: int
    nfev: int
    success: bool
    message: str


def minimize(
    f: Callable[..., Any],
    /,
    bounds: Any,
    args: Any = (),
    *,
    algorithm: str = "pso",
    seed: int | None = 1,
    vectorized: bool = False,
    options: Mapping[str, Any] | None = None,
    **more_options: Any,
) -> OptimizeResult:
    """Minimise `f(x, *args)`, which is never called outside `bounds`.

    Parameters
    ----------
    bounds
        A finite `(low, high)` for each coordinate, or a `scipy.optimize.Bounds`.
    algorithm
        A name from `sweep list`, such as "pso", "de" or "bat". With the option `rule`, any name.
    seed
        The same seed gives the same result. None draws a new one.
    vectorized
        Whether `f` takes a row for each point, and returns a value for each.
    options
        Given here or as keywords: the budget, as `iterations` (or `maxiter`; 1000 by default) or
        `evaluations`; a `goal`, below which to stop; and the algorithm's parameters, such as
        `particles` and `omega`, or a `rule` with its own. An algorithm with no boundary rule by
        default is reflected at the bounds, unless `boundary` says otherwise.
    """
    sides = _sides(bounds)
    parameters = {**(options or {}), **more_options}
    if "maxiter" in parameters and "iterations" in parameters:
        raise ValueError("`maxiter` is another name for `iterations`; keep one")
    budget = {
        "iterations": parameters.pop("iterations", parameters.pop("maxiter", None)),
        "evaluations": parameters.pop("evaluations", None),
    }
    goal = parameters.pop("goal", None)
    if goal is not None and not (isinstance(goal, Real) and math.isfinite(goal)):
        raise ValueError(f"`goal` is {goal!r}; give a finite number")
    search = {
        "seed": secrets.randbits(63) if seed is None else seed,
        **budget,
        "algorithm": {**parameters, "name": algorithm},
    }
    draft = _native.Draft("minimize", _plain.table(search))
    objective = Objective(f, vectorized)
    if extra := args if isinstance(args, tuple) else (args,):
        objective.function = lambda x: f(x, *extra)
    found = _native.minimize(draft, objective, sides, -math.inf if goal is None else float(goal))
    success, message = _verdict(found, goal, name_of(f))
    return OptimizeResult(
        x=np.array(found["x"]),
        fun=found["fun"],
        nit=found["nit"],
        nfev=found["nfev"],
        success=success,
        message=message,
    )


def _verdict(found: Mapping[str, Any], goal: Real | None, name: str) -> tuple[bool, str]:
    if found["fun"] == math.inf:
        return False, f"{name} gave no finite value."
    if goal is not None and found["fun"] < float(goal):
        return True, "The goal is reached."
    if found["outside"] > found["nfev"]:
        points = found["outside"] + found["nfev"]
        return False, (
            f"The search may have stalled: {found['outside']:,} of its {points:,} points fell "
            "outside the bounds. Leave `boundary` at its default to keep them in."
        )
    if goal is None:
        return True, "The budget is spent."
    return False, "The budget is spent, and the goal is not reached."


def _sides(bounds: Any) -> list[list[float]]:
    fix = "give a finite (low, high) for each coordinate, as in [(-5, 5)] * 10"
    try:
        if hasattr(bounds, "lb"):
            bounds = np.column_stack(np.broadcast_arrays(bounds.lb, bounds.ub))
        pairs = np.array(list(bounds), dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"`bounds` are not pairs of numbers; {fix}") from error
    if pairs.ndim != 2 or pairs.shape[1] != 2 or not len(pairs):
        raise ValueError(f"`bounds` have shape {pairs.shape}; {fix}")
    sides: list[list[float]] = pairs.tolist()
    for index, (low, high) in enumerate(sides):
        if not math.isfinite(high - low):
            raise ValueError(f"bounds[{index}] is {low, high}, whose width is not finite; {fix}")
        if low > high:
            raise ValueError(f"bounds[{index}] is {low, high}; give the low end first")
    return sides
