"""Whether a signal is like those that a model was trained on.

Single windows scatter too much to tell, so they are judged in blocks, by their mean signature.
Each block of the training data vouches for its own mode within a radius around it.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int

from jaxbearing.data.dataset import Dataset
from jaxbearing.data.recording import Recording
from jaxbearing.data.windows import Places, Windows, place_windows, whole
from jaxbearing.methods.extraction import Noise, extract
from jaxbearing.methods.fitting import Training
from jaxbearing.methods.hierarchy import modes_of
from jaxbearing.methods.method import Method

BLOCK = 32  # windows
MOST_BLOCKS = 1000
BANDS = 48
TOP = 0.875  # of the Nyquist frequency. Above it, anti-alias filters shape the spectrum.
FLOOR = 0.01  # of the mean power. What lies below it, mild noise would cover.
SHARE_OF_GAP = 2 / 3
MARGIN = 1.3
SNRS_DB = (12.0, 6.0, 0.0)

Signatures = Float[np.ndarray, "n values"]


class Familiarity(NamedTuple):
    """The signatures of blocks of training data, each with its mode and radius.

    Attributes:
        scatter: The mean squared distance of a single window from its block's mean.
    """

    centres: Signatures
    modes: Int[np.ndarray, " n"]
    radii: Float[np.ndarray, " n"]
    scatter: Float[np.ndarray, ""]

    def admits(self, block: Signatures, mode: int) -> bool:
        """Whether a block's windows resemble `mode`. The fewer they are, the less is asked."""
        mine = self.modes == mode
        squares = ((self.centres[mine] - block.mean(axis=0)) ** 2).mean(axis=1)
        return bool((squares <= self.radii[mine] ** 2 + self.scatter / len(block)).any())


def band_levels(windows: Windows) -> Signatures:
    """The logarithm of each window's power in equal bands, relative to their mean."""
    samples = np.asarray(windows.samples)
    tiny, length = np.finfo(np.float32).tiny, samples.shape[1]
    tapered = samples / (np.abs(samples).max(axis=1, keepdims=True) + tiny)
    tapered *= np.hanning(length).astype(np.float32)
    bins = int(TOP * length / 2)
    spectrum = np.fft.rfft(tapered)[:, 1 : bins + 1]
    edges = np.unique(np.linspace(0, bins, BANDS + 1).astype(int))
    power = np.add.reduceat(spectrum.real**2 + spectrum.imag**2, edges[:-1], axis=1)
    power /= np.diff(edges)
    return np.log(power / (power.mean(axis=1, keepdims=True) + tiny) + FLOOR)


def in_blocks(rows: np.ndarray, owners: np.ndarray) -> list[np.ndarray]:
    """Each recording's rows in groups of at least `BLOCK`, or in one if it has fewer."""
    runs = np.split(rows, np.flatnonzero(np.diff(owners)) + 1)
    return [b for run in runs if len(run) for b in np.array_split(run, len(run) // BLOCK or 1)]


def learn_familiarity(
    method: Method, dataset: Dataset, window: int, training: Training
) -> Familiarity:
    """Describe the training data, and noisy copies of it if the method trains on those."""
    blocks = _choose_blocks(dataset, place_windows(training.spans, window))
    places, sizes = np.concatenate(blocks), np.array([len(block) for block in blocks])
    owners = np.array([block[0, 0] for block in blocks])
    modes = modes_of(dataset.classes)[1][dataset.targets[owners]]
    peers = _least_related(dataset, owners)
    judge = method if method.any_rig else replace(method, features=band_levels)
    white = _white_noise(judge, dataset.recordings[0], window)

    def describe(noise: Noise | None) -> Familiarity:
        rows = extract(judge, dataset.recordings, places, window, noise).reshape(len(places), -1)
        centres = np.add.reduceat(rows, sizes.cumsum() - sizes) / sizes[:, None]
        deviations = ((rows - centres.repeat(sizes, axis=0)) ** 2).mean(axis=1)
        scatter = np.asarray(deviations.sum() / max(len(rows) - len(blocks), 1))
        return Familiarity(centres, modes, _radii(centres, modes, peers, white, scatter), scatter)

    noises = [Noise(snr, "window", training.seed) for snr in SNRS_DB if method.own_noise]
    centres, all_modes, radii, scatters = zip(*map(describe, [None, *noises]), strict=True)
    return Familiarity(
        np.concatenate(centres, dtype=np.float32),
        np.concatenate(all_modes),
        np.concatenate(radii),
        scatters[0],
    )


def _radii(
    centres: Signatures,
    modes: np.ndarray,
    peers: np.ndarray,
    white: Signatures,
    scatter: np.ndarray,
) -> np.ndarray:
    """Reach part of the way to another mode, or past the nearest peer, but not to white noise."""
    distances = _distances(centres, centres)
    gap = distances.min(axis=1, where=modes[:, None] != modes, initial=np.inf)
    drift = distances.min(axis=1, where=peers, initial=np.inf)
    reach = np.maximum(SHARE_OF_GAP * gap, MARGIN * np.nan_to_num(drift, posinf=0))
    limit = SHARE_OF_GAP * _distances(centres, white)[:, 0]
    return np.maximum(np.minimum(reach, limit), np.sqrt(scatter))


def _least_related(dataset: Dataset, owners: np.ndarray) -> np.ndarray:
    """Marks each block's peers: those of its class that differ from it in the most respects."""

    def differ(values: list[object]) -> np.ndarray:
        codes = np.unique([str(value) for value in values], return_inverse=True)[1][owners]
        return (codes[:, None] != codes).astype(int)

    recordings = dataset.recordings
    respects = (
        differ([recording.bearing_id for recording in recordings])
        + differ([recording.condition for recording in recordings])
        + differ(list(range(len(recordings))))
        + ~np.eye(len(owners), dtype=bool)
    ) * (1 - differ(list(dataset.targets)))
    return (respects == respects.max(axis=1, keepdims=True)) & (respects > 0)


def _choose_blocks(dataset: Dataset, places: Places) -> list[Places]:
    """The blocks of each class, thinned out evenly where there are too many."""
    targets = dataset.targets[places[:, 0]]
    most, chosen = max(2, MOST_BLOCKS // len(dataset.classes)), []
    for target in np.unique(targets):
        mine = places[targets == target]
        blocks = in_blocks(mine, mine[:, 0])
        picks = np.linspace(0, len(blocks) - 1, min(most, len(blocks))).round().astype(int)
        chosen += [blocks[pick] for pick in picks]
    return chosen


def _white_noise(judge: Method, like: Recording, window: int) -> Signatures:
    noise = [replace(like, samples=np.random.default_rng(0).standard_normal(BLOCK * window))]
    rows = extract(judge, noise, place_windows(whole(noise, [0]), window), window)
    return rows.mean(axis=0).reshape(1, -1)


def _distances(a: Signatures, b: Signatures) -> np.ndarray:
    """The root mean square difference of each pair."""
    squares = (a**2).sum(axis=1)[:, None] + (b**2).sum(axis=1) - 2 * a @ b.T
    return np.sqrt(np.maximum(squares, 0) / a.shape[1])
