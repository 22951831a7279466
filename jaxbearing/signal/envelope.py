"""Envelope analysis: the rhythm of impacts, whatever resonance they happen to ring.

Spectra here are depths of modulation, which depend on neither unit nor gain. A line of depth 0.5
means that the band's power swings by half of its mean at that rate.
"""

from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, ArrayLike, Complex, Float

from jaxbearing.errors import InputError
from jaxbearing.signal.batching import map_windows
from jaxbearing.signal.noise import unit_variance
from jaxbearing.signal.scaling import as_windows, divide, root
from jaxbearing.signal.whitening import fade, power, white_spectrum

TOP_ORDER = 32
STEPS_PER_ORDER = 32
ORDERS = np.arange(TOP_ORDER * STEPS_PER_ORDER) / STEPS_PER_ORDER
HANN_WIDTH = 1.5  # bins over which a Hann window spreads a line's power


def demodulation_bands(levels: int) -> Float[np.ndarray, "bands 2"]:
    """The whole spectrum, its halves, its quarters and so on, each overlapping the next by half.

    Edges are fractions of half the sample rate, so the same bands serve any rate.

    >>> demodulation_bands(2).tolist()
    [[0.0, 1.0], [0.0, 0.5], [0.25, 0.75], [0.5, 1.0]]
    """
    counts = [2**level for level in range(1, levels + 1)]
    return np.array([(start / n, (start + 2) / n) for n in counts for start in range(n - 1)])


def band_envelopes(
    spectrum: Complex[Array, "... bins"], levels: int, points: int
) -> Float[Array, "... bands points"]:
    """The squared envelope in each of the `demodulation_bands`, at `points` even steps in time."""
    *batch, bins = spectrum.shape
    if bins < 2 ** (levels + 1):
        raise InputError(f"x is too short. Give at least {2 ** (levels + 2)} samples.")
    envelopes = []
    for level in range(1, levels + 1):
        halves = spectrum[..., : bins >> level << level].reshape(*batch, 2**level, -1)
        bands = jnp.concatenate([halves[..., :-1, :], halves[..., 1:, :]], -1)
        # Squaring doubles the bandwidth, so it takes twice as many samples not to alias.
        squared = power(jnp.fft.ifft(bands, 1 << (2 * bands.shape[-1] - 1).bit_length()))
        envelopes.append(jnp.fft.irfft(jnp.fft.rfft(squared)[..., : points // 2], points))
    return jnp.concatenate(envelopes, -2)


def modulation_power(
    envelope: Float[Array, "... points"], length: ArrayLike
) -> Float[Array, "... bins"]:
    """The squared depth of modulation of the first `length` points, padded to twice the bins."""
    window = fade(envelope, length, 0.5)
    total = (envelope * window).sum(-1, keepdims=True)
    swing = divide(envelope, total) - divide(jnp.sign(total), window.sum(-1, keepdims=True))
    return 4 * power(jnp.fft.rfft(swing * window, 2 * envelope.shape[-1]))


@partial(jax.jit, static_argnames="levels")
def envelope_spectra(
    x: ArrayLike, fs: ArrayLike, rpm: ArrayLike, levels: int = 3
) -> Float[Array, "... bands orders"]:
    """The squared envelope spectrum of each whitened window, in each of the `demodulation_bands`.

    Entry `i` of the last axis is the depth of modulation at `ORDERS[i]` times the shaft speed.
    `fs` and `rpm` are one number, or one per window. With `levels=1` the only band is the whole.
    """
    unit = unit_variance(x)
    *batch, length = unit.shape
    points = 1 << (length // 2 - 1).bit_length()
    squared = modulation_power(band_envelopes(white_spectrum(unit), levels, points), points)
    revolutions = jnp.broadcast_to(length * (jnp.asarray(rpm) / 60) / fs, batch)
    return _on_orders(squared, revolutions[..., None].astype(unit.dtype))


def envelope_spectrum(
    x: ArrayLike, fs: ArrayLike, rpm: ArrayLike, levels: int = 3
) -> Float[Array, "... orders"]:
    """The one of `envelope_spectra` whose band `choose_band` picks.

    >>> time = jnp.arange(12_000) / 12_000
    >>> noise = jax.random.normal(jax.random.key(0), time.shape)
    >>> x = noise * (1 + 0.5 * jnp.cos(2 * jnp.pi * 105 * time))
    >>> float(ORDERS[envelope_spectrum(x, 12_000, 1800).argmax()])
    3.5
    """
    return map_windows(_best_band, _in_rows(x, fs, rpm), levels, least=8)


def choose_band(spectra: Float[Array, "... bands orders"]) -> Array:
    """The band whose envelope spectrum is most peaked, which is where impacts repeat.

    The kurtosis of the signal itself would be drawn to single knocks. Orders below 1.5 are left
    out, since every shaft modulates its machine's noise.
    """
    squared = spectra[..., int(1.5 * STEPS_PER_ORDER) : ORDERS.size // 2] ** 2
    return divide((squared**2).mean(-1), squared.mean(-1) ** 2).argmax(-1)


def harmonic_peaks(
    spectrum: Float[Array, "... orders"], orders: ArrayLike, tolerance: float = 0.02
) -> Float[Array, "... lines"]:
    """The greatest depth within `tolerance`, a fraction, of each of `orders` (..., lines).

    The leading axes of `orders` broadcast against those of `spectrum`. Above `ORDERS` it is 0.
    """
    orders = jnp.asarray(orders)
    orders = jnp.broadcast_to(orders, (*spectrum.shape[:-1], orders.shape[-1]))[..., None]
    axis = jnp.expand_dims(ORDERS, range(spectrum.ndim))
    near = jnp.abs(axis - orders) <= tolerance * orders + 0.5 / STEPS_PER_ORDER
    return jnp.where(near, spectrum[..., None, :], 0).max(-1)


@jax.jit
def _in_rows(x: ArrayLike, fs: ArrayLike, rpm: ArrayLike) -> Float[Array, "... more"]:
    """Each window with its rate and speed after it, so that they all go into the same chunk."""
    x = as_windows(x)
    known = [jnp.broadcast_to(each, x.shape[:-1])[..., None] for each in (fs, rpm)]
    return jnp.concatenate([x, *known], -1, x.dtype)


def _best_band(rows: Float[Array, "window more"], levels: int) -> Float[Array, "window orders"]:
    spectra = envelope_spectra(rows[:, :-2], rows[:, -2], rows[:, -1], levels)
    return jnp.take_along_axis(spectra, choose_band(spectra)[:, None, None], 1)[:, 0]


@partial(jnp.vectorize, signature="(bins),()->(orders)")
def _on_orders(squared: Float[Array, " bins"], revolutions: Array) -> Float[Array, " orders"]:
    """Sum the power around each order, so that no line falls between two steps of the axis."""
    centres = 2 * revolutions * ORDERS.astype(squared.dtype)
    reach = jnp.maximum(2 * revolutions / STEPS_PER_ORDER, HANN_WIDTH)
    running = jnp.cumsum(squared)

    def up_to(place: Array) -> Array:
        place = jnp.clip(place - 0.5, 0, running.size - 2)
        left = place.astype(int)
        return running[left] + (place - left) * squared[left + 1]

    return root(jnp.maximum(up_to(centres + reach) - up_to(centres - reach), 0) / (2 * HANN_WIDTH))
