"""Feature selection as a scikit-learn transformer."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native, _plain
from ._run import thread_count

try:
    from sklearn.base import BaseEstimator
    from sklearn.feature_selection import SelectorMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        "FeatureSelector needs scikit-learn 1.6 or later; run: pip install -U scikit-learn"
    ) from error


class FeatureSelector(SelectorMixin, BaseEstimator):
    """Chooses the features on which an RBF SVM cross-validates best, as `sweep select` does.

    NaN is a missing value. Constant columns are never chosen. A parameter that is None has the
    default of `sweep select`.

    Parameters
    ----------
    algorithm
        "gcba", "bba", "bpso", "ga", "random" or "exhaustive".
    seed
        Seeds the folds and the search.
    iterations, particles
        The budget and the size of the population.
    folds
        Folds of the cross-validation that scores a set of features.
    c, gamma
        The SVM's penalty and its kernel's width.
    sample
        The most rows that the search sees, or "all".
    nested
        Whether to estimate the accuracy on new rows too, which takes five more searches.
    options
        Further parameters of the algorithm.
    threads
        All cores by default. It never changes a result.

    Attributes
    ----------
    support_
        Whether each feature is chosen.
    search_accuracy_
        The accuracy that the search reached. It is optimistic, as the search chose by it.
    nested_accuracy_, all_features_accuracy_
        With `nested`, the held-out accuracy of the selection and of all features. Else None.
    """

    nested_accuracy_: float | None
    all_features_accuracy_: float | None

    def __init__(
        self,
        algorithm: str = "gcba",
        *,
        seed: int = 1,
        iterations: int | None = None,
        particles: int | None = None,
        folds: int | None = None,
        c: float | None = None,
        gamma: float | None = None,
        sample: int | str | None = None,
        nested: bool = False,
        options: Mapping[str, Any] | None = None,
        threads: int | None = None,
    ) -> None:
        self.algorithm = algorithm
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

    def fit(self, X: Any, y: Any) -> "FeatureSelector":
        X, y = validate_data(
            self, X, y, dtype=np.float64, ensure_all_finite="allow-nan", ensure_min_samples=2
        )
        check_classification_targets(y)
        varies = np.fmin.reduce(X) < np.fmax.reduce(X)
        if not varies.any():
            raise ValueError("every column of X is constant or empty; give one that varies")
        labels = np.unique(y, return_inverse=True)[1].tolist()
        scoring = {key: getattr(self, key) for key in ("folds", "c", "gamma", "sample")}
        found = _native.select(
            self._draft(),
            _plain.table({**scoring, "nested": int(bool(self.nested))}),
            X[:, varies],
            labels,
            thread_count(self.threads),
        )
        self.search_accuracy_: float = found["search_accuracy"]
        self.nested_accuracy_ = found["nested_accuracy"]
        self.all_features_accuracy_ = found["all_features_accuracy"]
        self.support_: NDArray[np.bool_] = np.zeros_like(varies)
        self.support_[varies] = [bit == "1" for bit in found["mask"]]
        return self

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
