"""Universal File Format, data set 58, as text or binary."""

from pathlib import Path
from typing import Any

import numpy as np
import pyuff

from jaxbearing.data import rates
from jaxbearing.data.channels import Channel
from jaxbearing.data.columns import SPECTRUM
from jaxbearing.errors import InputError

_FUNCTION = 58
_GENERAL, _TIME_RESPONSE = 0, 1
_FREQUENCY_AXIS = 18


def read(path: Path) -> list[Channel]:
    """Read every time response in a file."""
    file = pyuff.UFF(str(path))
    positions = np.flatnonzero(file.get_set_types() == _FUNCTION)
    functions = [file.read_sets(int(position)) for position in positions]
    if not functions:
        raise InputError(
            "it holds no whole data set 58, and may be cut off. Export the time responses again."
        )
    responses = [function for function in functions if _is_time_response(function)]
    if not responses:
        raise InputError(SPECTRUM)
    return [_channel(response) for response in responses]


def _is_time_response(function: dict[str, Any]) -> bool:
    return (
        function["func_type"] in (_GENERAL, _TIME_RESPONSE)
        and function["abscissa_spec_data_type"] != _FREQUENCY_AXIS
        and not np.iscomplexobj(function["data"])
    )


def _channel(response: dict[str, Any]) -> Channel:
    samples = np.array(response["data"][: response["num_pts"]])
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
