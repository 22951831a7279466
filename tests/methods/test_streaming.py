"""A lone window takes a route of its own, which must say what the general one does."""

import pickle
from dataclasses import replace

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import jaxbearing
from jaxbearing import InputError, Method, Network
from jaxbearing.data.windows import Windows
from jaxbearing.methods.calibration import Calibration
from jaxbearing.methods.signatures import band_levels
from jaxbearing.models.mlp import MLP
from jaxbearing.physics.geometry import fault_orders

FS = 12_000
KNOWN = {"rpm": 1800.0, "orders": fault_orders("6205")}
NOISE = np.random.default_rng(0).standard_normal(1024)


@jax.jit
def shares(windows):
    x = windows.samples / jnp.abs(windows.samples).max(axis=1, keepdims=True)
    power = (jnp.abs(jnp.fft.rfft(x)[:, 1:]) ** 2).reshape(len(x), 16, -1).sum(axis=2)
    return jnp.log(power / power.sum(axis=1, keepdims=True))


@pytest.fixture(scope="module")
def model(ringing):
    """Warm enough that no probability is 0 or 1, with two modes that have severities."""
    method = Method("shares", shares, Network(MLP, epochs=20, batch_size=8), hierarchical=True)
    recordings = [ringing(*label) for label in ringing.classes]
    recordings[0] = replace(recordings[0], mode="outer", severity=2.0)
    recordings[-1] = replace(recordings[-1], severity=5.0)
    return replace(jaxbearing.train(recordings, method=method), calibration=Calibration(3.0, 5.0))


@pytest.fixture
def compiles():
    """Grows by one with each program that JAX compiles."""
    events = []

    def note(event, seconds, **_):
        events.extend([event] * event.endswith("backend_compile_duration"))

    jax.monitoring.register_event_duration_secs_listener(note)
    yield events
    jax.monitoring.unregister_event_duration_listener(note)


def changed(model, **changes):
    method = replace(model.method, **changes)
    return replace(model, classifier=replace(model.classifier, method=method))


def assert_as_from_a_file(model, samples, folder, **known):
    np.save(folder / "window.npy", samples)
    found = model.predict(samples, fs=FS, **known).to_json(windows=True)
    expected = model.predict(folder / "window.npy", fs=FS, **known).to_json(windows=True)
    assert found.pop("windows")[0] == pytest.approx(expected.pop("windows")[0], abs=1e-5)
    assert found == pytest.approx(expected | {"file": "array"}, abs=1e-5)
    return found["mode"]


def test_a_window_in_memory_gets_the_answer_of_its_file(model, ringing, tmp_path):
    assert model._stream(1024, FS).compiles
    modes = []
    for label in ringing.classes:
        x = ringing(*label).samples[:1500]
        forms = x, x[:1024], (x[:1024] + 1e6) * 1e-20, (x[:1024] * 1e4).astype(">i2")
        modes.append({assert_as_from_a_file(model, form, tmp_path) for form in forms})
    assert modes == [{"outer"}, {"inner"}, {"inner"}, {"outer"}]


@pytest.mark.parametrize(
    "samples", [NOISE, np.zeros(1024), np.full(1024, 0.1), np.sin(np.pi / 3 * np.arange(1024))]
)
def test_an_unfamiliar_window_is_unknown(model, samples, tmp_path):
    assert assert_as_from_a_file(model, samples, tmp_path) == "unknown"


def test_hum_and_windows_with_no_features_are_unknown_whatever_they_resemble(model):
    wide = model.familiarity._replace(radii=model.familiarity.radii + np.inf)
    trusting = replace(model, familiarity=wide)
    assert trusting.predict(NOISE, fs=FS).mode != "unknown"
    assert trusting.predict(np.sin(np.arange(1024.0)), fs=FS).mode == "unknown"
    broken = changed(trusting, features=lambda windows: shares(windows) / 0)
    assert broken.predict(NOISE, fs=FS).mode == "unknown"


def test_speed_and_orders_reach_features_that_are_the_signature(model, ringing, tmp_path):
    def features(windows):
        return shares(windows) + (windows.rpm - 1800 + windows.orders[:, 3])[:, None]

    x = ringing("inner", 1.0).samples[:1024]
    centre = np.asarray(shares(Windows(x[None] - x.mean(), 0, 0, FS)))
    near = type(model.familiarity)(centre + 0.4, np.array([0]), np.array([0.1]), np.zeros(1))
    model = changed(model, features=features, needs_orders=True, any_rig=True)
    model = replace(model, familiarity=near)
    assert assert_as_from_a_file(model, x, tmp_path, **KNOWN) == "inner"
    assert assert_as_from_a_file(model, x, tmp_path, **KNOWN | {"rpm": 1801.0}) == "unknown"
    with pytest.raises(InputError, match="needs the shaft speed"):
        model.predict(x, fs=FS)


def test_features_in_numpy_take_the_general_route(model, ringing, tmp_path):
    plain = changed(model, features=lambda windows: band_levels(windows)[:, :16])
    assert not plain._stream(1024, FS).compiles
    assert_as_from_a_file(plain, ringing("outer").samples[:1024], tmp_path)


@pytest.mark.parametrize(
    ("samples", "settings", "message"),
    [
        (np.append(NOISE[1:], np.inf), {}, "missing"),
        (NOISE + 0j, {}, "real samples"),
        (NOISE, {"fs": None}, "does not state its sample rate"),
        (NOISE, {"fs": 2 * FS}, "fewer than the 2,048"),
        (NOISE, {"rpm": -1}, "positive"),
    ],
)
def test_a_window_is_checked_like_any_signal(model, samples, settings, message):
    with pytest.raises(InputError, match=message):
        model.predict(samples, **{"fs": FS} | settings)


def test_new_lengths_compile_nothing(model, compiles):
    samples = np.random.default_rng(1).standard_normal(600_000)
    fresh = replace(model)
    for length in 1024, 2048, 257 * 1024:
        fresh.predict(samples[:length], fs=FS)
    assert compiles
    compiles.clear()
    for length in 1024, 1025, 2047, 5000, 77_777, 300_001, 600_000:
        fresh.predict(samples[:length], fs=FS)
    assert not compiles


def test_a_model_that_has_streamed_can_be_pickled(quick_model, ringing):
    x = ringing("outer").samples[:1024]
    found = quick_model.predict(x, fs=FS)
    assert pickle.loads(pickle.dumps(quick_model)).predict(x, fs=FS) == found
