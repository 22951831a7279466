import jax
import numpy as np
import pytest
from scipy.signal import hilbert, lfilter, welch

from jaxbearing import InputError
from jaxbearing.signal import envelope
from jaxbearing.signal.envelope import ORDERS
from jaxbearing.signal.whitening import whiten

FS = 12_000
TIME = np.arange(FS) / FS
NOISE = np.random.default_rng(0).normal(size=(3, FS))


def test_whitening_removes_colour_and_lines():
    x = lfilter([1], [1, -0.9], NOISE[0]) + 5 * np.sin(2 * np.pi * 2000.3 * TIME)
    before, after = (welch(signal, nperseg=128)[1][2:-2] for signal in (x, np.asarray(whiten(x))))
    assert before.max() / before.min() > 1000
    assert after.max() / after.min() < 3


def test_band_envelopes_match_the_hilbert_transform():
    spectrum = np.fft.rfft(NOISE[0, :1024])
    spectrum[[0, -1]] = 0
    found = np.asarray(jax.jit(envelope.band_envelopes, static_argnums=(1, 2))(spectrum, 3, 1024))
    for row, (low, high) in zip(found, 512 * envelope.demodulation_bands(3), strict=True):
        inside = (np.arange(513) >= low) & (np.arange(513) < high)
        expected = np.abs(hilbert(np.fft.irfft(spectrum * inside))) ** 2
        np.testing.assert_allclose(row / row.mean(), expected / expected.mean(), atol=1e-4)


def test_depth_is_that_of_the_power_at_each_windows_own_speed():
    rpm = np.array([1200.0, 1800.0, 2400.0])
    swing = np.sqrt(1 + 0.6 * np.cos(2 * np.pi * 4.25 * rpm[:, None] / 60 * TIME))
    x = NOISE * swing * np.array([[1e-20], [1], [1e20]])
    spectra = envelope.envelope_spectra(x, FS, rpm, levels=1)[:, 0]
    np.testing.assert_allclose(ORDERS[spectra.argmax(-1)], 4.25, atol=0.04)
    on, off = envelope.harmonic_peaks(spectra, [4.2, 6.0]).T
    np.testing.assert_allclose(on, 0.6, rtol=0.2)  # Cutting the lines down costs about a tenth.
    assert off.max() < 0.1


def test_the_band_with_the_rhythm_is_chosen_over_one_with_a_knock():
    hz = np.fft.rfftfreq(FS, 1 / FS)

    def between(x, low, high):
        return np.fft.irfft(np.fft.rfft(x) * (hz > low) * (hz < high))

    x = between(NOISE[0] * (np.sin(2 * np.pi * 107 * TIME) > 0.8), 4500, 6000) * 3 + NOISE[1]
    x += between(100.0 * (TIME == 0.5), 0, 1500)
    chosen = envelope.choose_band(envelope.envelope_spectra(x, FS, 1800))
    assert envelope.demodulation_bands(3)[chosen].tolist() == [0.75, 1]


def test_silence_gives_zeros_and_finite_gradients():
    def total(x):
        return envelope.envelope_spectra(x, FS, 1800, levels=1).sum()

    value, gradient = jax.jit(jax.value_and_grad(total))(np.zeros(999, np.float32))
    assert value == 0
    assert np.isfinite(gradient).all()
    with pytest.raises(InputError, match="too short"):
        envelope.envelope_spectrum(np.ones(20), FS, 1800)


def test_each_window_keeps_its_own_speed_across_chunks():
    x = np.random.default_rng(0).standard_normal((2, 9, 2**14)).astype("float32")
    rpm = np.linspace(900, 2600, 18).reshape(2, 9)
    spectra = np.asarray(envelope.envelope_spectra(x, FS, rpm, levels=1))
    found = envelope.envelope_spectrum(x, FS, rpm, levels=1)
    np.testing.assert_allclose(found, spectra[..., 0, :], atol=1e-3)
