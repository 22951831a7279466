"""Diagnosis with no labels, of one recording or of many."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from jaxbearing.api.measuring import Analyst, File
from jaxbearing.data.given import Signal, unfolded
from jaxbearing.evaluation.plant import Measurement
from jaxbearing.physics.geometry import FaultOrders


def diagnose(
    source: Signal,
    *,
    fs: float | None = None,
    channel: str | int | None = None,
    rpm: float | None = None,
    bearing: str | None = None,
    orders: str | Mapping[str, float] | FaultOrders | None = None,
    unit: str | None = None,
    out: File | None = None,
) -> Measurement:
    """Name the fault in one recording from its speed and its bearing, or say why not.

    Args:
        source: A file, a `Recording`, or samples along one axis.
        fs: Sample rate in Hz, where the source does not state it.
        channel: Which signal of a file to use: a name, or a position counted from 0.
        rpm: The shaft's nominal speed, which may be a few percent off.
        bearing: A type such as `"6205"`, or a geometry: `"elements=9,diameter=7.94,pitch=39.04"`.
        orders: In place of a bearing: `"outer=3.58,inner=5.42,ball=4.71"`.
        unit: Of the samples, such as `"g"`. With one, RMS levels are given too.
        out: A folder for a page that shows the evidence.

    >>> from jaxbearing.data.simulated import simulated
    >>> recording = simulated([1800]).recordings[-1]
    >>> recording.mode, diagnose(recording.samples, fs=12_000, rpm=1780, bearing="6205").verdict
    ('ball', 'ball')
    """
    return _diagnose(Analyst(fs, channel, rpm, bearing, orders, unit), [source], out)[0]


def diagnose_many(
    sources: File | Iterable[Signal], *, out: File | None = None, **options: Any
) -> list[Measurement]:
    """`diagnose` each source. One that cannot be used is marked `failed`, and the rest are done.

    A folder stands for the recordings in it, at any depth.
    """
    listed = [sources] if isinstance(sources, str | os.PathLike) else sources
    return _diagnose(Analyst(**options), unfolded(listed), out)


def _diagnose(analyst: Analyst, sources: Sequence[Signal], out: File | None) -> list[Measurement]:
    if out is None:
        return analyst.measure_all(sources)
    from jaxbearing.report import diagnosis, folder

    folder.check_folder(out, diagnosis.FILES)
    found = analyst.measure_all(sources)
    origin = dict(zip(found, sources, strict=True))
    folder.write_folder(out, diagnosis.files(found, lambda each: analyst.open(origin[each])))
    return found
