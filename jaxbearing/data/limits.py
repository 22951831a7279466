"""How much input is accepted. Each limit lies well above real use and is checked before parsing."""

import math
import zipfile
from collections.abc import Iterable

from jaxbearing.errors import InputError

MAX_BYTES = 8 * 10**9
MAX_TEXT_BYTES = 1500 * 10**6
MAX_MANIFEST_BYTES = 50 * 10**6
MAX_MANIFEST_ROWS = 10**6
MAX_MANIFEST_COLUMNS = 16_384
MAX_CELLS = 30 * 10**6
MAX_CHANNELS = 1024
SHORTEST_SIGNAL = 16
LARGE_BYTES = 100 * 10**6  # Below this, loading a file is about as quick as surveying it first.


def check_size(size: int, limit: int = MAX_BYTES) -> None:
    """Refuse data that takes more than `limit` bytes."""
    if size > limit:
        raise InputError(
            f"it holds {size / 1e6:,.0f} MB, and the limit is {limit / 1e6:,.0f} MB. "
            "Divide it into smaller files."
        )


def check_unpacked_size(archive: zipfile.ZipFile, limit: int = MAX_BYTES) -> int:
    """Refuse a zip archive that unpacks to more than `limit` bytes. Gives its unpacked size."""
    size = sum(member.file_size for member in archive.infolist())
    check_size(size, limit)
    return size


def check_shapes(shapes: Iterable[tuple[int, ...]]) -> None:
    """Refuse arrays that hold too many channels between them. The longer axis is time."""
    axes = (sorted(length for length in shape if length != 1) for shape in shapes)
    long = (each for each in axes if 0 < len(each) <= 2 and each[-1] >= SHORTEST_SIGNAL)
    check_channels(sum(math.prod(each[:-1]) for each in long))


def check_channels(count: int) -> None:
    """Refuse more channels than any acquisition system has."""
    if count > MAX_CHANNELS:
        raise InputError(
            f"it has {count:,} channels, and the limit is {MAX_CHANNELS:,}. "
            "Save each channel as one continuous column, and only those you need."
        )
