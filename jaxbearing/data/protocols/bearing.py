"""`bearing`: training and test differ in the physical bearing.

Where healthy bearings were recorded beside faulty ones, as in `cwru-both-ends`, this is the
protocol of Vieira, Bauler, Rosa and Silva (arXiv 2509.22267).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from jaxbearing.data.dataset import Dataset
from jaxbearing.data.protocols.blocked import divide_in_time
from jaxbearing.data.protocols.plan import ImpossibleError, Plan, Split, new_seed, repeats
from jaxbearing.data.protocols.specimens import Specimen, overheard, specimens_by_class, strata
from jaxbearing.data.recording import HEALTHY
from jaxbearing.data.windows import Spans, whole

TEST_SHARE = 1 / 3
MOST_ATTEMPTS = 500

_CONSEQUENCE = "So the scores cannot show what would happen on a bearing the model has not seen."
_SUMMARY = (
    "A random third of the physical bearings of each class was used for testing and the rest for "
    "training, with all their recordings."
)
_SUMMARY_OF_NEIGHBOURS = (
    " A signal recorded beside another faulty bearing was used only where both bearings were on "
    "the same side. The score is the macro AUROC of a yes/no output for each faulty mode."
)
_LONE_NOTE = (
    "There is only one healthy bearing, so the bearing protocol divided it by time. Its scores "
    "cannot show whether another healthy bearing would be recognised."
)


def bearing(dataset: Dataset, window: int, count: int, seed: int) -> Plan:
    """Test on a third of each class's bearings. Severity counts only if each has two bearings."""
    if any(r.bearing_id is None and r.mode != HEALTHY for r in dataset.recordings):
        raise ImpossibleError(
            "The bearing protocol needs to know the physical bearing of each faulty recording, "
            f"from a bearing_id column in the manifest. {_CONSEQUENCE}"
        )
    detection = _has_healthy_neighbours(dataset)
    modes_only = detection or bool(_with_one_bearing(dataset))
    labelled = dataset.without_severities() if modes_only else dataset
    if lacking := _with_one_bearing(labelled):
        raise ImpossibleError(
            "The bearing protocol needs two bearings of each faulty mode, and the data has one of "
            f"{', '.join(lacking)}. {_CONSEQUENCE}"
        )
    lottery = _Lottery(labelled, window)
    drawn = (split for _, rng in repeats(count, seed) for split in lottery.draw(rng))
    splits = [
        Split(train, (test,), repeat, own_seed)
        for repeat, (train, test, own_seed) in enumerate(islice(drawn, count))
    ]
    return Plan(
        tuple(splits),
        _SUMMARY + _SUMMARY_OF_NEIGHBOURS * detection,
        modes_only=modes_only,
        metric="auroc" if detection else "accuracy",
        notes=(_LONE_NOTE,) if lottery.lone.any() else (),
    )


def published_window(dataset: Dataset) -> int | None:
    """One second, where the data has the structure of the published protocol and is long enough."""
    second = round(dataset.fs)
    fits = all(len(recording.samples) >= second for recording in dataset.recordings)
    return second if fits and _has_healthy_neighbours(dataset) else None


def _has_healthy_neighbours(dataset: Dataset) -> bool:
    pairs = zip(dataset.recordings, overheard(dataset), strict=True)
    return any(recording.mode == HEALTHY and faulty for recording, faulty in pairs)


def _with_one_bearing(dataset: Dataset) -> list[str]:
    pairs = zip(dataset.classes, specimens_by_class(dataset), strict=True)
    return [str(label) for label, ids in pairs if label.mode != HEALTHY and len(ids) < 2]


@dataclass
class _Lottery:
    """Draws the bearings to test on, until every class is on both sides."""

    dataset: Dataset
    window: int

    def __post_init__(self) -> None:
        self.strata = strata(self.dataset)
        self.overheard = overheard(self.dataset)

    @cached_property
    def lone(self) -> np.ndarray:
        """Marks the recordings of the only healthy bearing, unless it is also a faulty one."""
        recordings = self.dataset.recordings
        is_healthy = np.array([recording.mode == HEALTHY for recording in recordings])
        healthy = {r.bearing_id for r in recordings if r.mode == HEALTHY}
        faulty = {r.bearing_id for r in recordings if r.mode != HEALTHY}
        return is_healthy & (len(healthy) == 1 and not healthy & faulty)

    def draw(self, rng: np.random.Generator) -> list[tuple[Spans, Spans, int]]:
        """The training side, test side and seed of each direction of one draw."""
        targets, classes = self.dataset.targets, len(self.dataset.classes)
        for _ in range(MOST_ATTEMPTS):
            directions = [self._sides(tested, rng) for tested in self._directions(rng)]
            if all(len(set(targets[side[:, 0]])) == classes for d in directions for side in d):
                return [(train, test, new_seed(rng)) for train, test in directions]
        raise ImpossibleError(
            "The bearing protocol found no division of the bearings with every class on both "
            f"sides. {_CONSEQUENCE}"
        )

    def _directions(self, rng: np.random.Generator) -> Iterator[set[Specimen]]:
        """The bearings to test on. Where a class has just two, they then change places."""
        tested: set[Specimen] = set()
        for stratum in self.strata:
            number = round(TEST_SHARE * len(stratum)) or int(rng.random() < TEST_SHARE)
            tested.update(stratum[index] for index in rng.permutation(len(stratum))[:number])
        yield tested
        if pairs := {each for stratum in self.strata if len(stratum) == 2 for each in stratum}:
            yield tested ^ pairs

    def _sides(self, tested: set[Specimen], rng: np.random.Generator) -> tuple[Spans, Spans]:
        """A recording is left out if it can hear a faulty bearing of the other side."""
        recordings = self.dataset.recordings
        in_test = np.array([recording.bearing_id in tested for recording in recordings])
        hears_test = np.array([bool(faulty & tested) for faulty in self.overheard])
        hears_train = np.array([bool(faulty - tested) for faulty in self.overheard])
        early, late = divide_in_time(self.dataset, self.lone, self.window, rng)
        train = np.vstack([whole(recordings, np.flatnonzero(~in_test & ~self.lone)), early])
        test = np.vstack([whole(recordings, np.flatnonzero(in_test & ~self.lone)), late])
        return train[~hears_test[train[:, 0]]], test[~hears_train[test[:, 0]]]
