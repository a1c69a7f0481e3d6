"""What stability theory says of one setting of PSO or of a rule."""

import os
from collections.abc import Mapping
from typing import Any

from . import _native
from ._draft import Changes, Experiment, draft_of
from ._record import Answer


class Theory(Answer):
    """The keys of `sweep theory --json`. Printed, it is the text of `sweep theory`.

    What is undefined or infinite is None.
    """

    omega: float | None
    phi: float | None
    c1: float | None
    c2: float | None
    order1_radius: float | None
    order2_radius: float | None
    lyapunov_exponent: float | None
    map: str | None
    bounds: dict[str, bool | None]
    ignores_origin: bool | None
    measured_order2_radius: float | None
    measured_order2_radius_se: float | None


def theory(
    subject: float | Experiment | None = None,
    /,
    phi: float | None = None,
    c1: float | None = None,
    c2: float | None = None,
    measure: bool = False,
    *,
    omega: float | None = None,
    algorithm: str | None = None,
    rule: str | None = None,
    set: Changes = (),
    progress: float | None = None,
    **parameters: Any,
) -> Theory:
    """The stability of one setting, in any of three ways.

    - `theory(0.7, phi=1.5)`, or with `c1` and `c2`: standard PSO.
    - `theory(rule="v = w*v + c*rand()*(g - x); x = x + v", w=0.7, c=1.5)`: a rule.
    - `theory("mine.toml", algorithm="mine", set={"c": 1.5})`: an entry of an experiment, given as
      to `run`. A shipped rule's name will do, as in `theory("qpso", beta=1.7)`.

    `progress`, from 0 to 1, picks the iteration of a rule that reads the time: by default the
    last. With `measure`, the mean-square growth is also simulated.
    """
    experiment: Experiment = {"algorithm": algorithm or ("pso" if rule is None else "rule")}
    if isinstance(subject, str | os.PathLike | Mapping):
        experiment = subject
    else:
        omega = omega if subject is None else subject
        if rule is None and algorithm is None and not (parameters or set):
            if omega is None:
                raise ValueError("give `omega` and `phi` for PSO, a `rule`, or an experiment")
            return Theory(*_native.theory(omega, phi, c1, c2, measure))
    given = {"rule": rule, "omega": omega, "phi": phi, "c1": c1, "c2": c2, **parameters}
    keywords = {key: value for key, value in given.items() if value is not None}
    draft = draft_of(experiment, set, keywords)
    return Theory(*_native.theory_of(draft, algorithm, progress, measure))
