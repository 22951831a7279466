"""The methods and their features for scikit-learn. A row of `X` is one window's samples."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from jaxtyping import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from jaxbearing.data.dataset import Dataset
from jaxbearing.data.recording import Recording
from jaxbearing.data.windows import place_windows, whole
from jaxbearing.errors import InputError
from jaxbearing.methods.extraction import extract
from jaxbearing.methods.fitting import Training, fit
from jaxbearing.methods.method import Method
from jaxbearing.methods.table import DEFAULT_METHOD, get_method
from jaxbearing.physics.geometry import FaultOrders


class _OnWindows(BaseEstimator):
    """Rows of samples as windows of a method, each with the same rate, speed and orders."""

    def __init__(
        self,
        method: str | Method = DEFAULT_METHOD,
        *,
        fs: float | None = None,
        rpm: float | None = None,
        orders: FaultOrders | None = None,
    ) -> None:
        self.method, self.fs, self.rpm, self.orders = method, fs, rpm, orders

    def _recordings(self, windows: np.ndarray) -> list[Recording]:
        if self.fs is None or not 0 < self.fs < np.inf:
            raise InputError(f"fs is {self.fs}. Give the windows' sample rate in Hz.")
        return [Recording(row, self.fs, "X", rpm=self.rpm, orders=self.orders) for row in windows]

    def _features(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        recordings = self._recordings(validate_data(self, X, reset=False))
        window = self.n_features_in_
        places = place_windows(whole(recordings, range(len(recordings))), window)
        return extract(get_method(self.method), recordings, places, window)


class FeatureTransformer(TransformerMixin, _OnWindows):
    """A method's features, flattened and not yet standardised.

    Args:
        method: A name or a `Method`.
        fs: The windows' sample rate in Hz.
        rpm, orders: The shaft speed and the fault orders, for methods that need them.

    >>> FeatureTransformer("ahdcnn", fs=12_000).fit_transform(np.eye(3, 1024)).shape
    (3, 256)
    """

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Note the windows' length. There is nothing to learn."""
        validate_data(self, X)
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """A row of features for each window."""
        features = self._features(X)
        return features.reshape(len(features), -1)


class MethodClassifier(ClassifierMixin, _OnWindows):
    """A whole method, with each label as a mode. It neither calibrates nor answers `unknown`.

    Args:
        method, fs, rpm, orders: As for `FeatureTransformer`.
        random_state: Fixes the initial weights and the order of training.
    """

    def __init__(
        self,
        method: str | Method = DEFAULT_METHOD,
        *,
        fs: float | None = None,
        rpm: float | None = None,
        orders: FaultOrders | None = None,
        random_state: int = 0,
    ) -> None:
        super().__init__(method, fs=fs, rpm=rpm, orders=orders)
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train on the windows."""
        windows, labels = validate_data(self, X, y)
        check_classification_targets(labels)
        self.classes_, targets = np.unique(labels, return_inverse=True)
        pairs = zip(self._recordings(windows), targets, strict=True)
        in_order = tuple(replace(recording, mode=f"{target:09}") for recording, target in pairs)
        training = Training(whole(in_order, range(len(in_order))), self.random_state)
        method, dataset = get_method(self.method), Dataset("X", in_order)
        (classifier,) = fit(method, dataset, self.n_features_in_, [training])
        if classifier.diverged:
            raise InputError(f"{method.name} diverged. Try another random_state or method.")
        self.classifier_ = classifier
        return self

    def predict_log_proba(self, X: ArrayLike) -> np.ndarray:
        """Each window's log-probability of each of `classes_`."""
        features = self._features(X)
        return self.classifier_.log_probabilities(features)

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Each window's probability of each of `classes_`."""
        return np.exp(self.predict_log_proba(X))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Each window's likeliest label."""
        likeliest = self.predict_log_proba(X).argmax(axis=1)
        return self.classes_[likeliest]
