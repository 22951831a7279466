"""Which physical bearings a data set has, and which of them each recording can hear."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from jaxbearing.data.dataset import Dataset
from jaxbearing.data.recording import HEALTHY, Recording

Specimen = str | None  # None stands for all healthy bearings that have no id


def specimens_by_class(dataset: Dataset) -> list[set[Specimen]]:
    """The bearings that were recorded under each of the classes."""
    found: list[set[Specimen]] = [set() for _ in dataset.classes]
    for recording, target in zip(dataset.recordings, dataset.targets, strict=True):
        found[target].add(recording.bearing_id)
    return found


def overheard(dataset: Dataset) -> list[set[Specimen]]:
    """For each recording, the faulty bearings at the other points of its file.

    Their vibration reaches its sensor through the machine.
    """
    faulty = defaultdict(set)
    for recording in dataset.recordings:
        if recording.mode != HEALTHY and recording.point:
            faulty[recording.source].add((recording.point, recording.bearing_id))
    return [
        {specimen for point, specimen in faulty[r.source] if r.point not in (point, None)}
        for r in dataset.recordings
    ]


def strata(dataset: Dataset) -> list[list[Specimen]]:
    """Bearings that can stand in for each other: of the same classes and, if any, the same points.

    A bearing that was healthy before it failed counts as faulty.
    """
    recordings: dict[Specimen, list[Recording]] = defaultdict(list)
    for recording in dataset.recordings:
        recordings[recording.bearing_id].append(recording)

    def faults(specimen: Specimen) -> Hashable:
        return frozenset((r.mode, r.severity) for r in recordings[specimen] if r.mode != HEALTHY)

    def points(specimen: Specimen) -> Hashable:
        return frozenset(r.point for r in recordings[specimen])

    found = []
    for alike in _grouped((faults(specimen), specimen) for specimen in recordings):
        at_points = _grouped((points(specimen), specimen) for specimen in alike)
        found += at_points if min(map(len, at_points)) > 1 else [alike]
    return found


def _grouped(pairs: Iterable[tuple[Hashable, Specimen]]) -> list[list[Specimen]]:
    groups = defaultdict(list)
    for key, specimen in pairs:
        groups[key].append(specimen)
    return list(groups.values())
