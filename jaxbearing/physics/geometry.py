"""How often each part of a bearing is struck, in multiples of shaft speed."""

from typing import NamedTuple


class FaultOrders(NamedTuple):
    """Impacts per shaft revolution. `ball` is twice the ball spin frequency."""

    inner: float
    outer: float
    ball: float
    cage: float
