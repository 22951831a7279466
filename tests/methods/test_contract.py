"""What every named method must do, with its recipe cut to almost nothing."""

from dataclasses import fields, replace
from functools import partial

import jax
import numpy as np
import pytest

import jaxbearing
from jaxbearing.data.dataset import Dataset
from jaxbearing.data.windows import place_windows, whole
from jaxbearing.methods.calibration import Calibration
from jaxbearing.methods.examining import examine
from jaxbearing.methods.familiarity import learn_familiarity
from jaxbearing.methods.fitting import Training, fit
from jaxbearing.methods.table import METHODS
from jaxbearing.physics.geometry import fault_orders

SHORT = {"epochs": 1, "steps": 2, "batch_size": 8, "validation": 0.0}
SMALL = {"kernel_sizes": (3,)}


@pytest.fixture(autouse=True, scope="module")
def quick_compiles():
    jax.config.update("jax_disable_most_optimizations", True)
    yield
    jax.config.update("jax_disable_most_optimizations", False)
    jax.clear_caches()


def having(settings, owner):
    return {each.name: settings[each.name] for each in fields(owner) if each.name in settings}


def tiny(name):
    method = jaxbearing.get_method(name)
    learner = method.learner
    if isinstance(learner, jaxbearing.Network):
        module = partial(learner.module, **having(SMALL, learner.module(2)))
        learner = replace(learner, module=module, **having(SHORT, learner))
    return replace(method, learner=learner)


def answers(model, recording):
    places = place_windows(whole([recording], [0]), model.window)
    return examine(model.classifier, model.familiarity, [recording], places, model.window)


@pytest.mark.parametrize("name", METHODS)
def test_a_method_fits_predicts_saves_loads_and_ignores_gain_and_offset(name, ringing, tmp_path):
    method = tiny(name)
    window = method.window(12_000)
    record = partial(ringing, samples=4 * window, rpm=1800.0, orders=fault_orders("6205", None))
    dataset = Dataset("two", (record("healthy"), record("outer")))
    training = Training(whole(dataset.recordings, [0, 1]), seed=0)
    (classifier,) = fit(method, dataset, window, [training])
    familiarity = learn_familiarity(method, dataset, window, training)
    model = jaxbearing.Model(classifier, familiarity, Calibration(), dataset.fs, window, (), ())

    signal = record("outer", seed=1)
    joint, familiar = answers(model, signal)
    assert not classifier.diverged
    np.testing.assert_allclose(np.exp(joint).sum(axis=1), np.ones(4), rtol=1e-5)
    assert model.predict(signal).mode in ("healthy", "outer", "unknown")
    assert model._stream(window, 12_000).compiles == isinstance(method.learner, jaxbearing.Network)

    model.save(tmp_path)
    loaded = jaxbearing.load(tmp_path)
    np.testing.assert_allclose(answers(loaded, signal)[0], joint, atol=1e-5)
    assert loaded.predict(signal).mode == model.predict(signal).mode

    for gain, offset in (1e-6, 0), (3e4, 2e6):
        changed = answers(model, replace(signal, samples=gain * signal.samples + offset))
        np.testing.assert_allclose(changed[0], joint, atol=5e-3)
        np.testing.assert_array_equal(changed[1], familiar)
