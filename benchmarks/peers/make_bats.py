"""Print quartiles of the best value of the bat algorithms, from NumPy alone, as CSV.

Usage: make_bats.py LANDSCAPE,INIT,GUIDANCE,ACCEPT,F_MIN,F_MAX ...
"""

import sys

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
BATS, DIMS, ITERATIONS, RUNS = 30, 10, 300, 400
HALF_WIDTH = {"sphere": 100.0, "rastrigin": 5.12}


def evaluate(landscape: str, x: Array) -> Array:
    ripple = 10 - 10 * np.cos(2 * np.pi * x) if landscape == "rastrigin" else 0
    return (x * x + ripple).sum(axis=1)


def best_value(setting: str, seed: int) -> float:
    landscape, init, guidance, accept, f_min, f_max = setting.split(",")
    rng, half = np.random.default_rng(seed), HALF_WIDTH[landscape]
    y = rng.random((BATS, DIMS))
    if init == "chaotic":
        for k in range(1, DIMS):
            y[:, k] = np.abs(1 - 2 * y[:, k - 1] ** 2)
    x, v = (2 * y - 1) * half, np.zeros((BATS, DIMS))
    value = evaluate(landscape, x)
    p, p_value = x.copy(), value.copy()
    loudness, pulse = np.full(BATS, 1.5), np.full(BATS, 0.5)
    for t in range(1, ITERATIONS + 1):
        g, g_value = p[p_value.argmin()].copy(), p_value.min()
        v += (x - g) * rng.uniform(float(f_min), float(f_max), (BATS, 1))
        own, social = 1.49618 * rng.random((2, BATS, DIMS)) * [p - x, g - x]
        step = {"none": v, "sum": v + own + social, "product": v * own + social}[
            guidance
        ]
        walk = g + loudness.mean() * rng.uniform(-1, 1, (BATS, DIMS))
        walks = (rng.random(BATS) > pulse)[:, None]
        candidate = np.where(walks, walk, x + step).clip(-half, half)
        score = evaluate(landscape, candidate)
        moves = (rng.random(BATS) < loudness) & (
            score < (g_value if accept == "best" else value)
        )
        x[moves], value[moves] = candidate[moves], score[moves]
        loudness[moves] *= 0.9
        pulse[moves] = 0.5 * (1 - np.exp(-0.9 * t))
        better = score < p_value
        p[better], p_value[better] = candidate[better], score[better]
    return float(p_value.min())


def main() -> None:
    print(
        "landscape,init,guidance,accept,f_min,f_max,dims,iterations,runs,q25,median,q75"
    )
    for setting in sys.argv[1:]:
        best = [best_value(setting, seed) for seed in range(RUNS)]
        quartiles = ",".join(f"{q:.5g}" for q in np.quantile(best, [0.25, 0.5, 0.75]))
        print(f"{setting},{DIMS},{ITERATIONS},{RUNS},{quartiles}")


if __name__ == "__main__":
    main()
