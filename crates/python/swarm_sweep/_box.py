"""The box that `minimize` searches: its sides, its whole coordinates and a first guess."""

import math
from typing import Any

import numpy as np

Sides = list[list[float]]


def sides_of(bounds: Any) -> Sides:
    fix = "give a finite (low, high) for each coordinate, as in [(-5, 5)] * 10"
    try:
        if hasattr(bounds, "lb"):
            bounds = np.column_stack(np.broadcast_arrays(bounds.lb, bounds.ub))
        pairs = np.array(list(bounds), dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"`bounds` are not pairs of numbers; {fix}") from error
    if pairs.ndim != 2 or pairs.shape[1] != 2 or not len(pairs):
        raise ValueError(f"`bounds` have shape {pairs.shape}; {fix}")
    sides: Sides = pairs.tolist()
    for index, (low, high) in enumerate(sides):
        if not math.isfinite(high - low):
            raise ValueError(f"bounds[{index}] is {low, high}, whose width is not finite; {fix}")
        if low > high:
            raise ValueError(f"bounds[{index}] is {low, high}; give the low end first")
    return sides


def whole_coordinates(integrality: Any, sides: Sides) -> list[int]:
    if integrality is None:
        return []
    try:
        flags = np.broadcast_to(np.asarray(integrality, bool), len(sides))
    except ValueError as error:
        raise ValueError(
            f"`integrality` does not fit {len(sides)} bounds; give True or False for each"
        ) from error
    return [int(index) for index in np.flatnonzero(flags)]


def widened(sides: Sides, whole: list[int]) -> Sides:
    """Each whole number gets an equal stretch, which rounds to it."""
    wider = list(sides)
    for index in whole:
        low, high = math.ceil(sides[index][0]), math.floor(sides[index][1])
        if low > high:
            raise ValueError(
                f"bounds[{index}] is {tuple(sides[index])}, which holds no whole number; widen "
                "it, or change `integrality`"
            )
        wider[index] = [math.nextafter(low - 0.5, low), math.nextafter(high + 0.5, high)]
    return wider


def guess_of(x0: Any, sides: Sides, wider: Sides) -> list[float] | None:
    if x0 is None:
        return None
    fix = f"give one number for each of the {len(sides)} bounds"
    try:
        guess = np.atleast_1d(np.asarray(x0, np.float64))
    except (TypeError, ValueError) as error:
        raise ValueError(f"`x0` is not a list of numbers; {fix}") from error
    if guess.shape != (len(sides),):
        raise ValueError(f"`x0` has shape {guess.shape}; {fix}")
    for index, (x, (low, high)) in enumerate(zip(guess, sides, strict=True)):
        if not low <= x <= high:
            raise ValueError(f"x0[{index}] is {x}, outside its bounds {low, high}; move it inside")
    return list(np.clip(guess, *np.transpose(wider)).tolist())
