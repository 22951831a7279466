"""From the bytes of a text file to its text."""

import re
from pathlib import Path

import charset_normalizer

from jaxbearing.errors import InputError

# Among all code pages, a few accented letters in a table of numbers are mostly guessed wrong.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]


def read_text(path: Path, size: int = -1) -> str:
    """A file's text, with "\\n" or "\\r\\n" at the end of each line.

    Args:
        size: How many bytes to read, if not all.
    """
    with path.open("rb") as file:
        content = file.read(size)
    # Columns of numbers look like noise to the detector, so it is not asked how tidy they are.
    decoded = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=1000).best()
    text = "\0" if decoded is None else str(decoded).rstrip("\0\x1a")
    if "\0" in text:
        raise InputError(
            "it is neither text nor in a known binary format. "
            "Export it as CSV, WAV, MATLAB, npy, xlsx, TDMS or UFF."
        )
    # Rewriting every line's end would take longer than parsing the numbers.
    return re.sub(r"\r\n?", "\n", text) if re.search(r"\r[^\r\n]", text[: 2**16]) else text
