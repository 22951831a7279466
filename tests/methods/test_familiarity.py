from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import periodogram

import jaxbearing
from jaxbearing.data.windows import Windows
from jaxbearing.evaluation import holdout
from jaxbearing.methods.signatures import band_levels


def test_band_levels_are_those_of_a_periodogram():
    x = np.random.default_rng(0).standard_normal((3, 768)).cumsum(axis=1).astype("f4")
    power = periodogram(x, window=np.hanning(768), detrend=False)[1][:, 1:337]
    bands = power.reshape(3, 48, 7).mean(axis=2)
    expected = 10 * np.log10(bands / bands.mean(axis=1, keepdims=True) + 0.01)
    windows = Windows(x, np.zeros(3), np.zeros((3, 4)), 1.0)
    np.testing.assert_allclose(band_levels(windows), expected, atol=1e-3)


@pytest.mark.parametrize(("files", "windows"), [(1, 64), (30, 1)])
def test_white_noise_is_familiar_to_a_model_trained_on_it(ringing, quick_method, files, windows):
    noise = np.random.default_rng(1).standard_normal((files + 1, 64 * 1024))
    recordings = [ringing("outer", seed=seed, samples=windows * 1024) for seed in range(files)]
    recordings += [jaxbearing.Recording(x[: windows * 1024], 12e3, mode="ok") for x in noise[1:]]
    model = jaxbearing.train(recordings, method=quick_method)
    for length in 1024, 4096, None:
        assert model.predict(noise[0, :length], fs=12_000).mode == "healthy"


def test_only_a_method_that_trains_on_noise_accepts_much_of_it(ringing, quick_method):
    recordings = [ringing("healthy"), ringing("outer")]
    clean, noise = ringing("outer", seed=7).samples, np.random.default_rng(1).normal(size=16_384)
    noisy = (clean + clean.std() * noise).reshape(16, 1024)
    signatures = band_levels(Windows(noisy, np.zeros(16), np.zeros((16, 4)), 12e3))
    for own_noise in False, True:
        method = replace(quick_method, own_noise=own_noise, scaling="all")
        model = jaxbearing.train(recordings, method=method)
        assert model.familiarity.admits(signatures, mode=1) == own_noise
        assert model.predict(noise, fs=12_000).mode == "unknown"


def test_noise_that_defeats_a_method_on_held_out_data_is_not_accepted(ringing, quick_method):
    """The classes differ only in how faint their background is, so noise makes both `outer`."""
    rng = np.random.default_rng(1)

    def with_noise(share, mode=None, seed=0):
        recording = ringing("outer", seed=seed, samples=2**15)
        noise = share * recording.samples.std() * rng.normal(size=2**15)
        return replace(recording, samples=recording.samples + noise, mode=mode)

    recordings = [with_noise(0, "healthy"), with_noise(0.2, "outer")]
    model = jaxbearing.train(recordings, method=replace(quick_method, own_noise=True))
    assert model.predict(with_noise(0)).mode == "healthy"
    assert model.predict(with_noise(1)).mode == "unknown"


def test_lone_windows_of_white_noise_do_not_pass_for_noisy_training_data(quick_method, monkeypatch):
    monkeypatch.setattr(holdout, "MOST_LOST", 1)  # so that all levels of noise are accepted
    method = replace(quick_method, own_noise=True)
    model = jaxbearing.train("simulated", method=method, condition=[1650, 1800])
    noise = np.random.default_rng(1).standard_normal((20, 1024))
    assert {model.predict(window, fs=12_000).mode for window in noise} == {"unknown"}


def test_a_mode_that_drifts_between_conditions_may_drift_as_far_again(ringing, quick_method):
    def at(step, mode="outer"):
        recording = ringing(mode, seed=step, samples=2**15, condition=step)
        gain = 10 ** (0.5 * step * (np.arange(2**14 + 1) // 1024 % 2))
        samples = np.fft.irfft(np.fft.rfft(recording.samples) * gain)
        return replace(recording, samples=samples)

    for steps, mode in ([0], "unknown"), ([0, 2], "outer"):
        recordings = [at(step, mode) for step in steps for mode in ("healthy", "outer")]
        assert jaxbearing.train(recordings, method=quick_method).predict(at(3)).mode == mode
