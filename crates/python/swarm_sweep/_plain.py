"""Python values as the few plain types that Rust builds an experiment from."""

import os
from collections.abc import Iterable, Mapping, Set
from numbers import Integral, Real
from typing import Any

_DEEPEST = 8


class Opaque:
    """A value that goes to Rust as it is."""


def table(keys: Mapping[str, Any], depth: int = 0) -> dict[str, Any]:
    """A key whose value is None keeps its default."""
    return {str(key): plain(key, item, depth) for key, item in keys.items() if item is not None}


def plain(key: str, item: Any, depth: int = 0) -> Any:
    """A bool, int, float, str, list or dict. Errors name `key`."""
    if depth > _DEEPEST:
        raise ValueError(f"`{key}` is nested too deeply; give a value or a list of values")
    if item is None:
        return "none"
    if isinstance(item, bool | Opaque):
        return item
    if isinstance(item, str | os.PathLike):
        return str(os.fspath(item))
    if isinstance(item, Integral):
        return int(item)
    if isinstance(item, Real):
        return float(item)
    if isinstance(item, Mapping):
        return table(item, depth + 1)
    if hasattr(item, "lb") and hasattr(item, "ub"):  # SciPy's Bounds.
        return plain(key, zip(item.lb, item.ub, strict=True), depth + 1)
    if getattr(item, "ndim", None) == 0:
        return plain(key, item.item(), depth + 1)
    if isinstance(item, Iterable) and not isinstance(item, bytes | set | frozenset):
        return [plain(key, each, depth + 1) for each in item]
    fix = "a list, which has an order" if isinstance(item, Set) else "a number, text or a list"
    raise ValueError(f"`{key}` is of type {type(item).__name__}; give {fix}")
