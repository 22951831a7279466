"""A stated rpm is nominal, and features on the fault orders need the true one."""

from dataclasses import replace

from jaxbearing import progress
from jaxbearing.data.dataset import Dataset
from jaxbearing.data.recording import Recording
from jaxbearing.physics.diagnosis import shaft_rpm
from jaxbearing.threads import in_threads

TOLERANCE = 0.015  # The features allow for this much themselves, as a bearing's slip.


def at_true_speed(recording: Recording) -> Recording:
    """The recording with the rpm that its shaft's harmonics show, if the stated one is off."""
    if recording.rpm is None or recording.orders is None:
        return recording
    rpm = shaft_rpm(recording.samples, recording.fs, recording.rpm, recording.orders)
    return replace(recording, rpm=rpm) if abs(rpm / recording.rpm - 1) > TOLERANCE else recording


def at_true_speeds(dataset: Dataset) -> Dataset:
    """The same for each recording, with a note if any has changed."""
    with progress.task("Measuring speeds", len(dataset.recordings)) as report:
        recordings = tuple(in_threads(at_true_speed, dataset.recordings, report))
    changed = sum(new is not old for new, old in zip(recordings, dataset.recordings, strict=True))
    if not changed:
        return dataset
    note = (
        f"In {changed} of {len(recordings)} recordings the shaft turns more than {TOLERANCE:.1%} "
        "off the stated rpm, so the speed found in the signal was used."
    )
    return replace(dataset, recordings=recordings, notes=(*dataset.notes, note))
