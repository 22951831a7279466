"""Whether a signal is like those that a model was trained on.

Single windows scatter too much to tell, so they are judged in blocks, by their mean signature.
Each block of the training data vouches for its own mode within a radius around it. Distances are
root mean squares over a signature's values.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Int

from jaxbearing.data.dataset import Dataset
from jaxbearing.data.recording import Recording
from jaxbearing.data.windows import Places, place_windows, whole
from jaxbearing.methods.extraction import Noise, extract
from jaxbearing.methods.fitting import Training
from jaxbearing.methods.hierarchy import modes_of
from jaxbearing.methods.method import Method
from jaxbearing.methods.signatures import BLOCK, Signatures, band_levels, in_blocks

MOST_BLOCKS = 1000
SHARE_OF_GAP = 2 / 3
WIDEST_GAP_DB = 5.0
DRIFT_MARGIN = 1.2
SHARE_OF_WHITE = 0.8
SAMPLING_MARGIN = 1.5

Pairs = Bool[np.ndarray, "blocks blocks"]


class Familiarity(NamedTuple):
    """The mean signatures of blocks of training data, each with its mode and radius.

    Attributes:
        allowances: What a lone window may add to a squared radius, because it scatters. Noisy
            copies have none, or a lone window of white noise would pass for one of them.
    """

    centres: Signatures
    modes: Int[np.ndarray, " n"]
    radii: Float[np.ndarray, " n"]
    allowances: Float[np.ndarray, " n"]

    def admits(self, block: Signatures, mode: int) -> bool:
        """Whether a block's windows resemble `mode`. The fewer they are, the less is asked."""
        return mode in self.resembled(block)

    def resembled(self, block: Signatures) -> list[int]:
        """The mode of each training block that vouches for this one."""
        gaps = self.centres - block.sum(axis=0) / len(block)
        squares = np.vecdot(gaps, gaps) / gaps.shape[1]
        return self.modes[squares <= self.radii**2 + self.allowances / len(block)].tolist()


def learn_familiarity(
    method: Method, dataset: Dataset, window: int, training: Training, noises: Sequence[Noise] = ()
) -> Familiarity:
    """Describe the training data, and a copy of it under each of the `noises`."""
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
        squares = ((rows - centres.repeat(sizes, axis=0)) ** 2).mean(axis=1).sum()
        scatter = max(squares / max(len(rows) - len(blocks), 1), white.var(axis=0).mean())
        radii = _radii(centres, modes, peers, scatter, None if method.any_rig else white)
        radii = np.sqrt(radii**2 + scatter / sizes)  # as the centres are themselves uncertain
        allowances = np.full(len(blocks), 0.0 if noise else SAMPLING_MARGIN * scatter)
        return Familiarity(centres.astype(np.float32), modes, radii, allowances)

    copies = map(describe, [None, *noises])
    return Familiarity(*map(np.concatenate, zip(*copies, strict=True)))


def _radii(
    centres: Signatures, modes: np.ndarray, peers: Pairs, scatter: float, white: Signatures | None
) -> np.ndarray:
    """Reach part of the way to another mode, past the drift, and as far as a window scatters.

    Spectra come with those of `white` noise. They stop short of it, and a wide gap between two
    of them is no reason to trust all that lies in it.
    """
    distances = _distances(centres, centres)
    widest = np.inf if white is None else WIDEST_GAP_DB
    gaps = distances.min(axis=1, where=modes[:, None] != modes, initial=widest)
    radii = np.maximum(SHARE_OF_GAP * gaps, DRIFT_MARGIN * _drifts(distances, peers))
    radii = np.maximum(radii, np.sqrt(scatter))
    if white is None:
        return radii
    return np.minimum(radii, SHARE_OF_WHITE * _distances(centres, white.mean(axis=0)[None])[:, 0])


def _drifts(distances: np.ndarray, peers: Pairs) -> np.ndarray:
    """How far each block is from its nearest peer. An outlier gets only what is usual for those."""
    nearest = np.where(peers.any(axis=1), distances.min(axis=1, where=peers, initial=np.inf), 0)
    return np.minimum(nearest, [np.median(nearest[own]) if own.any() else 0 for own in peers])


def _least_related(dataset: Dataset, owners: np.ndarray) -> Pairs:
    """Each block's peers: those of its class that differ from it in the most respects."""

    def differ(values: object) -> Pairs:
        codes = np.unique(np.array(values, str), return_inverse=True)[1]
        return codes[:, None] != codes

    recordings = [dataset.recordings[owner] for owner in owners]
    bearings, conditions = zip(*((r.bearing_id, r.condition) for r in recordings), strict=True)
    respects = sum(map(differ, [bearings, conditions, owners, np.arange(len(owners))]))
    respects = np.where(differ(dataset.targets[owners]), 0, respects)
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
    return extract(judge, noise, place_windows(whole(noise, [0]), window), window).reshape(
        BLOCK, -1
    )


def _distances(a: Signatures, b: Signatures) -> np.ndarray:
    squares = (a**2).sum(axis=1)[:, None] + (b**2).sum(axis=1) - 2 * a @ b.T
    return np.sqrt(np.maximum(squares, 0) / a.shape[1])
