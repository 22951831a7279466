"""National Instruments' TDMS files."""

import logging
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from nptdms import TdmsFile
from nptdms.log import log_manager

from jaxbearing.data import limits, rates
from jaxbearing.data.channels import Channel
from jaxbearing.data.columns import SPECTRUM, as_column, signals
from jaxbearing.data.settings import Settings, stated_settings
from jaxbearing.errors import InputError


def read(path: Path) -> list[Channel]:
    """Read the numeric channels of every group, scaled as the file prescribes."""
    log_manager.set_level(logging.ERROR)
    if path.stat().st_size > limits.LARGE_BYTES:
        listed = TdmsFile.read_metadata(path).groups()
        limits.check_shapes((len(stored),) for group in listed for stored in group.channels())
    file = TdmsFile.read(path)
    if file.file_status.incomplete_final_segment:
        raise InputError("it is cut off in its last segment. Copy or export it again.")
    groups = [group for group in file.groups() if any(map(len, group.channels()))]
    tables: dict[tuple[str, int, Settings], list[Channel]] = defaultdict(list)
    for group in groups:
        for stored in group.channels():
            if len(stored) and stored.dtype.kind in "iufM":
                name = f"{group.name}/{stored.name}" if len(groups) > 1 else stored.name
                settings = _settings(file.properties | group.properties | stored.properties)
                tables[group.name, len(stored), settings].append(_column(name, stored))
    return [c for (*_, settings), columns in tables.items() for c in signals(columns, settings)]


def _column(name: str, stored: Any) -> Channel:
    column, properties = as_column(name, stored[:]), stored.properties
    axis = " ".join(str(properties.get(key)) for key in ("wf_xname", "wf_xunit_string"))
    is_spectrum = re.search(r"(?i)freq|\bk?hz\b", axis)
    unit = column.unit or properties.get("unit_string") or properties.get("NI_UnitDescription")
    return replace(column, unit=unit or None, defect=SPECTRUM if is_spectrum else None)


def _settings(properties: dict[str, Any]) -> Settings:
    """LabVIEW writes a time step of 1 where it was given none."""
    step = float(properties.get("wf_increment", 1))
    unit = rates.SECONDS.get(str(properties.get("wf_xunit_string")).casefold(), 1.0)
    waveform = Settings(rates.from_interval(step * unit) if step != 1 else None)
    return waveform.over(stated_settings(f"{key}: {value}" for key, value in properties.items()))
