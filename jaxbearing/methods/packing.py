"""A classifier as plain settings and arrays, and back.

A checkpoint holds no code and names none to import. The code comes from the table of methods or
from the caller, and the saved settings are laid over it. A probe then shows that the two
together still compute what they did when the model was saved.
"""

import math
from dataclasses import replace
from functools import partial
from typing import Any, cast

import jax
import numpy as np

from jaxbearing.data.dataset import Label
from jaxbearing.data.recording import Recording
from jaxbearing.data.windows import place_windows, whole
from jaxbearing.errors import InputError
from jaxbearing.methods.checkpoint import Tree
from jaxbearing.methods.estimator import Estimator, Examples, Fitted
from jaxbearing.methods.extraction import extract
from jaxbearing.methods.fitting import Classifier, FittedHead
from jaxbearing.methods.hierarchy import Head
from jaxbearing.methods.method import Learned, Learner, Method, Scaler
from jaxbearing.methods.network import Network
from jaxbearing.methods.restoring import OtherCodeError, restore
from jaxbearing.methods.settings import settings_of
from jaxbearing.methods.table import METHODS, get_method
from jaxbearing.physics.geometry import FaultOrders

LONGEST_WINDOW = 2**24
TOLERANCE = 0.02  # Another device's rounding stays far below it, and other code far above.


def pack(classifier: Classifier, fs: float, window: int) -> tuple[Tree, Tree]:
    """Settings for JSON, beyond those of `Model.to_json`, and arrays for Orbax."""
    method, heads = classifier.method, classifier.heads
    settings = {
        "needs_orders": method.needs_orders,
        "any_rig": method.any_rig,
        "features": settings_of(method.features),
        "model": settings_of(_code(method.learner, [fitted.head.outputs for fitted in heads])),
        "heads": settings_of([fitted.head._asdict() for fitted in heads]),
    }
    runs = [
        {"scaler": scaler._asdict(), "state": _to_arrays(learned.state)}
        for _, scaler, learned in heads
    ]
    return settings, {"runs": runs, "probe": _probe(classifier, fs, window)}


def unpack(settings: Tree, arrays: Tree, own: Method | None) -> Classifier:
    """The inverse of `pack`. `own` supplies code that is not that of a named method."""
    _check_settings(settings)
    try:
        method = _restore_method(settings, own)
        classes = tuple(Label(**label) for label in settings["classes"])
        heads = tuple(
            FittedHead(
                Head(head["name"], np.array(head["output_of"])),
                Scaler(**run["scaler"]),
                Learned(_from_arrays(method.learner, run["state"]), {}, diverged=False),
            )
            for head, run in zip(settings["heads"], arrays["runs"], strict=True)
        )
        classifier = Classifier(method, classes, np.ones(len(classes), bool), heads)
        _check_probe(classifier, settings["fs"], settings["window"], arrays["probe"])
    except OtherCodeError as error:
        raise InputError(
            f"the code it was trained with is not at hand: {error}. If {settings['method']!r} has "
            "parts of your own, load it from Python with jaxbearing.load(folder, method=...) and "
            "that Method. If not, train it again."
        ) from error.__cause__
    return classifier


def _check_settings(settings: Tree) -> None:
    """What the probe would miss, or take long over. Its checksum shows only that it is whole."""
    classes, fs, window = settings["classes"], settings["fs"], settings["window"]
    outputs = [head["output_of"] for head in settings["heads"]]
    sound = [
        isinstance(window, int) and 0 < window <= LONGEST_WINDOW,
        *(1e-9 < value < 1e12 for value in (fs, *settings["calibration"].values())),
        *(isinstance(c["mode"], str) and math.isfinite(c["severity"] or 0) for c in classes),
        *(len(own) == len(classes) and set(own) <= set(range(-1, len(own))) for own in outputs),
    ]
    if not all(sound):
        raise ValueError("A setting is out of range.")


def _restore_method(settings: Tree, own: Method | None) -> Method:
    if own is None and settings["method"] not in METHODS:
        raise OtherCodeError("no method has its name")
    method = own or get_method(settings["method"])
    if method.any_rig != settings["any_rig"]:
        raise OtherCodeError("its any_rig differs")
    fell_back = method.needs_orders and not settings["needs_orders"]
    return replace(
        method,
        name=settings["method"],
        needs_orders=settings["needs_orders"],
        features=restore(method.fallback if fell_back else method.features, settings["features"]),
        learner=_restore_learner(method.learner, settings),
    )


def _code(learner: Learner, outputs: list[int]) -> Any:
    """What predicts: an estimator, or a module for each number of outputs, defaults and all."""
    if isinstance(learner, Network):
        return {count: learner.module(count) for count in outputs}
    if isinstance(learner, Estimator):
        return learner.estimator
    raise InputError("Only a method whose learner is a Network or an Estimator can be saved.")


def _restore_learner(learner: Learner, settings: Tree) -> Learner:
    outputs = [max(head["output_of"]) + 1 for head in settings["heads"]]
    code = restore(_code(learner, outputs), settings["model"])
    if isinstance(learner, Network):
        return replace(learner, module=code.get)
    return replace(cast(Estimator, learner), estimator=code)


def _to_arrays(state: Any) -> Tree:
    return state.examples()._asdict() if isinstance(state, Fitted) else state


def _from_arrays(learner: Learner, arrays: Tree) -> Any:
    if isinstance(learner, Estimator):
        return learner.fit_one(partial(Examples, **arrays))
    return jax.device_put(arrays)


def _check_probe(classifier: Classifier, fs: float, window: int, saved: Tree) -> None:
    try:
        found = _probe(classifier, fs, window)
    except Exception as error:  # whatever a module raises when its parameters do not fit
        raise OtherCodeError("its weights do not fit") from error
    for name, values in saved.items():
        limit = TOLERANCE * np.abs(values).mean()
        if found[name].shape != values.shape or not np.abs(found[name] - values).mean() <= limit:
            raise OtherCodeError(f"its {name} come out differently")


def _probe(classifier: Classifier, fs: float, window: int) -> Tree:
    """The answers to two fixed windows. An estimator's depend on scikit-learn's version."""
    time = np.arange(2 * window)
    noise = np.random.RandomState(0).standard_normal(len(time))  # a stream that never changes
    samples = noise * (1 + 4 * (time % 113 < 8)) + np.sin(time)
    signal = [Recording(samples, fs, rpm=1800.0, orders=FaultOrders(5.4, 3.6, 4.7, 0.4))]
    features = extract(classifier.method, signal, place_windows(whole(signal, [0]), window), window)
    if not isinstance(classifier.method.learner, Network):
        return {"features": features}
    return {"features": features, "probabilities": classifier.log_probabilities(features)}
