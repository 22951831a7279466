"""What a format's reader finds in a file, before one channel is chosen as the recording."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from jaxbearing.data.blame import listing
from jaxbearing.data.rates import Rate
from jaxbearing.errors import InputError
from jaxbearing.physics.geometry import FaultOrders

_BLOCK = 1 << 18


@dataclass(frozen=True, eq=False)
class Channel:
    """One signal in a file.

    Attributes:
        samples: As stored, with NaN for missing values.
        defect: Why the samples are no continuous recording, and the remedy.
        default: Whether it is the one to read when none is asked for.
    """

    name: str
    samples: np.ndarray = field(repr=False)
    rate: Rate | None = None
    unit: str | None = None
    rpm: float | None = None
    orders: FaultOrders | None = None
    condition: float | None = None
    defect: str | None = None
    default: bool = False


def choose(channels: Sequence[Channel], wanted: str | int | None) -> Channel:
    """Find a channel by its name, its position, or a word that only its name holds."""
    if wanted is None:
        found = [channel for channel in channels if channel.default] or list(channels)
    else:
        found = _matches(channels, wanted)
    if len(found) == 1:
        return found[0]
    if wanted is None:
        cause = f"it has {len(channels)} channels"
    else:
        cause = f"{'more than one' if found else 'no'} channel matches {wanted!r}"
    names = listing([f"{index} ({channel.name!r})" for index, channel in enumerate(channels)])
    raise InputError(f"{cause}. Give --channel with the position or the name of one of: {names}.")


def _matches(channels: Sequence[Channel], wanted: str | int) -> list[Channel]:
    text = str(wanted).strip()
    named = [c for c in channels if isinstance(wanted, str) and c.name == text]
    if named or text.isdecimal():
        return named or list(channels[int(text) : int(text) + 1])
    word = re.compile(rf"(?<![^\W_]){re.escape(text)}(?![^\W_])", re.IGNORECASE)
    whole = [c for c in channels if word.fullmatch(c.name)]
    return whole or [c for c in channels if word.search(c.name)]


def blocks(samples: np.ndarray) -> Iterator[np.ndarray]:
    """Walk through a long array in pieces, so that temporaries stay small."""
    return (samples[start : start + _BLOCK] for start in range(0, len(samples), _BLOCK))


def missing_values(samples: np.ndarray) -> str | None:
    """Describe the values that are not finite numbers, if there are any."""
    if samples.dtype.kind != "f" or all(np.isfinite(block).all() for block in blocks(samples)):
        return None
    count = sum(np.count_nonzero(~np.isfinite(block)) for block in blocks(samples))
    first = np.argmin(np.isfinite(samples))
    return (
        f"{count:,} of {len(samples):,} values are missing or not finite numbers, the first at "
        f"sample {first:,}. Export it again, or pick a whole stretch with a manifest's start "
        "and stop."
    )
