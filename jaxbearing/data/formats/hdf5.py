"""The variables of a MATLAB 7.3 file, which is an HDF5 file."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from jaxbearing.data import limits

_NUMBERS = ("double", "single", "int", "uint")  # how the names of the numeric classes begin


def read_variables(path: Path) -> dict[str, Any]:
    """The arrays of numbers and the texts, each named by its path through structs and cells."""
    with h5py.File(path, "r", locking=False) as file:
        variables = (name for name in file if not name.startswith("#"))
        leaves = [leaf for name in variables for leaf in _leaves(name, file[name])]
        limits.check_size(sum(stored.nbytes for _, stored, _ in leaves))
        limits.check_shapes(stored.shape for _, stored, kind in leaves if kind != "char")
        return {name: _value(stored, kind) for name, stored, kind in leaves}


def list_variables(path: Path) -> set[str]:
    """The names alone."""
    with h5py.File(path, "r", locking=False) as file:
        return set(file)


def _leaves(name: str, node: Any) -> Iterator[tuple[str, h5py.Dataset, str]]:
    """Objects, logical, sparse and empty arrays hold numbers too, but those are no samples."""
    attributes = node.attrs
    kind = np.array(attributes.get("MATLAB_class", ""), str).item()
    if isinstance(node, h5py.Group):
        for field, child in node.items() if kind == "struct" else ():
            if "MATLAB_class" in child.attrs:
                yield from _leaves(f"{name}/{field}", child)
            else:  # An array of structs keeps one list of references for each field.
                yield from _referred(child, f"{name}/", f"/{field}")
    elif "MATLAB_empty" in attributes:
        return
    elif kind == "cell":
        yield from _referred(node, f"{name}/", "")
    elif kind == "char" or kind.startswith(_NUMBERS):
        yield name, node, kind


def _referred(
    references: h5py.Dataset, prefix: str, suffix: str
) -> Iterator[tuple[str, h5py.Dataset, str]]:
    file = references.file
    for index, reference in enumerate(references[()].T.flat):
        yield from _leaves(f"{prefix}{index}{suffix}", file[reference])


def _value(stored: h5py.Dataset, kind: str) -> Any:
    """HDF5 has the axes in the other order, text as UTF-16, and complex numbers as pairs."""
    values = np.asarray(stored[()]).T
    if kind == "char":
        return values.astype("<u2").tobytes().decode("utf-16-le", "replace")
    return values["real"] + 1j * values["imag"] if values.dtype.names else values
