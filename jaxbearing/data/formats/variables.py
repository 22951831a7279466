"""Named arrays and numbers, as MATLAB, NumPy and TDMS files hold them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from jaxbearing.data.channels import Channel
from jaxbearing.data.columns import SHORTEST_SIGNAL, SPECTRUM, signals
from jaxbearing.data.limits import check_channels
from jaxbearing.data.settings import Settings, stated_settings
from jaxbearing.errors import InputError


def channels_in(variables: Mapping[str, Any]) -> list[Channel]:
    """Find the signals in nested variables. A setting holds for the struct that it lies in."""
    arrays = {name: array for name, array in _leaves("", variables) if array.size}
    statements: dict[str, list[str]] = defaultdict(list)
    for name, array in arrays.items():
        scope, _, label = name.rpartition("/")
        if array.size == 1:
            statements[scope].append(f"{label}: {array.item()}")
    numeric = {name: a for name, a in arrays.items() if a.dtype.kind in "iufc" and a.size > 1}
    long = {name: a for name, a in numeric.items() if max(a.shape) >= SHORTEST_SIGNAL}
    real = {name: a for name, a in (long or numeric).items() if a.dtype.kind != "c"}
    check_channels(len(real))
    if long and not real:
        raise InputError(SPECTRUM)
    tables: dict[tuple[int, Settings], list[Channel]] = defaultdict(list)
    for name, array in real.items():
        if array.ndim <= 2:
            tables[max(array.shape), _settings_for(name, statements)] += _columns(name, array)
    if real and not tables:
        raise InputError("its arrays have more than two axes. Save one column for each channel.")
    check_channels(sum(map(len, tables.values())))
    return [c for (_, settings), columns in tables.items() for c in signals(columns, settings)]


def _leaves(name: str, value: Any) -> Iterator[tuple[str, np.ndarray]]:
    """Flatten structs, cells and record arrays into arrays named by their path."""
    if isinstance(value, np.ndarray) and value.dtype.names:
        value = {field: value[field] for field in value.dtype.names}
    elif isinstance(value, np.ndarray) and value.dtype == object:
        value = list(value.flat)
    if isinstance(value, list | tuple) and not all(np.isscalar(item) for item in value):
        value = dict(enumerate(value))
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from _leaves(f"{name}/{key}" if name else str(key), item)
    else:
        yield name, np.squeeze(value)


def _settings_for(name: str, statements: Mapping[str, list[str]]) -> Settings:
    """The settings nearest to an array: its own struct's, then those of ever more of the file."""
    settings = Settings()
    while name:
        name = name.rpartition("/")[0]
        within = [scope for scope in statements if f"{scope}/".startswith(f"{name}/".lstrip("/"))]
        settings = settings.over(stated_settings(statements.get(name, [])))
        settings = settings.over(stated_settings(s for scope in within for s in statements[scope]))
    return settings


def _columns(name: str, array: np.ndarray) -> list[Channel]:
    """The longer axis of a matrix is time."""
    if array.ndim == 1:
        return [Channel(name, array)]
    check_channels(min(array.shape))
    rows = array.T if array.shape[0] >= array.shape[1] else array
    return [Channel(f"{name}[{index}]" if name else "", row) for index, row in enumerate(rows)]
