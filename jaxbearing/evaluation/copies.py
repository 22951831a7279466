"""Find recordings that share samples, whatever their gain, offset or first sample.

Whether a signal rises or falls from each sample to the next survives all three. If two recordings
overlap, one starts inside the other, so only their openings have to be looked for.
"""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

WORD = 64  # rises and falls that are compared at once
CHECKED_SAMPLES = 2048
LEAST_CORRELATION = 0.9999


def find_copies(signals: Sequence[np.ndarray]) -> list[tuple[int, int]]:
    """Pairs of positions in `signals` that have a stretch in common. Each copy is in one or more.

    >>> a, b = np.random.default_rng(0).normal(size=(2, 5000))
    >>> find_copies([a, b, 3 * a[1234:] + 1])
    [(0, 2)]
    """
    openings: dict[int, tuple[int, int]] = {}
    words = []
    for index, signal in enumerate(signals):
        rises = signal[1:] > signal[:-1]
        words.append(_words(rises[: len(rises) // WORD * WORD]))
        if len(rises) >= 2 * WORD:
            first = int(rises[: 1 - 2 * WORD].argmax())  # after any silence
            shifted = _words(sliding_window_view(rises[first : first + 2 * WORD - 1], WORD))
            for place, word in enumerate(shifted.tolist(), first):
                openings.setdefault(word, (index, place))

    pairs = set()
    for index, mine in enumerate(words):
        places = dict(zip(mine.tolist(), range(0, WORD * len(mine), WORD), strict=True))
        for word in places.keys() & openings.keys():
            other, start = openings[word]
            if other != index and _same(signals[index][places[word] :], signals[other][start:]):
                pairs.add((min(index, other), max(index, other)))
    return sorted(pairs)


def _words(rises: np.ndarray) -> np.ndarray:
    return np.packbits(rises).view(np.uint64)


def _same(one: np.ndarray, other: np.ndarray) -> bool:
    """Whether two signals start alike. Differences are compared, so a shared hum is not enough."""
    length = min(len(one), len(other), CHECKED_SAMPLES)
    a, b = (np.diff(signal[:length].astype(float)) for signal in (one, other))
    return bool(a @ b > LEAST_CORRELATION * np.linalg.norm(a) * np.linalg.norm(b))
