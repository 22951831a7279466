"""The transforms in other libraries, each arranged to be as fast as we could make it.

Every peer takes float32 windows and returns a job. The scalogram peers are let off some of our
work: they take one magnitude per column. Frequencies are in cycles per sample.
"""

import os
from collections.abc import Callable

import numpy as np
import pywt
import scipy.fft
from scipy.signal import get_window

Job = Callable[[], np.ndarray]

_CHUNK = 2**16  # samples, to stay in the cache
_OMEGA = 6.0


def pywt_energies(x: np.ndarray, wavelet: str, level: int) -> Job:
    """`pywt.dwt` on all the bands of many windows at once."""
    bank = pywt.Wavelet(wavelet)

    def energies(chunk: np.ndarray) -> np.ndarray:
        bands = _tree(chunk, bank, level)
        return np.einsum("bwt,bwt->wb", bands, bands)

    return _in_chunks(energies, x, _CHUNK)


def ptwt_energies(x: np.ndarray, wavelet: str, level: int) -> Job:
    """`ptwt.wavedec` likewise, cut to the length that periodization gives."""
    import ptwt
    import torch

    torch.set_num_threads(1)
    bank = pywt.Wavelet(wavelet)

    @torch.inference_mode()
    def energies(chunk: np.ndarray) -> np.ndarray:
        bands = torch.from_numpy(chunk)
        for _ in range(level):
            halves = ptwt.wavedec(bands, bank, mode="zero", level=1)
            bands = torch.cat([half[:, : bands.shape[1] // 2] for half in halves])
        return bands.square().sum(1).reshape(-1, len(chunk)).T.numpy()

    return _in_chunks(energies, x, _CHUNK)


def pywt_denoised(x: np.ndarray) -> Job:
    """Our rule, between three levels of `pywt.dwt` and of `pywt.idwt`."""
    bank = pywt.Wavelet("db20")

    def denoised(chunk: np.ndarray) -> np.ndarray:
        bands = _tree(chunk, bank, 3)
        squares = bands**2 + 1e-14
        noise = 3.562 * np.exp(np.log(squares).mean(2, keepdims=True).min(0))
        threshold = noise / np.sqrt(np.maximum(squares.mean(2, keepdims=True) - noise, 1e-14))
        bands -= np.clip(bands, -threshold, threshold)
        while len(bands) > 1:
            bands = pywt.idwt(*np.split(bands, 2), bank, "periodization")
        return bands[0]

    return _in_chunks(denoised, x, _CHUNK)


def scipy_envelope_spectra(x: np.ndarray) -> Job:
    """Our steps on `scipy.fft`: whiten, demodulate 11 bands, keep the most peaked spectrum.

    It is let off the axis of orders, and a floor in steps stands for our smooth one. The windows'
    length is a power of two.
    """
    n = x.shape[1]
    fade, hann = get_window(("tukey", 0.1), n).astype("f4"), get_window("hann", n // 2).astype("f4")

    def spectra(chunk: np.ndarray) -> np.ndarray:
        spectrum = scipy.fft.rfft((chunk - chunk.mean(1, keepdims=True)) * fade)[:, :-1]
        power = np.abs(spectrum).reshape(len(chunk), 128, -1) ** 2
        floor = np.exp(np.log(power + 1e-20).mean(2, keepdims=True) + np.euler_gamma)
        spectrum /= np.sqrt(np.maximum(floor, power / 3)).reshape(spectrum.shape)
        envelopes = []
        for count in 2, 4, 8:
            halves = spectrum.reshape(len(chunk), count, -1)
            bands = np.concatenate([halves[:, :-1], halves[:, 1:]], 2)
            squared = np.abs(scipy.fft.ifft(bands, 2 * bands.shape[2])) ** 2
            envelopes.append(scipy.fft.irfft(scipy.fft.rfft(squared)[..., : n // 4], n // 2))
        swing = np.concatenate(envelopes, 1)
        swing = swing / swing.mean(2, keepdims=True) - 1
        lines = np.abs(scipy.fft.rfft(swing * hann, n)[..., : n // 6]) ** 2
        peaked = (lines**2).mean(2) / lines.mean(2) ** 2
        return np.sqrt(lines[np.arange(len(chunk)), peaked.argmax(1)])

    return _in_chunks(spectra, x, _CHUNK // 2)


def pywt_scalograms(x: np.ndarray, frequencies: np.ndarray) -> Job:
    """`pywt.cwt` by FFT."""
    wavelet = pywt.ContinuousWavelet(f"cmor2.0-{_OMEGA / (2 * np.pi)}")
    scales = _OMEGA / (2 * np.pi * frequencies)

    def images(chunk: np.ndarray) -> np.ndarray:
        return _columns(pywt.cwt(chunk, scales, wavelet, method="fft")[0]).swapaxes(0, 1)

    return _in_chunks(images, x, _CHUNK)


def ssqueezepy_scalograms(x: np.ndarray, frequencies: np.ndarray, wrap: bool) -> Job:
    """`ssqueezepy.cwt` with its wavelets cached. It wraps around unless it pads."""
    os.environ["SSQ_PARALLEL"] = "0"
    import ssqueezepy

    padding = None if wrap else "zero"
    size = x.shape[1] if wrap else ssqueezepy.utils.p2up(x.shape[1])[0]
    wavelet = ssqueezepy.Wavelet(("morlet", {"mu": _OMEGA, "dtype": "float32"}), N=size)
    scales = _OMEGA / (2 * np.pi * frequencies[::-1])

    def images(chunk: np.ndarray) -> np.ndarray:
        found, _ = ssqueezepy.cwt(chunk, wavelet, scales, padtype=padding, nan_checks=False)
        return _columns(found)[:, ::-1]

    return _in_chunks(images, x, _CHUNK // 8)


def fcwt_scalograms(x: np.ndarray, frequencies: np.ndarray, wrap: bool) -> Job:
    """fCWT with its buffers reused. It wraps around unless given half a window of zeros."""
    import fcwt

    n, rate = x.shape[1], 2**20  # its sample rate is a whole number
    wavelet = fcwt.Morlet(_OMEGA / (2 * np.pi))
    low, high = rate * frequencies[[0, -1]]
    scales = fcwt.Scales(wavelet, fcwt.FCWT_LOGSCALES, rate, low, high, len(frequencies))
    transform = fcwt.FCWT(wavelet, 1, False, False)
    padded = np.zeros(1 << ((n if wrap else n + n // 2) - 1).bit_length(), np.float32)
    found = np.empty((len(frequencies), len(padded)), np.complex64)

    def job(wavelet: object = wavelet) -> np.ndarray:  # fCWT does not keep its wavelet alive
        images = np.empty((len(x), len(frequencies), 64), np.float32)
        for window, image in zip(x, images, strict=True):
            padded[:n] = window
            transform.cwt(padded, scales, found)
            image[::-1] = _columns(found[:, :n])
        return images

    return job


def _tree(x: np.ndarray, bank: pywt.Wavelet, level: int) -> np.ndarray:
    bands = x[None]
    for _ in range(level):
        bands = np.concatenate(pywt.dwt(bands, bank, "periodization"))
    return bands


def _columns(coefficients: np.ndarray) -> np.ndarray:
    width = coefficients.shape[-1] // 64
    return np.abs(coefficients[..., width // 2 :: width][..., :64])


def _in_chunks(transform: Callable[[np.ndarray], np.ndarray], x: np.ndarray, samples: int) -> Job:
    size = max(1, samples // x.shape[1])
    return lambda: np.concatenate([transform(x[i : i + size]) for i in range(0, len(x), size)])
