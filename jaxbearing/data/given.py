"""A signal in any of the forms that a caller may have it in."""

import os
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from jaxtyping import ArrayLike

from jaxbearing.data.channels import Channel
from jaxbearing.data.rates import Rate
from jaxbearing.data.reading import Contents, read
from jaxbearing.data.recording import Recording
from jaxbearing.errors import InputError
from jaxbearing.files import as_path
from jaxbearing.physics.geometry import FaultOrders

Signal = str | os.PathLike[str] | Recording | ArrayLike


def as_recording(
    signal: Signal,
    *,
    fs: float | None = None,
    channel: str | int | None = None,
    rpm: float | None = None,
    orders: FaultOrders | None = None,
) -> Recording:
    """Read a file. Check a recording or an array of samples just as a file's would be.

    >>> as_recording([0.0, 1.0, 0.0], fs=100).fs
    100.0
    """
    if isinstance(signal, str | os.PathLike):
        return read(signal, fs=fs, channel=channel, rpm=rpm, orders=orders)
    if isinstance(signal, Recording):
        known, rate = signal, Rate(signal.fs)
    else:
        known, rate = Recording(np.asarray(signal), np.nan), None
    samples = np.asarray(known.samples)
    if samples.ndim != 1 or samples.dtype.kind not in "iuf" or not samples.size:
        raise InputError(
            f"{known.source}: it is {samples.dtype} with shape {samples.shape}. "
            "Give the real samples of one channel, along one axis."
        )
    only = Channel(known.channel or "", samples, rate, rpm=known.rpm, orders=known.orders)
    checked = Contents(known.source, (only,)).recording(
        fs=fs or (rate and rate.hz), channel=channel, rpm=rpm, orders=orders
    )
    return replace(
        known, samples=checked.samples, fs=checked.fs, rpm=checked.rpm, orders=checked.orders
    )


def unfolded(sources: Iterable[Signal]) -> list[Signal]:
    """The sources, with each folder replaced by the recordings in it, at any depth."""
    found: list[Signal] = []
    for source in sources:
        path = as_path(source) if isinstance(source, str | os.PathLike) else None
        if path is None or not os.path.isdir(path):  # noqa: PTH112 (this one never raises)
            found.append(source)
            continue
        from jaxbearing.data.folders import recordings_under  # It brings in the manifests.

        if not (files := recordings_under(path)):
            raise InputError(f"{source}: the folder holds no recordings. Check the path.")
        found += files
    return found
