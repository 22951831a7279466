"""LabVIEW measurement files: delimited text in segments, each of which may have a header."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from jaxbearing.data import limits
from jaxbearing.data.channels import Channel
from jaxbearing.data.columns import SPECTRUM
from jaxbearing.data.formats import text
from jaxbearing.data.formats.decoding import read_text
from jaxbearing.errors import InputError

_END_OF_HEADER = "***End_of_Header***"
_SPECIAL_BLOCK = re.compile(r"\*\*\*Start_Special\*\*\*.*?\*\*\*End_Special\*\*\*", re.DOTALL)
_DAY = 86_400
_CLOCK_JITTER = 0.05  # in seconds, and as a share of a segment


class _Segment(NamedTuple):
    """A header's lines, the line of column names, and the rows of values."""

    header: str
    heading: str
    values: str

    def field(self, name: str) -> tuple[str, ...]:
        """The entries, one for each channel, on the header's line `name`."""
        line = re.search(rf"^{name}([\t,])(.*)", self.header, re.MULTILINE)
        return tuple(filter(None, map(str.strip, line[2].split(line[1])))) if line else ()

    def number(self, name: str) -> float:
        """The first channel's entry, with a time of day in seconds. 0 if there is none."""
        parts = (*self.field(name), "0")[0].replace(",", ".").split(":")
        return sum(float(part) * 60**place for place, part in enumerate(reversed(parts)))


def read(path: Path) -> list[Channel]:
    """Read an lvm file. Segments of the same channels and time step are joined."""
    limits.check_size(path.stat().st_size, limits.MAX_TEXT_BYTES)
    content = read_text(path)
    series = defaultdict(list)
    for segment in _segments(_SPECIAL_BLOCK.sub("", content)):
        series[segment.heading, *map(segment.field, ("Delta_X", "Y_Unit_Label"))].append(segment)
    if not series:
        return text.parse(content)
    del content
    limits.check_channels(len(series))
    return [channel for segments in series.values() for channel in _joined(segments)]


def _segments(content: str) -> Iterator[_Segment]:
    """The file has a header of its own. A segment's is the run of tagged lines above its end."""
    for above, below in pairwise(content.split(_END_OF_HEADER)):
        if heading := re.match(r".*\n\s*(X_Value.*)", below):
            values = below[heading.end() : _start_of_tags(below, heading.end())]
            yield _Segment(above[_start_of_tags(above, 0) :], heading[1], values)


def _start_of_tags(part: str, earliest: int) -> int:
    """Where the last lines that begin with a letter start. Rows of values never do."""
    stop = len(part) - part.endswith("\n")
    while (begin := part.rfind("\n", earliest, stop)) >= 0:
        if not part[begin + 1 : begin + 2].isalpha():
            break
        stop = begin
    return stop


def _joined(segments: Sequence[_Segment]) -> list[Channel]:
    first = segments[0]
    if any(dimension.startswith("Freq") for dimension in first.field("X_Dimension")):
        raise InputError(SPECTRUM)
    if len(set(first.field("Delta_X"))) > 1:
        raise InputError("its channels differ in Delta_X. Save each rate in a file of its own.")
    values = (segment.values for segment in segments)
    channels = text.parse("".join([first.header, "\n", first.heading, *values]))
    units: Sequence[str | None] = first.field("Y_Unit_Label")
    if len(units) != len(channels):
        units = [channel.unit for channel in channels]
    pause = _pause(segments)
    return [
        replace(channel, name=_unescaped(channel.name), unit=unit, defect=channel.defect or pause)
        for channel, unit in zip(channels, units, strict=True)
    ]


def _pause(segments: Sequence[_Segment]) -> str | None:
    """Each header says when its segment began, by the clock or on the x axis."""
    for count, (earlier, later) in enumerate(pairwise(segments), 1):
        length = earlier.number("Samples") * earlier.number("Delta_X")
        clock, axis = (later.number(name) - earlier.number(name) for name in ("Time", "X0"))
        pause = max(clock + _DAY * (clock < -_DAY / 2), axis) - length
        if length and pause > _CLOCK_JITTER * (1 + length):
            return (
                f"the time steps are uneven: the recording pauses for {pause:.3g} s after segment "
                f"{count:,}. Export one continuous stretch."
            )
    return None


def _unescaped(name: str) -> str:
    """A separator in a name is written as a backslash and its code."""
    return name.replace("\\2C", ",").replace("\\09", " ")
