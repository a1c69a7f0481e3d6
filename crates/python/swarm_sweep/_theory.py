"""What stability theory says of one PSO setting."""

import json

from . import _native
from ._record import Record


class Theory(Record):
    """The keys of `sweep theory --json`. Printed, it is the text of `sweep theory`."""

    omega: float
    phi: float
    c1: float
    c2: float
    order1_radius: float
    order2_radius: float
    lyapunov_exponent: float
    bounds: dict[str, bool]
    measured_order2_radius: float
    measured_order2_radius_se: float
    _text: str

    def __str__(self) -> str:
        return self._text


def theory(
    omega: float,
    phi: float | None = None,
    c1: float | None = None,
    c2: float | None = None,
    measure: bool = False,
) -> Theory:
    """Give `phi`, or `c1` and `c2`. With `measure`, the mean-square growth is also simulated."""
    numbers, text = _native.theory(omega, phi, c1, c2, measure)
    answer = Theory(json.loads(numbers))
    answer._text = text
    return answer
