"""A channel's statistics, and the signs that its sensor or its recorder misbehaved."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from jaxbearing.data.channels import Channel, blocks, missing_values
from jaxbearing.data.recording import window_length

_FEWEST_LEVELS = 8
_SHORTEST_GAP = 32
_FEWEST_CLIPPED = 5
_PILE_UP = 3  # A quantised sine visits its top level up to 2.4 times as often as the next.
_PROBES = 8192


class Statistics(NamedTuple):
    """Of the finite samples. `kurtosis` is 3 for Gaussian noise. What is undefined is None."""

    mean: float | None = None
    std: float | None = None
    min: float | None = None
    max: float | None = None
    kurtosis: float | None = None


class Flag(NamedTuple):
    """What is wrong: `clipping`, `gap`, `dead`, `duplicate`, `short` or `unusable`."""

    kind: str
    message: str


def statistics(samples: np.ndarray) -> Statistics:
    """Moments in double precision, with no copy of the whole signal."""
    finite = _finite(samples)
    if not len(finite):
        return Statistics()
    low, high = float(finite.min()), float(finite.max())
    if low == high:
        return Statistics(low, 0.0, low, high)
    scale = max(-low, high)
    mean = sum((b.astype(np.float64) / scale).sum() for b in blocks(finite)) / len(finite)
    second = fourth = 0.0
    for block in blocks(finite):
        squares = np.square(block.astype(np.float64) / scale - mean)
        second += float(squares.sum()) / len(finite)
        fourth += float(np.square(squares).sum()) / len(finite)
    return Statistics(float(mean) * scale, math.sqrt(second) * scale, low, high, fourth / second**2)


def flags(
    channels: Sequence[Channel], examined: Mapping[Channel, float | None]
) -> dict[Channel, list[Flag]]:
    """What is wrong with those of a file's channels that are `examined`, each at its rate."""
    originals = _duplicates(channels)
    return {c: list(_flags(c, fs, originals.get(c))) for c, fs in examined.items()}


def _finite(samples: np.ndarray) -> np.ndarray:
    return samples[np.isfinite(samples)] if missing_values(samples) else samples


def _flags(channel: Channel, fs: float | None, original: Channel | None) -> Iterator[Flag]:
    samples = _finite(channel.samples)
    dead = _dead(samples)
    findings = [
        ("unusable", channel.defect),
        ("gap", missing_values(channel.samples)),
        ("dead", dead),
        ("clipping", None if dead else _clipping(samples)),
        ("gap", None if dead else _standstill(samples)),
        (
            "duplicate",
            original and f"it is a duplicate of {original.name!r}, up to gain and offset.",
        ),
        ("short", _shortness(len(channel.samples), fs) if fs else None),
    ]
    return (Flag(kind, message) for kind, message in findings if message)


def _shortness(length: int, fs: float) -> str | None:
    if length >= window_length(fs):
        return None
    return f"it is shorter than one window of {window_length(fs):,} samples. Record for longer."


def _dead(samples: np.ndarray) -> str | None:
    levels: set[float] = set()
    for block in blocks(samples):
        levels.update(np.unique(block)[:_FEWEST_LEVELS].tolist())
        if len(levels) >= min(_FEWEST_LEVELS, max(len(samples) // 10, 2)):
            return None
    what = f"takes only {len(levels)} different values" if len(levels) > 1 else "never changes"
    return f"it {what}, so the channel is dead. Check the sensor, its cable and the input range."


def _clipping(samples: np.ndarray) -> str | None:
    """Clipped samples pile up at an extreme, where an intact signal's are rarest."""
    low, high = float(samples.min()), float(samples.max())
    same = np.float64(1e-7 * high - 1e-7 * low)
    inside = (samples > low + same) & (samples < high - same)
    next_low = samples.min(where=inside, initial=samples.max())
    next_high = samples.max(where=inside, initial=samples.min())
    clipped = 0
    for levels in (low, next_low), (high, next_high):
        count, usual = (np.sum((samples >= x - same) & (samples <= x + same)) for x in levels)
        clipped += int(count) if count >= _FEWEST_CLIPPED and count > _PILE_UP * usual else 0
    if not clipped:
        return None
    return (
        f"{clipped:,} samples ({clipped / len(samples):.2%}) are clipped at its extremes. "
        "Record it again with a wider input range."
    )


def _standstill(samples: np.ndarray) -> str | None:
    """Recorders fill a dropout with zeros or with the last value."""
    repeats = np.concatenate([[False], samples[1:] == samples[:-1], [False]])
    starts, lasts = np.flatnonzero(repeats[1:] != repeats[:-1]).reshape(-1, 2).T
    unclipped = (samples[starts] != samples.min()) & (samples[starts] != samples.max())
    lengths = lasts - starts + 1
    gaps = np.flatnonzero((lengths >= _SHORTEST_GAP) & (unclipped | (samples[starts] == 0)))
    if not len(gaps):
        return None
    return (
        f"it stands still for {lengths[gaps].sum():,} samples in all, first from "
        f"sample {starts[gaps[0]]:,}, which suggests a gap in the recording."
    )


def _duplicates(channels: Sequence[Channel]) -> dict[Channel, Channel]:
    """For each channel that correlates perfectly with an earlier one, the first such."""
    by_length = defaultdict(list)
    for channel in channels:
        by_length[len(channel.samples)].append(channel)
    originals: dict[Channel, Channel] = {}
    for length, group in by_length.items():
        if len(group) > 1 and length >= _SHORTEST_GAP:
            probes = np.nan_to_num([c.samples[:: length // _PROBES + 1] for c in group])
            with np.errstate(all="ignore"):
                alike = np.tril(np.abs(np.corrcoef(probes)) > 1 - 1e-7, -1)
            alike &= probes.max(axis=1) > probes.min(axis=1)
            originals |= {
                c: group[row.argmax()] for c, row in zip(group, alike, strict=True) if row.any()
            }
    return originals
