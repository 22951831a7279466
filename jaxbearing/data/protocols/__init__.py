"""Protocols: the rules that divide a data set into training and test.

A protocol is a function `(dataset, window, count, seed) -> Plan`, which raises
`ImpossibleError` where the data does not allow it.
"""

from jaxbearing.data.dataset import Dataset
from jaxbearing.data.protocols.bearing import published_window
from jaxbearing.data.protocols.plan import Plan
from jaxbearing.errors import InputError
from jaxbearing.lazy import look_up

PROTOCOLS = {
    "random": "jaxbearing.data.protocols.random:random",
    "blocked": "jaxbearing.data.protocols.blocked:blocked",
    "condition": "jaxbearing.data.protocols.condition:condition",
    "bearing": "jaxbearing.data.protocols.bearing:bearing",
    "fixed": "jaxbearing.data.protocols.fixed:fixed",
}


def default_protocols(dataset: Dataset) -> tuple[str, ...]:
    """The data's own division if it has one. Otherwise the honest ones, the strictest last."""
    has_own = any(recording.split for recording in dataset.recordings)
    return ("fixed",) if has_own else ("blocked", "condition", "bearing")


def prescribed_window(protocol: str, dataset: Dataset) -> int | None:
    """The window's length where the protocol has a say in it, which then holds for all methods."""
    return published_window(dataset) if protocol == "bearing" else None


def divide(protocol: str, dataset: Dataset, window: int, count: int, seed: int) -> Plan:
    """Draw `count` repeats of a protocol, for windows of `window` samples."""
    for recording in dataset.recordings:
        if len(recording.samples) < window:
            raise InputError(
                f"{recording.source}: its {len(recording.samples)} samples are fewer than one "
                f"window of {window}. Leave it out, or choose a shorter --window."
            )
    return look_up(PROTOCOLS, protocol, "protocol")(dataset, window, count, seed)
