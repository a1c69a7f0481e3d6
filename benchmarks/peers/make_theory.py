"""Print growth rates of the stagnant particle, computed with NumPy alone, as CSV.

Usage: make_theory.py OMEGA,C1,C2 ...
"""

import sys

import numpy as np


def radius(matrix: list[list[float]]) -> float:
    return float(np.abs(np.linalg.eigvals(np.array(matrix))).max())


def lyapunov(omega: float, c1: float, c2: float) -> float:
    """Mean log growth a step of 2,000 renormalised walkers, after a burn-in."""
    rng = np.random.default_rng(1)
    now, before = rng.normal(size=(2, 2000))
    logs = []
    for _ in range(5200):
        theta = c1 * rng.random(now.size) + c2 * rng.random(now.size)
        now, before = (1 + omega - theta) * now - omega * before, now
        norm = np.hypot(now, before)
        now, before = now / norm, before / norm
        logs.append(np.log(norm).mean())
    return float(np.mean(logs[200:]))


def main() -> None:
    print("omega,c1,c2,order1_radius,order2_radius,lyapunov_exponent")
    for point in sys.argv[1:]:
        omega, c1, c2 = map(float, point.split(","))
        m, variance = 1 + omega - (c1 + c2) / 2, (c1**2 + c2**2) / 12
        first = radius([[m, -omega], [1, 0]])
        second = radius(
            [[m * m + variance, -2 * omega * m, omega**2], [m, -omega, 0], [1, 0, 0]]
        )
        print(
            f"{omega},{c1},{c2},{first:.6f},{second:.6f},{lyapunov(omega, c1, c2):.3f}"
        )


if __name__ == "__main__":
    main()
