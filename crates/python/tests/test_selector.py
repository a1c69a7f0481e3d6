import json

import pytest
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from swarm_sweep import FeatureSelector


@parametrize_with_checks([FeatureSelector(iterations=2, particles=6)])
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(("algorithm", "seed"), [("gcba", 1), ("gcba", 7), ("ga", 7)])
def test_it_chooses_as_sweep_select_does(sweep, table, algorithm, seed):
    # So short a search ends elsewhere for any other seed.
    options = ("--algorithm", algorithm, "--seed", seed, "--set", "iterations=1", "--json")
    printed = json.loads(sweep("select", "table.csv", "--target", "kind", *options).stdout)
    selector = FeatureSelector(algorithm, seed=seed, iterations=1, nested=True)
    selector.fit(table.drop(columns="kind"), table.kind)
    assert list(selector.get_feature_names_out()) == printed["features"]
    for accuracy in ("search_accuracy", "nested_accuracy", "all_features_accuracy"):
        assert getattr(selector, f"{accuracy}_") == printed[accuracy]


def test_it_keeps_column_names_in_a_pipeline(table):
    X, y = table.dropna().drop(columns="kind"), table.dropna().kind
    pipeline = make_pipeline(FeatureSelector(iterations=20), SVC()).set_output(transform="pandas")
    assert pipeline.fit(X, y).score(X, y) > 0.85
    names = set(pipeline[-1].feature_names_in_)
    assert {"a", "d"} <= names and "c" not in names


def test_bad_input_is_named(table):
    with pytest.raises(ValueError, match="`folds`"):
        FeatureSelector(folds=1).fit(table[["a", "b"]], table.kind)
    with pytest.raises(ValueError, match="constant"):
        FeatureSelector().fit(table[["c"]], table.kind)
