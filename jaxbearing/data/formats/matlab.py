"""MATLAB files of every version."""

import math
import warnings
from pathlib import Path

import pymatreader

from jaxbearing.data.channels import Channel
from jaxbearing.data.formats.variables import channels_in
from jaxbearing.data.limits import check_size
from jaxbearing.errors import InputError


def read(path: Path) -> list[Channel]:
    """Read the numeric arrays of a MAT-file, those in structs and cells too."""
    listed = pymatreader.whosmat(path)
    check_size(sum(8 * math.prod(shape) for _, shape, kind in listed if kind != "sparse"))
    with warnings.catch_warnings(action="ignore"):  # of objects, which hold no plain array
        variables = pymatreader.read_mat(path)
    channels = channels_in({k: v for k, v in variables.items() if not k.startswith(("__", "#"))})
    if not channels:
        raise InputError(
            "it holds no signal as a plain array. Save the samples as a numeric array, "
            "not as a table, a timetable or another object."
        )
    return channels
