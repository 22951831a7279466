"""The spectra that a diagnosis reads, computed in one compiled call."""

import math
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float

from jaxbearing.signal.envelope import band_envelopes, demodulation_bands, modulation_power
from jaxbearing.signal.whitening import (
    LINE_LIMIT,
    fade,
    faded_spectrum,
    flatten,
    power,
    spectral_floor,
)

HARMONICS = 4
LINE_WIDTH = 1 / 8  # A tone is cut to the noise power in this share of the fastest fault's rate.
MOST_LEVELS = 5
KNOCK = 3.0  # times the peak that one revolution in five reaches
WHOLE_BAND = 1  # the row of the whole spectrum, whitened
AUDIBLE = 1e-7  # of the spectrum's greatest power; less is a filter's stop band


class Spectra(NamedTuple):
    """One segment's spectra, from 0 Hz to beyond the last harmonic of any fault.

    Attributes:
        modulation: Squared depth of modulation. The first row is of the signal in its own
            colour, and the others are of whitened bands, widest first.
        bands: The edges of each row's band, in Hz.
        vibration: Power spectrum of the signal itself, on the same frequencies.
        step: Hz from one column to the next.
        resolution: One over the segment's duration.
        bandwidth: The highest frequency at which the sensor gave anything.
    """

    modulation: Float[np.ndarray, "bands bins"]
    bands: Float[np.ndarray, "bands 2"]
    vibration: Float[np.ndarray, " bins"]
    step: float
    resolution: float
    bandwidth: float


def measure_spectra(
    samples: Float[np.ndarray, " samples"], fs: float, shaft_hz: float, top_order: float
) -> Spectra:
    """Analyse samples that are not all equal. Sizes are padded, so that few programs compile."""
    size = 1 << (samples.size - 1).bit_length()
    padded = np.zeros(size, np.float32)
    centred = _without_knocks(samples - samples.mean(dtype=np.float64), fs / shaft_hz)
    padded[: samples.size] = centred / np.abs(centred).max()
    step = fs / (2 * size)
    bins = min(math.ceil(1.07 * HARMONICS * top_order * shaft_hz / step), size)
    # The narrowest band still holds every harmonic of the fastest fault.
    halvings = math.log2(fs / (HARMONICS * top_order * shaft_hz))
    levels = min(max(int(halvings), 1), MOST_LEVELS)
    limit = float(max(LINE_WIDTH * top_order * shaft_hz * size / fs, LINE_LIMIT))
    modulation, vibration, heard = jax.device_get(
        _transform(padded, float(samples.size), limit, levels, 1 << (bins - 1).bit_length())
    )
    bands = np.vstack([[0, 1], demodulation_bands(levels)]) * fs / 2
    bandwidth = float(heard) * fs / 2
    live = bands[:, 0] < bandwidth
    return Spectra(
        modulation[live, :bins], bands[live], vibration[:bins], step, fs / samples.size, bandwidth
    )


def _without_knocks(
    samples: Float[np.ndarray, " samples"], revolution: float
) -> Float[np.ndarray, " samples"]:
    """Turn down the few revolutions that hold a blow so hard that it would drown the rest."""
    starts = np.arange(0, samples.size, math.ceil(revolution))
    peaks = np.maximum.reduceat(np.abs(samples), starts)
    limit = KNOCK * np.quantile(peaks, 0.8, method="lower")
    if not 0 < limit < peaks.max():
        return samples
    return (
        samples * np.repeat(limit / np.maximum(peaks, limit), math.ceil(revolution))[: samples.size]
    )


@partial(jax.jit, static_argnames=("levels", "points"))
def _transform(
    x: Float[Array, " size"], length: float, limit: float, levels: int, points: int
) -> tuple[Float[Array, "bands bins"], Float[Array, " bins"], Float[Array, ""]]:
    spectrum = faded_spectrum(x, length)
    floor = spectral_floor(spectrum)
    white = flatten(spectrum, floor, limit)
    coloured = band_envelopes(white * jnp.sqrt(floor / floor.mean()), 1, points)
    envelopes = jnp.concatenate([coloured, band_envelopes(white, levels, points)])
    vibration = power(jnp.fft.rfft(x * fade(x, length, 0.5), 2 * x.size)[: points + 1])
    heard = 1 - jnp.argmax(floor[::-1] > AUDIBLE * floor.max()) / floor.size
    return modulation_power(envelopes, length * points / x.size), vibration, heard
