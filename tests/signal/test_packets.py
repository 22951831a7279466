import jax
import numpy as np
import pytest
import pywt
from hypothesis import given, settings
from hypothesis import strategies as st

from jaxbearing.errors import InputError
from jaxbearing.signal.energy import band_edges, band_energies, energy_matrix
from jaxbearing.signal.packets import band_signals, decompose, reconstruct

ORTHOGONAL = [name for family in ("haar", "db", "sym", "coif") for name in pywt.wavelist(family)]
X = np.random.default_rng(0).normal(size=1024)


def reference(x, wavelet, level):
    tree = pywt.WaveletPacket(x, wavelet, "periodization", level)
    return np.array([node.data for node in tree.get_level(level, "freq")])


@pytest.mark.parametrize("wavelet", ["db4", "db20"])
@pytest.mark.parametrize(("dtype", "tolerance"), [("float32", 1e-7), ("float64", 1e-14)])
def test_energy_matrix_matches_pywavelets(wavelet, dtype, tolerance):
    energy = (reference(X, wavelet, 8) ** 2).sum(-1).reshape(16, 16)
    with jax.enable_x64():
        matrix = energy_matrix(X.astype(dtype), wavelet)
    assert matrix.dtype == dtype
    np.testing.assert_allclose(matrix, energy / energy.sum(), atol=tolerance, rtol=0)


@settings(max_examples=6)
@given(st.sampled_from(ORTHOGONAL), st.integers(1, 7), st.integers(1, 70))
def test_any_wavelet_level_and_length_matches_pywavelets_and_inverts(wavelet, level, time):
    x = np.random.default_rng(time).normal(size=time << level)
    with jax.enable_x64():
        bands = decompose(x, wavelet, level)
        np.testing.assert_allclose(bands, reference(x, wavelet, level), atol=1e-12)
        np.testing.assert_allclose(reconstruct(bands, wavelet), x, atol=1e-8)


def test_band_signals_match_pywavelets_and_add_up():
    signals = np.asarray(band_signals(X, "db4", 3))
    tree = pywt.WaveletPacket(X, "db4", "periodization", 3)
    for band, node in enumerate(tree.get_level(3, "freq")):
        node.data = node.data * (band == 5)
    np.testing.assert_allclose(signals[5], tree.reconstruct(), atol=1e-5)
    np.testing.assert_allclose(signals.sum(0), X, atol=1e-5)
    np.testing.assert_allclose(band_signals(X, "db4", 3, count=2), signals[:2], atol=1e-6)


def test_a_tone_lands_between_its_band_edges():
    edges = band_edges(12_000, 4)
    centres = (edges[:-1] + edges[1:]) / 2
    tones = np.sin(2 * np.pi * centres[:, None] * np.arange(1024) / 12_000)
    assert np.argmax(band_energies(tones, level=4), -1).tolist() == [*range(16)]


def test_an_odd_level_is_twice_as_wide_as_high():
    assert jax.eval_shape(lambda x: energy_matrix(x, level=5), X).shape == (4, 8)


def test_silence_is_shared_evenly():
    np.testing.assert_allclose(energy_matrix(0 * X), 1 / 256)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: energy_matrix(X, "bior2.2"), "not an orthogonal"),
        (lambda: energy_matrix(X, "morl"), "not an orthogonal"),
        (lambda: energy_matrix(X[:1000]), "1000 samples"),
        (lambda: energy_matrix(X, level=10**9), "cannot be halved"),
        (lambda: energy_matrix(X, level=-1), "negative"),
        (lambda: reconstruct(np.ones((3, 8))), "shape"),
        (lambda: band_signals(X, count=9), "1 to 8 bands"),
    ],
)
def test_bad_settings_are_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
