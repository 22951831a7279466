"""Universal File Format, data set 58, as text or binary."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import pyuff

from jaxbearing.data import limits, rates
from jaxbearing.data.channels import Channel
from jaxbearing.data.columns import SPECTRUM
from jaxbearing.errors import InputError

_FUNCTION = 58
_GENERAL, _TIME_RESPONSE = 0, 1
_TIME_AXES = 0, 1, 17  # unknown, general, time
_FOREIGN_FLOATS = {1: "DEC VMS", 3: "IBM 5/370"}


def read(path: Path) -> list[Channel]:
    """Read every time response in a file."""
    limits.check_size(path.stat().st_size, limits.MAX_TEXT_BYTES)
    _check_end(path)
    file = pyuff.UFF(str(path))
    positions = np.flatnonzero(file.get_set_types() == _FUNCTION)
    limits.check_channels(len(positions))
    functions = [file.read_sets(int(position)) for position in positions]
    if not functions:
        raise InputError("it holds no data set 58. Export the time responses.")
    responses = [function for function in functions if _is_time_response(function)]
    if not responses:
        raise InputError(SPECTRUM)
    return [_channel(response) for response in responses]


def _check_end(path: Path) -> None:
    """pyuff passes over a data set that lacks its closing line."""
    with path.open("rb") as file:
        file.seek(-min(path.stat().st_size, 4096), os.SEEK_END)
        if not file.read().rstrip(b" \t\r\n\0\x1a").endswith(b"    -1"):
            raise InputError("it is cut off in its last data set. Copy or export it again.")


def _is_time_response(function: dict[str, Any]) -> bool:
    return (
        function["func_type"] in (_GENERAL, _TIME_RESPONSE)
        and function["abscissa_spec_data_type"] in _TIME_AXES
        and not np.iscomplexobj(function["data"])
    )


def _channel(response: dict[str, Any]) -> Channel:
    if floats := _FOREIGN_FLOATS.get(response.get("fp_format", 0)):  # pyuff takes them for IEEE
        raise InputError(f"its numbers are {floats} floats. Export it as text, data set 58.")
    samples = response["data"][: response["num_pts"]]
    if len(samples) < response["num_pts"]:
        raise InputError(
            f"it is cut off after {len(samples):,} of {response['num_pts']:,} samples. "
            "Copy or export it again."
        )
    seconds = rates.SECONDS.get(response["abscissa_axis_units_lab"].strip().casefold(), 1.0)
    if response["abscissa_spacing"]:
        rate = rates.from_interval(response["abscissa_inc"] * seconds)
    else:
        rate = rates.from_times(response["x"], seconds)
    unit = _label(response["ordinate_axis_units_lab"])
    return Channel(_label(response["id1"]), samples, rate, unit or None)


def _label(field: str) -> str:
    return "" if field.strip() == "NONE" else field.strip()
