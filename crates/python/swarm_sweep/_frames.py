"""Data frames and arrays as the columns that Rust reads a table from."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Column = NDArray[np.float64] | list[str]


def is_frame(X: Any) -> bool:
    """Of pandas or polars."""
    return hasattr(X, "columns") and hasattr(X, "dtypes")


def columns_of(frame: Any) -> list[Column]:
    if hasattr(frame, "iloc"):
        return [column(series) for _, series in frame.items()]
    return [column(series) for series in frame]


def column(values: Any) -> Column:
    """Floats as they are, and all else as text, in which a long id keeps every digit."""
    array = np.asarray(values)
    if array.dtype.kind == "f":
        return array.astype(np.float64)
    if array.dtype.kind == "m":
        return np.asarray(array / np.timedelta64(1, "s"), dtype=np.float64)
    cells = array.astype(str).tolist() if array.dtype.kind == "M" else array.tolist()
    return ["" if cell is None or str(cell) == "NaT" else str(cell) for cell in cells]
