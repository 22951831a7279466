"""A method's settings as plain values, for results files and for telling methods apart."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import partial
from typing import Any

import numpy as np

OPAQUE = "<user's code>"
_LIBRARIES = {"builtins", "flax", "jax", "jaxbearing", "numpy", "optax", "sklearn"}


def settings_of(value: Any) -> Any:
    """Describe a method or a part of it.

    A name identifies code only together with a version, which a user's own code lacks. So that
    is marked `OPAQUE`, as is anything that a name does not pin down, such as a closure.
    """
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return {str(name): settings_of(entry) for name, entry in value.items()}
    if isinstance(value, list | tuple):
        return [settings_of(entry) for entry in value]
    if isinstance(value, partial):
        bound = {"arguments": value.args} if value.args else {}
        return {"type": settings_of(value.func)} | settings_of(bound | value.keywords)
    if hasattr(value, "__qualname__"):
        return _name(value)
    if is_dataclass(value):
        values = {each.name: getattr(value, each.name) for each in fields(value)}
        return {"type": _name(type(value))} | settings_of(values)
    if hasattr(value, "get_params"):
        return {"type": _name(type(value))} | settings_of(value.get_params(deep=False))
    return f"{OPAQUE} {type(value).__name__}"


def _name(code: Any) -> str:
    library = str(getattr(code, "__module__", "")).partition(".")[0]
    pinned = library in _LIBRARIES and "<" not in code.__qualname__
    return f"{library}.{code.__qualname__}" if pinned else f"{OPAQUE} {code.__qualname__}"
