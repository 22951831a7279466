"""What `inspect` says about a file's channels, as a table, as sentences and as JSON."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from jaxbearing.data.quality import Flag, Statistics
from jaxbearing.physics.geometry import FaultOrders
from jaxbearing.report.table import Cell, Table


class ChannelSummary(NamedTuple):
    """One channel. `samples` is their number, and `position` is what `--channel` takes."""

    position: int
    name: str
    samples: int
    fs: float | None
    unit: str | None
    rpm: float | None
    orders: FaultOrders | None
    statistics: Statistics
    flags: tuple[Flag, ...]

    def to_json(self) -> dict[str, Any]:
        """Plain values, with the statistics at the top level."""
        fields = self._asdict() | self.statistics._asdict()
        del fields["statistics"]
        orders = self.orders._asdict() if self.orders else None
        return fields | {"orders": orders, "flags": [flag._asdict() for flag in self.flags]}


def channel_table(title: str, channels: Sequence[ChannelSummary]) -> Table:
    """A row for each channel."""
    header = ["", "channel", "samples", "fs (Hz)", "seconds", "mean", "std", "peak", "kurtosis"]
    speeds = sorted({f"{channel.rpm:g}" for channel in channels if channel.rpm})
    remarks = [f"Shaft speed: {', '.join(speeds)} rpm."] if speeds else []
    if any(channel.fs is None for channel in channels):
        remarks.append("The sample rate is unknown. Give it with --fs.")
    return Table(title, header, [_row(channel) for channel in channels], " ".join(remarks))


def warnings(channels: Sequence[ChannelSummary]) -> list[str]:
    """A sentence for each flag, said once if it holds for every channel."""
    shared = [flag for flag in channels[0].flags if all(flag in c.flags for c in channels)]
    own = [(c.name, flag) for c in channels for flag in c.flags if flag not in shared]
    sentences = [flag.message[0].upper() + flag.message[1:] for flag in shared]
    return sentences + [f"Channel {name!r}: {flag.message}" for name, flag in own]


def _row(channel: ChannelSummary) -> list[Cell]:
    mean, std, low, high, kurtosis = channel.statistics
    peak = None if low is None or high is None else max(abs(low), abs(high))
    seconds = channel.samples / channel.fs if channel.fs else None
    named = not channel.unit or channel.name.rstrip(")]").endswith(channel.unit)
    name = channel.name if named else f"{channel.name} ({channel.unit})"
    figures = (
        None if x is None else float(f"{x:.3g}") for x in (seconds, mean, std, peak, kurtosis)
    )
    return [channel.position, name, channel.samples, channel.fs, *figures]
