"""LabVIEW measurement files: delimited text, with a header above each segment."""

import re
from dataclasses import replace
from pathlib import Path

from jaxbearing.data import limits
from jaxbearing.data.channels import Channel
from jaxbearing.data.columns import SPECTRUM
from jaxbearing.data.formats import text
from jaxbearing.data.formats.decoding import read_text
from jaxbearing.errors import InputError

_SEGMENT_HEADER = re.compile(r"\n(?:Notes|Channels)[\t,].*(?:\n.*){1,30}?\nX_Value.*")


def read(path: Path) -> list[Channel]:
    """Read an lvm file, with its segments joined."""
    limits.check_size(path.stat().st_size, limits.MAX_TEXT_BYTES)
    header, heading, values = read_text(path).partition("\nX_Value")
    if any(dimension.startswith("Freq") for dimension in _field(header, "X_Dimension")):
        raise InputError(SPECTRUM)
    channels = text.parse(header + heading + _SEGMENT_HEADER.sub("", values))
    units = _field(header, "Y_Unit_Label")
    if len(units) != len(channels):
        return channels
    return [replace(channel, unit=unit) for channel, unit in zip(channels, units, strict=True)]


def _field(header: str, name: str) -> list[str]:
    """The entries, one for each channel, on the header's line `name`."""
    line = re.search(rf"^{name}[\t,](.*)", header, re.MULTILINE)
    return re.findall(r"[^\t,]+", line[1]) if line else []
