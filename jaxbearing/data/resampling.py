"""Change a recording's sample rate without aliasing."""

from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from jaxbearing.data.recording import Recording
from jaxbearing.errors import InputError

# A windowed sinc that is flat up to 92% of the lower Nyquist frequency and 80 dB down from it on.
_REACH = 64
_CUTOFF = 0.96
_KAISER_BETA = 8.0
_LARGEST_FACTOR = 1000
_CHUNK = 1 << 18


def resample(recording: Recording, fs: float) -> Recording:
    """The same recording at the sample rate `fs`. A constant offset passes through unchanged.

    >>> slow = resample(Recording(np.ones(4800), 48_000), 12_000)
    >>> len(slow.samples), slow.fs, slow.recorded_fs
    (1200, 12000, 48000)
    """
    if fs == recording.fs:
        return recording
    if not 1 / _LARGEST_FACTOR <= fs / recording.fs <= _LARGEST_FACTOR:
        raise InputError(
            f"{recording.source}: its {recording.fs:g} Hz is too far from {fs:g} Hz to resample. "
            "Check both sample rates."
        )
    ratio = Fraction(min(fs, recording.fs) / max(fs, recording.fs)).limit_denominator(2048)
    up, down = (ratio if fs < recording.fs else 1 / ratio).as_integer_ratio()
    samples = recording.samples if up == down else _polyphase(recording.samples, up, down)
    recorded_fs = recording.recorded_fs or recording.fs
    return replace(recording, samples=samples, fs=fs, recorded_fs=recorded_fs)


def _polyphase(samples: np.ndarray, up: int, down: int) -> np.ndarray:
    """Filter as a matrix product of overlapping frames, a cache-sized chunk at a time."""
    dtype = np.result_type(samples, np.float32)
    weights, hop, margin = _filter_matrix(up, down)
    weights = weights.astype(dtype)
    offset = dtype.type(samples.mean(dtype=np.float64))
    result = np.empty((-(-len(samples) // hop), weights.shape[1]), dtype)
    frames_per_chunk = max(_CHUNK // hop, 1)
    for first in range(0, len(result), frames_per_chunk):
        rows = result[first : first + frames_per_chunk]
        chunk = _mirrored(samples, first * hop - margin, (first + len(rows)) * hop + margin)
        frames = sliding_window_view(chunk - offset, len(weights))[::hop]
        rows[:] = np.ascontiguousarray(frames) @ weights + offset
    return result.ravel()[: -(-len(samples) * up // down)]


@lru_cache(maxsize=4)
def _filter_matrix(up: int, down: int) -> tuple[np.ndarray, int, int]:
    """Weights from a frame of `hop + 2 * margin` samples to its outputs, `hop` and `margin`."""
    stretch = max(down / up, 1.0)
    margin = int(np.ceil(_REACH * stretch))
    periods = max(round(margin / down), 1)
    hop = periods * down
    times = np.arange(periods * up) * down / up
    lag = (np.arange(-margin, hop + margin)[:, None] - times) / stretch
    near = np.abs(lag) < _REACH
    weights = np.zeros(lag.shape)
    taper = np.i0(_KAISER_BETA * np.sqrt(1 - (lag[near] / _REACH) ** 2))
    weights[near] = np.sinc(_CUTOFF * lag[near]) * taper
    return weights / weights.sum(axis=0), hop, margin


def _mirrored(samples: np.ndarray, start: int, stop: int) -> np.ndarray:
    """A slice that continues past either end as its mirror image."""
    if start >= 0 and stop <= len(samples):
        return samples[start:stop]
    period = max(2 * len(samples) - 2, 1)
    index = np.arange(start, stop) % period
    return samples[np.minimum(index, period - index)]
