import json

import numpy as np
import pytest

import swarm_sweep as ss

RULE = "v = w*v + c*rand()*(p - x) + c*rand()*(g - x)\nx = x + v"


def test_a_rule_and_a_bound_run_as_from_a_file(sweep, tmp_path):
    results = ss.run(
        {
            "runs": 3,
            "iterations": 50,
            "algorithm": {"name": "mine", "rule": RULE, "w": np.array([0.2, 0.7]), "c": [1, 3]},
            "bound": {"name": "low", "stable": "c < 2"},
            "landscape": "sphere",
        },
        tmp_path / "python",
    )
    sweep("run", tmp_path / "python/experiment.toml", "--out", tmp_path / "command")
    for table in ("cells.csv", "verdict.csv"):
        assert (tmp_path / "python" / table).read_text() == (
            tmp_path / "command" / table
        ).read_text()
    assert "Verdict on the bound “low” for mine" in results.summary


def test_theory_takes_a_rule_a_shipped_name_or_an_experiment(sweep):
    pso = ss.theory(omega=0.7, phi=1.5)
    experiment = {"algorithm": [{"name": "mine", "rule": RULE, "w": [0, 1], "c": 1.5}, "de"]}
    for answer in (
        ss.theory(rule=RULE, w=0.7, c=1.5),
        ss.theory(rule=RULE.replace("w", "omega"), omega=0.7, c=1.5),
        ss.theory(experiment, algorithm="mine", set={"w": 0.7}),
        ss.theory("upso", omega=0.7, phi=1.5, u=1),
    ):
        assert answer.order2_radius == pytest.approx(pso.order2_radius, abs=1e-5)
        assert answer.ignores_origin
    options = ("theory", "gwo", "--progress", 0)
    assert ss.theory("gwo", progress=0) == json.loads(sweep(*options, "--json").stdout)
    assert ss.theory(algorithm="qpso", beta=1.9).bounds["almost_sure"] is False
    with pytest.raises(ValueError, match="line 1, column 11"):
        ss.theory(rule=RULE, w=0.7)


@pytest.mark.parametrize(
    "options",
    [
        {"algorithm": name}
        for name in ("de", "fips", "upso", "bare_bones", "qpso", "gwo", "woa", "sca")
    ]
    + [{"rule": RULE, "w": 0.7, "c": 1.5}],
)
def test_minimize_takes_rules_and_keeps_them_in_the_box(options):
    seen = []
    centre = np.array([0.5, 3, -1])

    def bowl(points):
        seen.append(points.copy())
        return ((points - centre) ** 2).sum(axis=1)

    result = ss.minimize(bowl, [(-2, 3)] * 3, vectorized=True, **options)
    points = np.concatenate(seen)
    assert points.min() >= -2
    assert points.max() <= 3
    assert result.nfev == len(points)
    assert result.success
    assert result.x == pytest.approx(centre, abs=0.05)


def test_minimize_takes_the_parameter_f_and_refuses_a_rule_that_gives_nan():
    def bowl(x):
        return (x**2).sum()

    found = [ss.minimize(bowl, [(-2, 2)] * 3, algorithm="de", f=f, maxiter=30) for f in (0.4, 0.9)]
    assert found[0].fun < found[1].fun
    with pytest.raises(ValueError, match="gives NaN"):
        ss.minimize(bowl, [(-2, 2)], rule="x = x + sqrt(-c)", c=1)
