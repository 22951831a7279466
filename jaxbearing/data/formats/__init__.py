"""The table of file formats. Each has one module, whose reader turns a path into channels."""

import importlib.util
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from jaxbearing.data.channels import Channel
from jaxbearing.errors import InputError


class Format(NamedTuple):
    """A file format.

    Attributes:
        reader: Its `"module:function"` in this package.
        signature: How its files begin. Content decides the format, and the suffix only failing it.
        extra: The optional library that it needs.
    """

    name: str
    reader: str
    signature: bytes
    suffixes: tuple[str, ...]
    extra: str | None = None


MATLAB = Format("MATLAB", "matlab:read", rb"MATLAB \d\.\d MAT-file", (".mat",))
WORKBOOK = Format(
    "spreadsheet",
    "workbook:read",
    rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    (".xlsx", ".xlsm", ".xlsb", ".ods"),
)
TEXT = Format("text", "text:read", b"", (".csv", ".tsv", ".txt", ".dat", ".asc", ".xls"))
FORMATS = (
    MATLAB,
    Format("npy", "npy:read_npy", rb"\x93NUMPY", (".npy",)),
    Format("npz", "npy:read_npz", rb"PK\x03\x04.{26}[^\0]+\.npy", (".npz",)),
    Format("sound", "wav:read", rb"(RIF[FX]|RF64)....WAVE|fLaC", (".wav", ".flac")),
    Format("TDMS", "tdms:read", rb"TDSm", (".tdms",), "nptdms"),
    Format(
        "UFF",
        "uff:read",
        rb"\s* {4}-1 *\r?\n +\d+b?\s.*[A-Za-z]{4}",
        (".uff", ".unv"),
        "pyuff",
    ),
    Format("LabVIEW", "labview:read", rb"(\xef\xbb\xbf)?LabVIEW Measurement", (".lvm",)),
    WORKBOOK,
)


def format_of(path: Path) -> Format:
    """Tell a file's format. Whatever is no other format is taken for text."""
    with path.open("rb") as file:
        head = file.read(512)
    by_content = (kind for kind in FORMATS if re.match(kind.signature, head, re.DOTALL))
    by_suffix = (kind for kind in FORMATS if path.suffix.lower() in kind.suffixes)
    return next(by_content, None) or next(by_suffix, TEXT)


def parse(path: Path) -> list[Channel]:
    """Read the signal channels of a file in any format."""
    kind = format_of(path)
    if kind.extra:
        require(kind.extra)
    reader = resolve_name(f"{__name__}.{kind.reader}")
    with parsing(kind):
        return reader(path)


@contextmanager
def parsing(kind: Format) -> Iterator[None]:
    """Blame the file for whatever stops its parser. Each library fails in ways of its own."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"it is cut off, damaged or no {kind.name} file ({str(error)[:200]!r}). "
            "Copy or export it again."
        ) from error


def require(library: str) -> None:
    """Say how to get an optional library, if it is absent."""
    if importlib.util.find_spec(library) is None:
        raise InputError(f"reading it needs a further library. Run: pip install {library}")
