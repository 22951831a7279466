"""Named arrays and numbers, as MATLAB and NumPy files hold them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any

import numpy as np

from jaxbearing.data.channels import Channel
from jaxbearing.data.columns import SPECTRUM, as_column, signals
from jaxbearing.data.limits import SHORTEST_SIGNAL, check_channels, check_shapes
from jaxbearing.data.settings import Settings, stated_settings
from jaxbearing.errors import InputError


def channels_in(variables: Mapping[str, Any]) -> list[Channel]:
    """Find the signals in nested variables. A setting holds for the struct that it lies in."""
    arrays = {name: array for name, array in _leaves("", variables) if array.size}
    settings_in = _scoped_settings(arrays)
    numeric = {name: a for name, a in arrays.items() if a.dtype.kind in "iufcmM" and a.size > 1}
    long = {name: a for name, a in numeric.items() if max(a.shape) >= SHORTEST_SIGNAL}
    real = {name: a for name, a in (long or numeric).items() if a.dtype.kind != "c"}
    check_channels(len(real))
    check_shapes(array.shape for array in real.values())
    if long and not real:
        raise InputError(SPECTRUM)
    tables: dict[tuple[int, Settings], list[Channel]] = defaultdict(list)
    for name, array in real.items():
        if array.ndim <= 2:
            tables[max(array.shape), settings_in(_scope_of(name))] += _columns(name, array)
    if real and not tables:
        raise InputError("its arrays have more than two axes. Save one column for each channel.")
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


def _scope_of(name: str) -> str:
    return name.rpartition("/")[0]


def _scoped_settings(arrays: Mapping[str, np.ndarray]) -> Callable[[str], Settings]:
    """The settings nearest to a struct: its own, then those of ever more of the file."""
    own: dict[str, list[str]] = defaultdict(list)
    within: dict[str, list[str]] = defaultdict(list)
    for name, array in arrays.items():
        if array.size == 1:
            statement = f"{name.rpartition('/')[2]}: {array.item()}"
            own[_scope_of(name)].append(statement)
            while name := _scope_of(name):
                within[_scope_of(name)].append(statement)

    @cache
    def settings_in(scope: str) -> Settings:
        nearest = stated_settings(own[scope]).over(stated_settings(own[scope] + within[scope]))
        return nearest.over(settings_in(_scope_of(scope))) if scope else nearest

    return settings_in


def _columns(name: str, array: np.ndarray) -> list[Channel]:
    """The longer axis of a matrix is time."""
    if array.ndim == 1:
        return [as_column(name, array)]
    rows = array.T if array.shape[0] >= array.shape[1] else array
    return [as_column(f"{name}[{index}]" if name else "", row) for index, row in enumerate(rows)]
