"""From a file in any format to a recording."""

import hashlib
import math
import os
import stat
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from jaxbearing.data import formats, limits, rates
from jaxbearing.data.blame import blaming
from jaxbearing.data.channels import Channel, choose, missing_values
from jaxbearing.data.columns import SPECTRUM
from jaxbearing.data.cwru import catalogue
from jaxbearing.data.recording import Recording
from jaxbearing.errors import InputError
from jaxbearing.files import as_path
from jaxbearing.physics.geometry import FaultOrders


@dataclass(frozen=True, eq=False)
class Contents:
    """The signal channels of one file. Only what may be a CWRU file comes with its `checksum`."""

    source: str
    channels: tuple[Channel, ...]
    checksum: str | None = None

    def recording(
        self,
        *,
        fs: float | None = None,
        channel: str | int | None = None,
        rpm: float | None = None,
        orders: FaultOrders | None = None,
        start: int | None = None,
        stop: int | None = None,
    ) -> Recording:
        """One channel, or its samples from `start` to before `stop`, checked and ready for use."""
        with blaming(self.source):
            chosen = choose(self.channels, channel)
            samples = _stretch(chosen.samples, start, stop)
            if defect := chosen.defect or missing_values(samples):
                raise InputError(defect)
            fs = rates.settle(chosen.rate, fs)
            if fs is None:
                raise InputError("it does not state its sample rate. Give it with --fs.")
            check_rpm(chosen.rpm if rpm is None else rpm)
        return Recording(
            np.ascontiguousarray(samples, samples.dtype.newbyteorder("=")),
            fs,
            source=self.source,
            channel=chosen.name,
            unit=chosen.unit,
            checksum=self.checksum,
            rpm=rpm or chosen.rpm,
            orders=orders or chosen.orders,
            condition=None if rpm else chosen.condition,
        )


def read(
    path: str | os.PathLike[str],
    *,
    fs: float | None = None,
    channel: str | int | None = None,
    rpm: float | None = None,
    orders: FaultOrders | None = None,
) -> Recording:
    """Read one channel of a file: MATLAB, text, LabVIEW, spreadsheet, WAV, NumPy, TDMS or UFF.

    Args:
        fs: Sample rate in Hz. Needed if the file states none, and must agree with one it states.
        channel: A name, or a position among the signal channels counted from 0. Needed if there
            are several.
        rpm: Shaft speed, in place of any that the file states.
        orders: The bearing's fault orders.

    Raises:
        InputError: The file is no continuous, evenly sampled signal of a known rate.
    """
    return read_contents(path).recording(fs=fs, channel=channel, rpm=rpm, orders=orders)


def read_contents(path: str | os.PathLike[str]) -> Contents:
    """Read every signal channel of a file, whatever state it is in."""
    file = as_path(path)
    with blaming(os.fspath(path)):
        check_file(file, limits.MAX_BYTES)
        channels = [channel for channel in formats.parse(file) if len(channel.samples)]
        if not channels:
            raise InputError(
                "it holds no signal, at most times or counters. "
                "Export the samples, and check that the file is not cut off."
            )
        if all(channel.defect == SPECTRUM for channel in channels):
            raise InputError(SPECTRUM)
        limits.check_channels(len(channels))
    named = [c if c.name else replace(c, name=str(index)) for index, c in enumerate(channels)]
    checksum = checksum_of(file) if catalogue.drive_ends(named) else None
    return Contents(os.fspath(path), tuple(catalogue.annotate(named, checksum)), checksum)


def checksum_of(path: Path) -> str:
    """A file's SHA-256, which takes longer than reading most formats."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_file(path: Path, limit: int) -> None:
    """Refuse anything but a readable file of between 1 and `limit` bytes."""
    try:
        status = path.stat()
        if is_file := stat.S_ISREG(status.st_mode):
            path.open("rb", buffering=0).close()
    except FileNotFoundError:
        raise InputError("there is no such file. Check the path.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"it cannot be opened ({error}). Check the path and its rights.") from None
    if not is_file:
        raise InputError("it is not a file. Name a file.")
    if not status.st_size:
        raise InputError("it is empty. Copy or export it again.")
    limits.check_size(status.st_size, limit)


def check_rpm(rpm: float | None) -> None:
    """Refuse a shaft speed that no shaft has."""
    if rpm is not None and not 0 < rpm < math.inf:
        raise InputError(f"the shaft speed must be a positive number of rpm, not {rpm:g}.")


def _stretch(samples: np.ndarray, start: int | None, stop: int | None) -> np.ndarray:
    start, stop = start or 0, len(samples) if stop is None else stop
    if not 0 <= start < stop <= len(samples):
        raise InputError(
            f"it has {len(samples):,} samples, so none run from {start:,} to {stop:,}. "
            "Correct start and stop, which count samples from 0."
        )
    return samples[start:stop]
