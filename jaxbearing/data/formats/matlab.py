"""MATLAB files. From version 7.3 on they are HDF5 files, which have a module of their own."""

import os
import struct
import warnings
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np
import scipy.io
from scipy.io import matlab

from jaxbearing.data import limits
from jaxbearing.data.channels import Channel
from jaxbearing.data.formats.variables import channels_in
from jaxbearing.errors import InputError

_VERSION_5, _VERSION_73 = 1, 2
_HEADER_BYTES = 128
_COMPRESSED = 15
_OBJECTS = matlab.MatlabOpaque, matlab.MatlabFunction


def read(path: Path) -> list[Channel]:
    """Read the numeric arrays of a MAT-file, those in structs and cells too."""
    with path.open("rb") as file:
        version, _ = matlab.matfile_version(file)
        if version == _VERSION_73:
            from jaxbearing.data.formats.hdf5 import read_variables

            variables = read_variables(path)
        else:
            variables = _read_variables(file, version)
    if not (channels := channels_in(variables)):
        raise InputError(
            "it holds no signal as a plain array. Save the samples as a numeric array, "
            "not as a table, a timetable or another object."
        )
    return channels


def variable_names(path: Path) -> set[str]:
    """The names of a MAT-file's variables, with none of their values read."""
    if matlab.matfile_version(os.fspath(path), appendmat=False)[0] != _VERSION_73:
        return {name for name, _, _ in scipy.io.whosmat(os.fspath(path), appendmat=False)}
    from jaxbearing.data.formats.hdf5 import list_variables

    return list_variables(path)


def _read_variables(file: IO[bytes], version: int) -> dict[str, Any]:
    size = sum(_unpacked_sizes(file)) if version == _VERSION_5 else 0
    limits.check_size(size)
    with warnings.catch_warnings(action="ignore"):  # of objects, which all have the name None
        if size > limits.LARGE_BYTES:
            limits.check_shapes(_shapes(file))
        variables = scipy.io.loadmat(file, squeeze_me=True)
    return {name: _plain(value) for name, value in variables.items() if not name.startswith("__")}


def _unpacked_sizes(file: IO[bytes]) -> Iterator[int]:
    """Each variable begins with its type and its size, and does so again inside its compression."""
    file.seek(_HEADER_BYTES - 2)
    tag = struct.Struct("<II" if file.read(2) == b"IM" else ">II")
    while head := file.read(tag.size):
        kind, stored = tag.unpack(head)
        start = file.read(min(stored, 1024))
        file.seek(stored - len(start), os.SEEK_CUR)
        if kind == _COMPRESSED:
            yield tag.unpack(zlib.decompressobj().decompress(start, tag.size))[1]
        else:
            yield stored


def _shapes(file: IO[bytes]) -> list[tuple[int, ...]]:
    try:
        listed = scipy.io.whosmat(file)
    except TypeError:  # It cannot list a file that holds an object, which has no shape.
        return []
    return [shape for _, shape, kind in listed if kind in ("double", "single") or "int" in kind]


def _plain(value: Any) -> Any:
    """Structs as dictionaries, cells as lists, and no objects: their numbers are no samples."""
    if isinstance(value, _OBJECTS):
        return None
    if not isinstance(value, np.ndarray | np.void) or not value.dtype.hasobject:
        return value
    if value.ndim:
        return [_plain(item) for item in value.flat]
    if value.dtype.names:
        return dict(zip(value.dtype.names, map(_plain, value.item()), strict=True))
    return _plain(value.item())
