"""Python values as TOML, so that Rust checks them just as it checks an experiment file."""

import json
import os
from collections.abc import Iterable, Mapping, Set
from numbers import Integral, Real
from typing import Any

_DEEPEST = 8


def document(table: Mapping[str, Any]) -> str:
    return "\n".join(_assignments(table, 0))


def value(key: str, item: Any, depth: int = 0) -> str:
    """One value, on one line. Errors name `key`."""
    if depth > _DEEPEST:
        raise ValueError(f"`{key}` is nested too deeply; give a value or a list of values")
    if item is None:
        return '"none"'
    if isinstance(item, str | os.PathLike):
        return _quoted(os.fspath(item))
    if isinstance(item, bool):
        return str(item).lower()
    if isinstance(item, Integral):
        return str(int(item))
    if isinstance(item, Real):
        return repr(float(item))
    if isinstance(item, Mapping):
        return "{" + ", ".join(_assignments(item, depth + 1)) + "}"
    if getattr(item, "ndim", None) == 0:
        return value(key, item.item(), depth + 1)
    if isinstance(item, Iterable) and not isinstance(item, bytes | set | frozenset):
        return "[" + ", ".join(value(key, each, depth + 1) for each in item) + "]"
    fix = "a list, which has an order" if isinstance(item, Set) else "a number, text or a list"
    raise ValueError(f"`{key}` is of type {type(item).__name__}; give {fix}")


def _assignments(table: Mapping[str, Any], depth: int) -> list[str]:
    """A key whose value is None keeps its default."""
    return [
        f"{_quoted(str(key))} = {value(key, item, depth)}"
        for key, item in table.items()
        if item is not None
    ]


def _quoted(text: str) -> str:
    # A JSON string is a TOML string, but for one character.
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007F")
