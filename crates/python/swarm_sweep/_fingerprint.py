"""Tells one function from another, also across processes.

Neither half of a fingerprint would do alone. Values at fixed points miss a change in a small
region, and say nothing of a noisy function. The code and the data that it reaches miss whatever
lies in a file or in a compiled object. Data that calling the function changes, such as a counter,
is no part of what the function is, and is left out.
"""

import dis
import hashlib
import random
import re
import site
import sys
import sysconfig
from collections.abc import Callable, Iterable, Iterator, Mapping
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

Tree = str | dict[str, "Tree"]

_DEEPEST = 60
_PLAIN = (type(None), bool, int, float, complex, str, bytes)
_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState, np.random.BitGenerator)
_LIBRARIES = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())


def fingerprint(function: Callable[..., Any], probe: Callable[[], list[float]]) -> str:
    """`probe` gives the function's values at fixed points."""
    # The first calls also load whatever the function loads lazily.
    first = probe()
    before = _Walk(function).tree
    second = probe()
    lasting = _lasting(before, _Walk(function).tree)
    # The last digits of a sum may depend on the machine.
    values = [[f"{value:.11e}" for value in values] for values in (first, second)]
    return _digest(repr((lasting, values[0] if values[0] == values[1] else "noisy")).encode())


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _lasting(before: Tree, after: Tree) -> Tree:
    if isinstance(before, dict) and isinstance(after, dict) and before.keys() == after.keys():
        return {key: _lasting(before[key], after[key]) for key in before}
    return before if before == after else "changes"


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _is_library(module_name: str) -> bool:
    if module_name.partition(".")[0] in sys.stdlib_module_names:
        return True
    file = getattr(sys.modules.get(module_name), "__file__", None) or ""
    return module_name != "__main__" and file.startswith(_LIBRARIES)


def _assigned(function: Any, *operations: str) -> set[str]:
    """The names that a callable's own code assigns to, by any of these operations."""
    own = function if hasattr(function, "__code__") else type(function).__call__
    if not hasattr(own, "__code__"):
        return set()
    return {step.argval for step in dis.get_instructions(own.__code__) if step.opname in operations}


class _Walk:
    """Describes all that a callable reaches. It does not look into libraries' globals."""

    def __init__(self, function: Any) -> None:
        # Each object is kept, so that no other takes its id.
        self._seen: dict[int, tuple[Any, str]] = {}
        # A record such as the best value so far may hold still while the probes run.
        self._variables = _assigned(function, "STORE_GLOBAL", "STORE_DEREF")
        self._attributes = _assigned(function, "STORE_ATTR")
        self.tree = self._describe(function, (), frozenset())

    def _describe(self, item: Any, path: tuple[str, ...], names: frozenset[str]) -> Tree:
        """`names` are those that the nearest code uses, and so may look up in a module."""
        if type(item) in _PLAIN:
            return repr(item)
        if isinstance(item, np.ndarray | np.generic) and not item.dtype.hasobject:
            return f"{item.dtype} {item.shape} {_digest(item.tobytes())}"
        if isinstance(item, _GENERATORS) or len(path) > _DEEPEST:
            return type(item).__name__
        if isinstance(item, set | frozenset):
            return repr(sorted(map(_text, item)))
        if isinstance(item, ModuleType):
            if _is_library(item.__name__) or path.count(item.__name__) > 1:
                return item.__name__
        elif not isinstance(item, tuple):
            if id(item) in self._seen:
                return self._seen[id(item)][1]
            self._seen[id(item)] = item, f"as at {path}"
        if isinstance(item, FunctionType):
            names = frozenset(name for code in _nested(item.__code__) for name in code.co_names)
        # The third item of what `__reduce_ex__` returns is the object's attributes.
        is_state = path[-2:] == ("(state)", "2")
        own = self._variables if isinstance(item, FunctionType) else set()
        return {
            key: self._describe(part, (*path, key), names)
            for key, part in _parts(item, names)
            if key not in (self._attributes if is_state else own)
        }


def _parts(item: Any, names: frozenset[str]) -> Iterable[tuple[str, Any]]:
    if isinstance(item, list | tuple):
        return ((str(index), each) for index, each in enumerate(item))
    if isinstance(item, Mapping):
        return ((_text(key), each) for key, each in list(item.items()))
    if isinstance(item, CodeType):
        return {
            "(code)": item.co_code,
            "(names)": item.co_names,
            "(values)": item.co_consts,
        }.items()
    if isinstance(item, FunctionType):
        return _function_parts(item, names)
    if isinstance(item, MethodType):
        return [("(method)", item.__func__), ("(of)", item.__self__)]
    if isinstance(item, ModuleType):
        return ((name, vars(item)[name]) for name in sorted(names & vars(item).keys()))
    if isinstance(item, type):
        return _class_parts(item)
    if isinstance(item, property):
        return [("(getter)", item.fget)]
    if _is_library(type(item).__module__) and "__wrapped__" in dir(item):
        return [("(wraps)", item.__wrapped__)]
    try:
        state = item.__reduce_ex__(4)
    except Exception:  # A compiled object that cannot be pickled, such as an ioh problem.
        state = _text(item)
    if isinstance(state, tuple):
        state = [list(part) if isinstance(part, Iterator) else part for part in state]
    return [("(type)", type(item)), ("(state)", state)]


def _text(item: Any) -> str:
    return item if isinstance(item, str) else re.sub(r"0x[0-9a-fA-F]+", "", repr(item))


def _function_parts(function: FunctionType, names: frozenset[str]) -> Iterator[tuple[str, Any]]:
    yield "(body)", function.__code__
    yield "(defaults)", (function.__defaults__, function.__kwdefaults__)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            yield name, cell.cell_contents
        except ValueError:  # The variable is not assigned yet.
            continue
    scope = function.__globals__
    if _is_library(scope.get("__name__", "")):
        return
    yield "(attributes)", vars(function)
    steps = (step for code in _nested(function.__code__) for step in dis.get_instructions(code))
    loaded = {step.argval for step in steps if step.opname == "LOAD_GLOBAL"}
    yield from ((name, scope[name]) for name in sorted(loaded & scope.keys()))


def _class_parts(kind: type) -> Iterator[tuple[str, Any]]:
    yield "(class)", kind.__qualname__
    for base in reversed(kind.__mro__):
        if not _is_library(base.__module__):
            own = vars(base).items()
            yield from (
                (name, part)
                for name, part in own
                if name == "__call__" or not name.startswith(("__", "_abc_"))
            )
