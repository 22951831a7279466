"""The options of every command that reads recordings."""

from dataclasses import dataclass
from typing import Any

from cyclopts import Parameter


@Parameter(name="*", group="Reading")
@dataclass(frozen=True, kw_only=True)
class ReadingOptions:
    """How to read recordings.

    Args:
        fs: Sample rate in Hz, for files that do not state it.
        channel: Which signal of a file to use: its name, or its position counted from 0.
        rpm: Shaft speed in revolutions per minute.
        bearing: The bearing's type, such as 6205.
        orders: The fault orders of any other bearing, as outer=3.58,inner=5.42,ball=4.71,
            where ball is twice the ball spin frequency.
    """

    fs: float | None = None
    channel: str | None = None
    rpm: float | None = None
    bearing: str | None = None
    orders: str | None = None

    def keywords(self) -> dict[str, Any]:
        """The arguments `fs`, `channel`, `rpm` and `orders` of `read` and `load_dataset`."""
        from jaxbearing.physics.geometry import fault_orders

        orders = fault_orders(self.bearing, self.orders)
        return {"fs": self.fs, "channel": self.channel, "rpm": self.rpm, "orders": orders}
