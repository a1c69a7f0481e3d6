import json

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from swarm_sweep import FeatureSelector

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@parametrize_with_checks([FeatureSelector(iterations=2, particles=6)])
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(("algorithm", "seed"), [("gcba", 1), ("gcba", 7), ("ga", 7)])
@pytest.mark.parametrize("method", ["screen", "search"])
def test_it_chooses_as_sweep_select_does(sweep, table, algorithm, seed, method):
    # So short a search ends elsewhere for any other seed.
    options = ("--algorithm", algorithm, "--seed", seed, "--set", "iterations=1", "--json")
    options += ("--method", method)
    printed = json.loads(sweep("select", "table.csv", "--target", "kind", *options).stdout)
    selector = FeatureSelector(algorithm, seed=seed, iterations=1, method=method)
    selector.fit(table.drop(columns="kind"), table.kind)
    assert sorted(selector.get_feature_names_out()) == sorted(printed["features"])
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


@pytest.fixture
def visits():
    """Four visits each from 80 patients. The class follows from a region and a date."""
    rng = np.random.default_rng(1)
    days = rng.integers(0, 1000, 320)
    frame = pd.DataFrame(
        {
            "patient_id": np.repeat(np.arange(80) + 10**17, 4),
            "region": pd.Categorical(rng.choice(["EU", "NA", "APAC"], 320)),
            "signup": pd.Timestamp("2020-01-01") + pd.to_timedelta(days, unit="D"),
            "note": rng.choice(["late", "ok", None], 320),
            "count": pd.array(rng.choice([1, 2, 3, None], 320), dtype="Int64"),
            "noise": rng.normal(size=320),
        }
    )
    return frame.assign(y=np.where((frame.region == "NA") | (days > 700), "yes", "no"))


@pytest.mark.parametrize("compression", ["snappy", "zstd", "gzip", "lz4"])
def test_a_frame_has_the_answer_and_the_cautions_of_its_file(sweep, visits, compression):
    visits.astype({"signup": "datetime64[ns]"}).set_index(visits.index * 2).to_parquet(
        "visits.parquet", compression=compression, index=True
    )
    printed = json.loads(sweep("select", "visits.parquet", "--target", "y", "--json").stdout)
    X = visits.drop(columns="y")
    with pytest.warns(UserWarning) as caught:
        selector = FeatureSelector().fit(X, visits.y)
    del printed["folder"]
    assert selector.answer_ == printed
    assert [str(warning.message) for warning in caught] == printed["cautions"]
    assert printed["groups"] == 80
    kept = selector.set_output(transform="pandas").transform(X)
    assert kept.equals(X[["region", "signup"]])
    assert selector.feature_importances_.sum() == pytest.approx(1)


def test_groups_stay_in_one_fold():
    rng = np.random.default_rng(2)
    groups = np.repeat(np.arange(60), 5)
    X = rng.normal(size=(60, 8))[groups] + 0.1 * rng.normal(size=(300, 8))
    y = groups % 2
    assert FeatureSelector().fit(X, y).nested_accuracy_ > 0.8
    with pytest.warns(UserWarning, match="no column helps"):
        selector = FeatureSelector().fit(X, y, groups=groups)
    assert selector.nested_accuracy_ < 0.6 and not selector.support_.any()
    with pytest.raises(ValueError, match="inconsistent"):
        FeatureSelector().fit(X, y, groups=groups[1:])
