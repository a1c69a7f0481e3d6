"""Feature selection as a scikit-learn transformer."""

import json
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _frames, _native, _plain
from ._run import thread_count

try:
    from sklearn.base import BaseEstimator
    from sklearn.feature_selection import SelectorMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import (
        check_consistent_length,
        check_is_fitted,
        column_or_1d,
        validate_data,
    )
except ImportError as error:
    raise ImportError(
        "FeatureSelector needs scikit-learn 1.6 or later; run: pip install -U scikit-learn"
    ) from error


class FeatureSelector(SelectorMixin, BaseEstimator):
    """Chooses the features that tell the classes apart, as `sweep select` does.

    X is an array of numbers, or a data frame, which may have text and dates too. NaN is a missing
    value. Constant columns and row ids are never chosen. Each caution is a warning. A parameter
    that is None has the default of `sweep select`.

    Parameters
    ----------
    algorithm
        The search: "gcba", "bba", "bpso", "ga", "random" or "exhaustive".
    method
        "screen": tests choose, and the search decides what they leave open. Or "search".
    max_features
        The most to keep.
    scoring
        "accuracy" or "balanced"; by default balanced if the classes are unequal.
    group
        The column whose equal values keep rows in one fold, or "none". By default an id that
        repeats. `fit` also takes `groups`.
    keep
        Columns to use although they look like row ids.
    missing
        "mark", "impute" or "drop".
    scale
        "robust" or "z".
    seed
        Seeds the folds and the search.
    iterations, particles
        The search's budget and the size of its population.
    folds
        Folds of the cross-validation that scores a set of features.
    c, gamma
        The SVM's penalty and its kernel's width.
    sample
        The most rows on which sets of features are compared, or "all".
    nested
        Whether to estimate the accuracy on new rows too, which takes five more choices.
    options
        Further parameters of the algorithm.
    threads
        All cores by default. It never changes a result.

    Attributes
    ----------
    support_
        Whether each feature is chosen.
    feature_importances_
        Each feature's share of what the chosen ones explain; NaN for those of a plain search.
    search_accuracy_
        The accuracy of the chosen features. It is optimistic, as they were chosen on those rows.
    nested_accuracy_, nested_balanced_accuracy_, all_features_accuracy_
        With `nested`, the held-out accuracy of the selection and of all features. Else None.
    cautions_
        The text of each warning.
    answer_
        All that `sweep select --json` prints.
    """

    def __init__(
        self,
        algorithm: str = "gcba",
        *,
        method: str | None = None,
        max_features: int | None = None,
        scoring: str | None = None,
        group: str | None = None,
        keep: Sequence[str] | None = None,
        missing: str | None = None,
        scale: str | None = None,
        seed: int = 1,
        iterations: int | None = None,
        particles: int | None = None,
        folds: int | None = None,
        c: float | None = None,
        gamma: float | None = None,
        sample: int | str | None = None,
        nested: bool = True,
        options: Mapping[str, Any] | None = None,
        threads: int | None = None,
    ) -> None:
        self.algorithm = algorithm
        self.method = method
        self.max_features = max_features
        self.scoring = scoring
        self.group = group
        self.keep = keep
        self.missing = missing
        self.scale = scale
        self.seed = seed
        self.iterations = iterations
        self.particles = particles
        self.folds = folds
        self.c = c
        self.gamma = gamma
        self.sample = sample
        self.nested = nested
        self.options = options
        self.threads = threads

    def fit(self, X: Any, y: Any, groups: Any = None) -> "FeatureSelector":
        """Rows with the same value in `groups` stay in one fold."""
        columns, y = self._checked(X, y)
        names = getattr(self, "feature_names_in_", [f"x{at}" for at in range(len(columns))])
        header = [*names, "y"]
        columns.append(_frames.column(y))
        target = f"#{len(columns)}"
        reading = {"target": target, "text": target, "group": self.group}
        if groups is not None:
            check_consistent_length(y, groups)
            header.append("groups")
            columns.append(_frames.column(column_or_1d(groups)))
            reading["group"] = f"#{len(columns)}"
        keys = ("method", "max_features", "scale", "folds", "c", "gamma", "sample")
        scoring = {key: getattr(self, key) for key in keys}
        found = _native.select(
            self._draft(),
            {"header": header, "columns": columns, "rows": len(y)},
            _plain.table({**reading, "keep": self.keep, "missing": self.missing}),
            _plain.table({**scoring, "score": self.scoring, "nested": int(bool(self.nested))}),
            thread_count(self.threads),
        )
        self._keep_answer(json.loads(found["answer"]), dict(found["positions"]))
        for caution in self.cautions_:
            warnings.warn(caution, stacklevel=2)
        return self

    def _checked(self, X: Any, y: Any) -> tuple[list[_frames.Column], Any]:
        if _frames.is_frame(X):
            validate_data(self, X, y, skip_check_array=True)
            y = column_or_1d(y, warn=True)
            check_consistent_length(X, y)
            columns = _frames.columns_of(X)
        else:
            X, y = validate_data(
                self, X, y, dtype=np.float64, ensure_all_finite="allow-nan", ensure_min_samples=2
            )
            columns = list(X.T)
        check_classification_targets(y)
        return columns, y

    def _keep_answer(self, answer: dict[str, Any], positions: dict[str, int]) -> None:
        self.answer_ = answer
        self.cautions_: list[str] = answer["cautions"]
        self.search_accuracy_: float = answer["search_accuracy"]
        self.nested_accuracy_: float | None = answer["nested_accuracy"]
        self.nested_balanced_accuracy_: float | None = answer["nested_balanced_accuracy"]
        self.all_features_accuracy_: float | None = answer["all_features_accuracy"]
        chosen = [positions[name] for name in answer["features"]]
        self.support_: NDArray[np.bool_] = np.isin(np.arange(self.n_features_in_), chosen)
        self.feature_importances_: NDArray[np.float64] = np.zeros(self.n_features_in_)
        self.feature_importances_[chosen] = np.array([*answer["importance"].values()], dtype=float)

    def _draft(self) -> _native.Draft:
        algorithm = {"particles": self.particles, **(self.options or {}), "name": self.algorithm}
        search = {"seed": self.seed, "iterations": self.iterations, "algorithm": algorithm}
        return _native.Draft("FeatureSelector", _plain.table(search))

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self, "support_")
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
