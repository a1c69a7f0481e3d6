"""One optimisation, shaped like SciPy's."""

import math
import secrets
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native, _toml
from ._objective import Objective, name_of
from ._record import Record

_ITERATIONS = 1000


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
        "pso", "bat", "gcba" or "random".
    seed
        The same seed gives the same result. None draws a new one.
    vectorized
        Whether `f` takes a row for each point, and returns a value for each.
    options
        Given here or as keywords: the budget, as `iterations` (or `maxiter`; 1000 by default) or
        `evaluations`; a `goal`, below which to stop; and the algorithm's parameters, such as
        `particles` and `omega`.
    """
    sides = _sides(bounds)
    parameters = {**(options or {}), **more_options}
    if "maxiter" in parameters and "iterations" in parameters:
        raise ValueError("`maxiter` is another name for `iterations`; keep one")
    budget = {
        "iterations": parameters.pop("iterations", parameters.pop("maxiter", None)),
        "evaluations": parameters.pop("evaluations", None),
    }
    if all(limit is None for limit in budget.values()):
        budget["iterations"] = _ITERATIONS
    goal = parameters.pop("goal", None)
    if goal is not None and not (isinstance(goal, Real) and math.isfinite(goal)):
        raise ValueError(f"`goal` is {goal!r}; give a finite number")
    experiment = {
        "seed": secrets.randbits(63) if seed is None else seed,
        **budget,
        "algorithm": {**parameters, "name": algorithm},
        # The bounds and the goal go to Rust directly, and have no part in the seed.
        "landscape": {"function": "f", "dims": len(sides), "domain": (0, 1), "goal": 0},
    }
    source = _native.Source("minimize", _toml.document(experiment))
    objective = Objective(f, vectorized)
    if extra := args if isinstance(args, tuple) else (args,):
        objective.function = lambda x: f(x, *extra)
    x, fun, nit, nfev = _native.minimize(
        source, objective, sides, -math.inf if goal is None else float(goal)
    )
    if fun == math.inf:
        success, message = False, f"{name_of(f)} gave no finite value."
    elif goal is None:
        success, message = True, "The budget is spent."
    elif fun < float(goal):
        success, message = True, "The goal is reached."
    else:
        success, message = False, "The budget is spent, and the goal is not reached."
    return OptimizeResult(
        x=np.array(x), fun=fun, nit=nit, nfev=nfev, success=success, message=message
    )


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
