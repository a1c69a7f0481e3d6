"""Prints values.csv: each landscape at asymmetric points, from its textbook form in NumPy."""

import numpy as np
from numpy import cos, e, exp, pi, sin, sqrt


def landscapes(x):
    """The value at x of each landscape."""
    n = len(x)
    i = np.arange(1, n + 1)
    squares = np.sum(x**2)
    w = 1 + (x - 1) / 4
    slope = np.sum(0.5 * i * x)
    return {
        "sphere": squares,
        "rastrigin": 10 * n + np.sum(x**2 - 10 * cos(2 * pi * x)),
        "griewank": 1 + squares / 4000 - np.prod(cos(x / sqrt(i))),
        "rosenbrock": np.sum(100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2),
        "schaffer_f6": 0.5 + (sin(sqrt(squares)) ** 2 - 0.5) / (1 + 0.001 * squares) ** 2,
        "ackley": 20 + e - 20 * exp(-0.2 * sqrt(squares / n)) - exp(np.mean(cos(2 * pi * x))),
        "schwefel": 418.9828872724337 * n - np.sum(x * sin(sqrt(np.abs(x)))),
        "levy": sin(pi * w[0]) ** 2
        + np.sum((w[:-1] - 1) ** 2 * (1 + 10 * sin(pi * w[:-1] + 1) ** 2))
        + (w[-1] - 1) ** 2 * (1 + sin(2 * pi * w[-1]) ** 2),
        "zakharov": squares + slope**2 + slope**4,
        "ellipsoid": np.sum(np.logspace(0, 6, n) * x**2),
    }


rng = np.random.default_rng(1)
print("landscape,value,point")
for dims, scale in [(1, 5), (2, 1), (2, 400), (3, 30), (10, 5), (10, 400)]:
    point = rng.uniform(-scale, scale, dims).round(3)
    for name, value in landscapes(point).items():
        if (name, dims) != ("rosenbrock", 1):
            print(name, value, " ".join(map(str, point)), sep=",")
