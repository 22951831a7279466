from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import kurtosis

import jaxbearing
from jaxbearing.data.recording import Recording
from jaxbearing.data.windows import Windows
from jaxbearing.methods.forest import StatisticsAndPeaks
from jaxbearing.physics.geometry import fault_orders

ORDERS, WINDOW = fault_orders("6205"), 8192


def modulated(mode):
    """Two such signals have the same statistics, and differ only in their rhythm."""
    time = np.arange(8 * WINDOW) / 12_000
    swing = 1 + 0.8 * np.cos(2 * np.pi * getattr(ORDERS, mode) * 30 * time)
    noise = np.random.default_rng(list(mode.encode())).standard_normal(len(time))
    return Recording(np.sqrt(swing) * noise, 12_000.0, rpm=1800.0, orders=ORDERS, mode=mode)


def small_forest():
    forest = jaxbearing.get_method("forest")
    forest.learner.estimator.set_params(n_estimators=20)
    return forest


def test_features_are_statistics_then_depths_at_any_gain():
    samples = modulated("outer").samples[:WINDOW]
    pair = np.float32([samples, 1e3 * samples])
    windows = Windows(pair, np.float32([1800] * 2), np.float32([ORDERS] * 2), 12_000.0)
    features, louder = np.asarray(StatisticsAndPeaks()(windows))
    np.testing.assert_allclose(louder, features, atol=1e-3)
    assert features[1] == pytest.approx(kurtosis(samples, fisher=False), rel=1e-4)
    peaks = features[6:].reshape(4, 5)
    assert peaks[1, 0] == peaks.max() == pytest.approx(0.8, abs=0.2)


def test_the_peaks_tell_rhythms_apart():
    data = [modulated("inner"), modulated("outer")]
    found = jaxbearing.benchmark(data, method=small_forest(), protocol="blocked", splits=2)
    assert found[0].mean == 1
    assert not found.notes


def test_it_does_without_orders_for_all_recordings_if_one_has_none_and_says_so(tmp_path):
    data = [modulated("inner"), replace(modulated("outer"), rpm=None)]
    found = jaxbearing.benchmark(data, method=small_forest(), protocol="blocked", splits=4)
    assert found[0].mean < 0.9
    assert "did without" in found.notes[0] and "did without" in found[0].method_summary
    jaxbearing.train(data, method=small_forest(), out=tmp_path / "model")
    model = jaxbearing.load(tmp_path / "model")
    assert any("did without" in note for note in model.notes)
    assert model.method.features == StatisticsAndPeaks(harmonics=0)
    assert len(model.predict(data[1]).windows.mode) == 8
