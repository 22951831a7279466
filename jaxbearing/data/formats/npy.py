"""NumPy's npy and npz files. Pickles are never loaded."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from jaxbearing.data import limits
from jaxbearing.data.channels import Channel
from jaxbearing.data.formats.variables import channels_in
from jaxbearing.errors import InputError

# A mapped file cannot safely be replaced while in use, so only large ones are left mapped.
_MAPPED_ABOVE = 64 * 2**20


def read_npy(path: Path) -> list[Channel]:
    """Read one array: a signal, a column for each channel, or records with named fields."""
    is_large = path.stat().st_size > _MAPPED_ABOVE
    with _refusing_pickles():
        array = np.load(path, "r" if is_large else None, allow_pickle=False)
    return channels_in({"": np.asarray(array)})


def read_npz(path: Path) -> list[Channel]:
    """Read an archive of named arrays."""
    with _refusing_pickles(), zipfile.ZipFile(path) as archive:
        if limits.check_unpacked_size(archive) > limits.LARGE_BYTES:
            limits.check_shapes(_shapes(archive))
        names = (name for name in archive.namelist() if name.endswith(".npy"))
        variables = {name.removesuffix(".npy"): _array(archive, name) for name in names}
    return channels_in(variables)


def _array(archive: zipfile.ZipFile, name: str) -> np.ndarray:
    with archive.open(name) as member:
        return np.lib.format.read_array(member, allow_pickle=False)


def _shapes(archive: zipfile.ZipFile) -> Iterator[tuple[int, ...]]:
    """From the headers alone. NumPy writes other versions than 1.0 only for unusual records."""
    for name in archive.namelist():
        with archive.open(name) as member:
            if member.read(8) == np.lib.format.magic(1, 0):
                yield np.lib.format.read_array_header_1_0(member)[0]


@contextmanager
def _refusing_pickles() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        if not re.search("Object arrays|Python objects", str(error)):
            raise
        raise InputError(
            "it holds pickled Python objects, which could run code and are never loaded. "
            "Save plain numeric arrays."
        ) from None
