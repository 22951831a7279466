"""Look into a file before trusting it."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jaxbearing.data import quality, rates
from jaxbearing.data.blame import blaming
from jaxbearing.data.channels import choose
from jaxbearing.data.reading import check_rpm, read_contents
from jaxbearing.physics.geometry import FaultOrders
from jaxbearing.report.inspection import ChannelSummary


@dataclass(frozen=True)
class Inspection:
    """What a file holds: its signal channels, without any time or counter column."""

    file: str
    channels: tuple[ChannelSummary, ...]

    def to_json(self) -> dict[str, Any]:
        """The document that `jaxbearing inspect --json` prints."""
        return {"file": self.file, "channels": [channel.to_json() for channel in self.channels]}


def inspect(
    path: str | os.PathLike[str],
    *,
    fs: float | None = None,
    channel: str | int | None = None,
    rpm: float | None = None,
    orders: FaultOrders | None = None,
    out: str | os.PathLike[str] | None = None,
) -> Inspection:
    """List a file's channels with their statistics, and flag what is wrong with them.

    Unlike `read`, this needs neither a sample rate nor a choice of channel.

    Args:
        fs, channel, rpm, orders: As for `read`.
        out: A folder for a page with each channel's waveform, spectrum and energy matrix.
    """
    contents = read_contents(path)
    with blaming(contents.source):
        check_rpm(rpm)
        shown = contents.channels if channel is None else [choose(contents.channels, channel)]
        settled = [rates.settle(each.rate, fs) for each in shown]
    flags = quality.flags(contents.channels, dict(zip(shown, settled, strict=True)))
    summaries = tuple(
        ChannelSummary(
            position=contents.channels.index(each),
            name=each.name,
            samples=len(each.samples),
            fs=rate,
            unit=each.unit,
            rpm=rpm or each.rpm,
            orders=orders or each.orders,
            statistics=quality.statistics(each.samples),
            flags=tuple(flags[each]),
        )
        for each, rate in zip(shown, settled, strict=True)
    )
    if out is not None:
        from jaxbearing.report.folder import write_folder
        from jaxbearing.report.inspection_page import inspection_files

        samples = [each.samples for each in shown]
        write_folder(Path(out), inspection_files(contents.source, summaries, samples))
    return Inspection(contents.source, summaries)
