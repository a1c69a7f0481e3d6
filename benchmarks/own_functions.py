"""`minimize` beside SciPy's `differential_evolution`, on Python functions."""

import time
from collections.abc import Callable
from functools import partial
from statistics import mean
from typing import Any

import ioh
import numpy as np
from measuring import figure, table
from scipy.optimize import differential_evolution

import swarm_sweep as ss

DIMS = 10
BOUNDS = [(-5.0, 5.0)] * DIMS
CALLS = 20_000
INSTANCES = range(1, 6)
TARGETS = np.logspace(2, -8, 51)
GROUPS = {
    "separable": range(1, 6),
    "moderate": range(6, 10),
    "ill-conditioned": range(10, 15),
    "multimodal": range(15, 20),
    "weakly structured": range(20, 25),
    "all": range(1, 25),
}
ALGORITHMS = ["cma_es", "lshade", "de", "pso"]

Function = Callable[[Any], float]


def scipy(function: Function, seed: int) -> None:
    """With its defaults, but for those that would stop it early or spend more."""
    iterations = CALLS // (15 * DIMS) - 1
    differential_evolution(function, BOUNDS, maxiter=iterations, tol=0, polish=False, rng=seed)


def ours(algorithm: str, function: Function, seed: int) -> None:
    ss.minimize(function, BOUNDS, algorithm=algorithm, evaluations=CALLS, seed=seed)


SEARCHES: dict[str, Callable[[Function, int], None]] = {
    **{f"`{name}`": partial(ours, name) for name in ALGORITHMS},
    "SciPy": scipy,
}


def overhead(search: Callable[[Function, int], None]) -> float:
    """Microseconds a call, less those of the function."""
    calls = 0

    def cheap(x: Any) -> float:
        nonlocal calls
        calls += 1
        return -calls

    start = time.process_time()
    search(cheap, 1)
    whole, made = time.process_time() - start, calls
    start = time.process_time()
    for _ in range(made):
        cheap(None)
    return 1e6 * (whole - (time.process_time() - start)) / made


def targets_reached() -> str:
    lines = []
    for name, search in SEARCHES.items():
        shares: dict[int, list[float]] = {number: [] for number in GROUPS["all"]}
        for number, own in shares.items():
            for instance in INSTANCES:
                problem = ioh.get_problem(number, instance, DIMS)
                search(problem, instance)
                own.append(
                    float(np.mean(problem.state.current_best.y - problem.optimum.y <= TARGETS))
                )
        groups = (mean(mean(shares[number]) for number in group) for group in GROUPS.values())
        cost = min(overhead(search) for _ in range(3))
        lines.append([name, *(f"{share:.0%}" for share in groups), f"{figure(cost)} µs"])
    return table(["", *GROUPS, "overhead a call"], lines)


def busy(x: Any) -> float:
    end = time.process_time() + 0.01
    while time.process_time() < end:
        pass
    return float(x @ x)


def workers() -> str:
    def elapsed(count: int) -> float:
        start = time.perf_counter()
        ss.minimize(busy, BOUNDS, iterations=19, workers=count)
        return time.perf_counter() - start

    one, two = np.min([[elapsed(1), elapsed(2)] for _ in range(3)], axis=0)
    return f"On a function of 10 ms, two workers are {one / two:.2f} times as fast as one."
