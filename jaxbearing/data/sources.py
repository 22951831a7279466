"""Everything that can stand for a data set, and the one function that loads it."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from jaxbearing.data import rates
from jaxbearing.data.blame import blaming
from jaxbearing.data.conditions import Condition, as_condition
from jaxbearing.data.dataset import Dataset
from jaxbearing.data.gathering import gather
from jaxbearing.data.reading import check_rpm
from jaxbearing.data.recording import Recording
from jaxbearing.errors import InputError
from jaxbearing.files import as_path
from jaxbearing.lazy import look_up
from jaxbearing.physics.geometry import FaultOrders

DATASETS = {
    "simulated": "jaxbearing.data.simulated:simulated",
    "cwru": "jaxbearing.data.cwru.sets:cwru",
    "cwru-paper": "jaxbearing.data.cwru.sets:cwru_paper",
    "cwru-both-ends": "jaxbearing.data.cwru.sets:cwru_both_ends",
}

Source = str | os.PathLike[str] | Dataset | Sequence[Recording]


def load_dataset(
    source: Source = "simulated",
    *,
    conditions: Condition | Sequence[Condition] = (),
    fs: float | None = None,
    channel: str | int | None = None,
    rpm: float | None = None,
    orders: FaultOrders | None = None,
) -> Dataset:
    """Load labelled recordings, at one sample rate.

    Args:
        source: `simulated`, `cwru`, `cwru-paper`, `cwru-both-ends`, a manifest, a folder with a
            subfolder for each mode, one built by bearing-datasets, or recordings in memory.
        conditions: The operating points to pool. None listed means all.
        fs, channel, rpm, orders: As for `read`. A manifest's own cells come first.
    """
    if isinstance(conditions, str | int | float | np.number):
        conditions = [conditions]
    conditions = [as_condition(condition) for condition in conditions]
    if isinstance(source, str) and source in DATASETS:
        dataset = look_up(DATASETS, source, "data set")(conditions)
    elif isinstance(source, str | os.PathLike):
        return _from_path(source, conditions, fs=fs, channel=channel, rpm=rpm, orders=orders)
    elif isinstance(source, Dataset):
        dataset = source
        if conditions:
            dataset = gather(source.name, source.recordings, conditions, source.notes)
    else:
        dataset = gather("recordings", list(source), conditions)
    with blaming(dataset.name):
        if channel is not None:
            raise InputError("its channels are already chosen. Leave --channel out.")
        rates.settle(rates.Rate(dataset.fs), fs)
        check_rpm(rpm)
    if rpm is None and orders is None:
        return dataset
    told = (replace(r, rpm=rpm or r.rpm, orders=orders or r.orders) for r in dataset.recordings)
    return replace(dataset, recordings=tuple(told))


def _from_path(
    source: str | os.PathLike[str], conditions: Sequence[Condition], **options: Any
) -> Dataset:
    from jaxbearing.data import built, folders, manifest, rows

    name, path = os.fspath(source), as_path(source)
    if not name or not path.exists():
        raise InputError(
            f"There is no data set named {name!r}, and no such file or folder. "
            f"Give a manifest, a folder, or one of: {', '.join(DATASETS)}."
        )
    if built.is_built(path):
        return built.load_built(path, conditions, **options)
    listed = folders.rows_in(path) if path.is_dir() else manifest.read_manifest(path, labelled=True)
    return gather(name, rows.read_rows(listed, **options), conditions)
