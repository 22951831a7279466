"""How much input is accepted. Each limit lies well above real use and is checked before parsing."""

import zipfile
from pathlib import Path

from jaxbearing.errors import InputError

MAX_BYTES = 8 * 10**9
MAX_TEXT_BYTES = 2 * 10**9
MAX_MANIFEST_BYTES = 50 * 10**6
MAX_CELLS = 50 * 10**6
MAX_CHANNELS = 1024


def check_size(size: int, limit: int = MAX_BYTES) -> None:
    """Refuse data that takes more than `limit` bytes."""
    if size > limit:
        raise InputError(
            f"it holds {size / 1e6:,.0f} MB, and the limit is {limit / 1e6:,.0f} MB. "
            "Divide it into smaller files."
        )


def check_unpacked_size(archive: Path, limit: int = MAX_BYTES) -> None:
    """Refuse a zip archive that unpacks to more than `limit` bytes."""
    with zipfile.ZipFile(archive) as opened:
        check_size(sum(member.file_size for member in opened.infolist()), limit)


def check_channels(count: int) -> None:
    """Refuse more channels than any acquisition system has."""
    if count > MAX_CHANNELS:
        raise InputError(
            f"it has {count:,} channels, and the limit is {MAX_CHANNELS:,}. "
            "Save each channel as one continuous column, and only those you need."
        )
