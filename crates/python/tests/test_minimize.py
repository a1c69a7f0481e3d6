import pickle

import numpy as np
import pytest
from scipy.optimize import Bounds

import swarm_sweep as ss

BOUNDS = [(-1, 2), (100, 101), (3, 3), (-1e-3, 0)]


def bowl(x, centre=0.0):
    return ((x - centre) ** 2).sum(axis=-1)


@pytest.mark.parametrize(
    "options",
    [{"algorithm": name} for name in ("pso", "bat", "gcba", "random")]
    + [{"boundary": rule} for rule in ("reflect", "clamp", "wrap", "resample")]
    + [{"omega": 5}, {"omega": 50, "boundary": "reflect"}],
)
def test_f_is_never_called_outside_the_bounds(options):
    seen = []
    result = ss.minimize(lambda x: seen.append(x) or bowl(x), BOUNDS, iterations=200, **options)
    low, high = np.transpose(BOUNDS)
    assert np.all((low <= seen) & (seen <= high))
    assert (result.nfev, result.nit) == (len(seen), 200)
    assert result.fun == bowl(result.x) == bowl(np.array(seen)).min()


def test_it_finds_an_optimum_inside_and_on_the_edge():
    inside = ss.minimize(bowl, [(-100, 100)] * 30, args=(20,), vectorized=True)
    assert inside.success and inside.x == pytest.approx(20, abs=0.01)
    assert ss.minimize(bowl, BOUNDS).x == pytest.approx([0, 100, 3, 0], abs=1e-3)


def test_every_way_to_ask_gives_the_same_result():
    plain = ss.minimize(bowl, BOUNDS, (1,), seed=3, iterations=30, omega=0.6)
    options = {"maxiter": 30, "omega": np.float64(0.6)}
    other = ss.minimize(
        bowl, Bounds(*np.transpose(BOUNDS)), 1, seed=3, options=options, vectorized=True
    )
    assert list(plain.x) == list(other["x"]) == list(pickle.loads(pickle.dumps(plain)).x)
    assert plain.fun != ss.minimize(bowl, BOUNDS, (1,), seed=4, options=options).fun


def test_success_tells_the_truth():
    reached = ss.minimize(bowl, [(-5, 5)] * 2, goal=1e-6)
    assert reached.success and reached.fun < 1e-6 and reached.nit < 1000
    missed = ss.minimize(bowl, [(-5, 5)] * 2, goal=-1, evaluations=90, algorithm="random")
    assert not missed.success and missed.nfev == 90
    nothing = ss.minimize(lambda x: np.nan, [(0, 1)], iterations=2)
    assert not nothing.success and "no finite value" in nothing.message


@pytest.mark.parametrize(
    ("bounds", "options", "message"),
    [
        ([], {}, "bounds"),
        ((0, 1), {}, "bounds"),
        ([(0, 1), (0,)], {}, "bounds"),
        ([(0, 1), (0, None)], {}, r"bounds\[1\]"),
        ([(0, np.inf)], {}, r"bounds\[0\]"),
        ([(1, 0)], {}, "low end first"),
        (BOUNDS, {"omgea": 0.5}, "omega"),
        (BOUNDS, {"omega": [0.5, 0.6]}, "`omega` has several values"),
        (BOUNDS, {"algorithm": "bat", "omega": 0.5}, "parameter of pso"),
        (BOUNDS, {"particles": 0}, "`particles`"),
        (BOUNDS, {"seed": -1}, "`seed`"),
        (BOUNDS, {"goal": np.nan}, "`goal`"),
    ],
)
def test_bad_input_is_named(bounds, options, message):
    with pytest.raises(ValueError, match=message):
        ss.minimize(bowl, bounds, **options)


@pytest.mark.parametrize("seed", range(10))
def test_it_moves_in_many_dimensions_and_spends_its_budget_on_real_calls(seed):
    result = ss.minimize(bowl, [(-5, 5)] * 100, seed=seed, vectorized=True)
    # Random search gets to about 550.
    assert result.success and result.nfev == 30_030 and result.fun < 50


@pytest.mark.parametrize("seed", range(10))
def test_it_finds_an_optimum_in_a_corner(seed):
    result = ss.minimize(lambda x: x.sum(axis=1), [(0, 1)] * 30, seed=seed, vectorized=True)
    assert result.fun < 1e-3


def test_a_search_that_stalls_outside_is_no_success():
    result = ss.minimize(bowl, [(-5, 5)] * 100, vectorized=True, boundary="none", omega=0.9)
    assert not result.success and f"{30_030 - result.nfev:,} of its 30,030" in result.message
