"""NumPy's npy and npz files. Pickles are never loaded."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from jaxbearing.data.channels import Channel
from jaxbearing.data.formats.variables import channels_in
from jaxbearing.data.limits import check_unpacked_size
from jaxbearing.errors import InputError

# A mapped file cannot safely be replaced while in use, so only large ones are left mapped.
_MAPPED_ABOVE = 64 * 2**20


def read_npy(path: Path) -> list[Channel]:
    """Read one array: a signal, a column for each channel, or records with named fields."""
    with _refusing_pickles():
        mapped = np.lib.format.open_memmap(path, mode="r")
    return channels_in({"": np.asarray(mapped, copy=mapped.nbytes <= _MAPPED_ABOVE)})


def read_npz(path: Path) -> list[Channel]:
    """Read an archive of named arrays."""
    check_unpacked_size(path)
    with _refusing_pickles(), np.load(path, allow_pickle=False) as archive:
        variables = dict(archive)
    return channels_in(variables)


@contextmanager
def _refusing_pickles() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        if "object" not in str(error).lower():
            raise
        raise InputError(
            "it holds pickled Python objects, which could run code and are never loaded. "
            "Save plain numeric arrays."
        ) from None
