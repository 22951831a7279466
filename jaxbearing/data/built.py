"""Public data sets, from a folder that the bearing-datasets package has built."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from jaxbearing.data import formats, rates
from jaxbearing.data.blame import blaming
from jaxbearing.data.channels import Channel, choose
from jaxbearing.data.conditions import Condition, as_condition
from jaxbearing.data.dataset import Dataset
from jaxbearing.data.gathering import gather
from jaxbearing.data.reading import check_rpm
from jaxbearing.data.recording import Recording
from jaxbearing.physics.geometry import FaultOrders
from jaxbearing.progress import task


def is_built(folder: Path) -> bool:
    """Whether bearing-datasets made this folder."""
    return (folder / "manifest.json").is_file() and (folder / "metadata.parquet").is_file()


def load_built(
    folder: Path,
    conditions: Sequence[Condition],
    *,
    fs: float | None,
    channel: str | int | None,
    rpm: float | None,
    orders: FaultOrders | None,
) -> Dataset:
    """One channel of every recording whose fault is known."""
    with blaming(folder):
        formats.require("bearing_datasets")
        import bearing_datasets

        check_rpm(rpm)
        built = bearing_datasets.Dataset(folder)
        rows = _one_channel(built.metadata().to_dict("records"), channel)
        labelled = [row for row in rows if row["fault_type"] != "unknown"]
        recordings = []
        with task("Reading", len(labelled)) as advance:
            for row in labelled:
                rates.settle(rates.Rate(row["fs"]), fs)
                recordings.append(_recording(row, built.signal(row["signal_id"]), rpm, orders))
                advance(1)
    unlabelled = len(rows) - len(labelled)
    notes = [f"Left out for want of a label: {unlabelled:,} recordings."] if unlabelled else []
    return gather(built.name, recordings, conditions, notes)


def _one_channel(rows: list[dict], wanted: str | int | None) -> list[dict]:
    """Without a choice, the accelerometer of each recording, if none has more than one."""
    if wanted is None:
        rows = [row for row in rows if row.get("quantity") == "acceleration"] or rows
        if len({row["recording_id"] for row in rows}) == len(rows):
            return rows
    names = dict.fromkeys(row["channel"] for row in rows)
    chosen = choose([Channel(name, np.empty(0)) for name in names], wanted)
    return [row for row in rows if row["channel"] == chosen.name]


def _recording(
    row: Mapping[str, Any], samples: np.ndarray, rpm: float | None, orders: FaultOrders | None
) -> Recording:
    known = {column: value for column, value in row.items() if value not in ("none", "unknown")}
    if orders is None and all(known.get(line) for line in ("bpfi", "bpfo", "bsf", "ftf")):
        orders = FaultOrders(row["bpfi"], row["bpfo"], 2 * row["bsf"], row["ftf"])
    condition = known.get("operating_condition")
    return Recording(
        samples.copy(),  # A view would keep every other channel in memory.
        float(row["fs"]),
        source=row["recording_id"],
        channel=row["channel"],
        unit=known.get("unit"),
        rpm=rpm or known.get("speed_rpm") or None,
        orders=orders,
        mode=row["fault_type"].replace("rolling_element", "ball"),
        severity=known.get("fault_size_mm", known.get("fault_severity_level")),
        condition=None if condition is None else as_condition(condition),
        bearing_id=known.get("bearing_id"),
        point=known.get("sensor_location"),
    )
