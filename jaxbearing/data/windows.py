"""Stretches of recordings, and the windows cut from them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import jax
import numpy as np
from jaxtyping import ArrayLike, Float, Int

from jaxbearing.data.recording import Recording

Spans = Int[np.ndarray, "spans 3"]  # a recording's position in its data set, start, stop
Places = Int[np.ndarray, "windows 2"]  # a recording's position in its data set, start


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Windows:
    """Windows with no offset, and what is known about each: NaN where that is nothing.

    Attributes:
        orders: The inner, outer, ball and cage orders.
    """

    samples: Float[ArrayLike, "n length"]
    rpm: Float[ArrayLike, " n"]
    orders: Float[ArrayLike, "n 4"]
    fs: float = field(metadata={"static": True})


def whole(recordings: Sequence[Recording], chosen: Sequence[int] | np.ndarray) -> Spans:
    """The chosen recordings from end to end."""
    spans = [(index, 0, len(recordings[index].samples)) for index in chosen]
    return np.array(spans, np.int64).reshape(-1, 3)


def count_windows(length: ArrayLike, window: int, shift: int) -> np.ndarray:
    """How many windows fit in `length` samples, when each starts `shift` after the last."""
    return np.maximum((np.asarray(length) - window) // shift + 1, 0)


def expansion_factor(length: int, window: int, shift: int) -> float:
    """How many times more windows overlap gives than cutting end to end.

    >>> expansion_factor(10 * 1024, window=1024, shift=256)
    3.7
    """
    return float(count_windows(length, window, shift) / count_windows(length, window, window))


def place_windows(spans: Spans, window: int, shift: int | None = None) -> Places:
    """Every window that lies wholly inside one of the spans. By default they do not overlap."""
    shift = shift or window
    counts = count_windows(spans[:, 2] - spans[:, 1], window, shift)
    places = np.repeat(spans[:, :2], counts, axis=0)
    places[:, 1] += shift * (np.arange(len(places)) - np.repeat(counts.cumsum() - counts, counts))
    return places


def spans_of(places: Places, window: int) -> Spans:
    """The stretch that each window covers."""
    return np.column_stack([places, places[:, 1] + window])


def without_offset(cut: np.ndarray) -> Float[np.ndarray, "n length"]:
    """Each row minus its mean. Only then is it rounded to float32."""
    cut = cut.astype(np.promote_types(cut.dtype, np.float32), copy=False)
    return (cut - cut.sum(axis=1, keepdims=True) / cut.shape[1]).astype(np.float32, copy=False)


def cut_windows(recordings: Sequence[Recording], places: Places, window: int) -> Windows:
    """Copy windows out of their recordings, and take away each one's mean."""
    samples = np.empty((len(places), window), np.float32)
    rpm = np.full(len(places), np.nan, np.float32)
    orders = np.full((len(places), 4), np.nan, np.float32)
    for index in np.unique(places[:, 0]):
        recording, mine = recordings[index], places[:, 0] == index
        stored = np.lib.stride_tricks.sliding_window_view(recording.samples, window)
        samples[mine] = without_offset(stored[places[mine, 1]])
        rpm[mine], orders[mine] = recording.rpm or np.nan, recording.orders or np.nan
    return Windows(samples, rpm, orders, float(recordings[0].fs))
