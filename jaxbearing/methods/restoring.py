"""The inverse of `settings_of`: saved values, laid over the code that they were taken from."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from jaxbearing.methods.settings import OPAQUE, settings_of

_PLAIN = None | str | int | float
_OF_THIS_MACHINE = {"memory", "n_jobs", "verbose"}  # scikit-learn's, which change no result


class OtherCodeError(Exception):
    """The saved settings belong to other code than that at hand."""


def restore(template: Any, saved: Any) -> Any:
    """`template` with the saved values in place of its own. Its functions and types stay.

    >>> restore(partial(round, ndigits=1), settings_of(partial(round, ndigits=3)))(np.pi)
    3.142
    """
    current = settings_of(template)
    if current == saved:
        return template
    if _is_plain(current) and _is_plain(saved) and not callable(template):
        return _like(template, saved)
    if isinstance(current, list) and isinstance(saved, list) and len(current) == len(saved):
        return _like(template, [restore(*pair) for pair in zip(template, saved, strict=True)])
    if isinstance(current, dict) and isinstance(saved, dict):
        if current.get("type") == saved.get("type"):
            return _restore_parts(template, saved)
    elif callable(template) and isinstance(saved, str) and OPAQUE not in saved:
        return template  # Libraries rename their functions. The probe shows if it is another.
    raise OtherCodeError(f"it has {_name(saved)} in place of {_name(current)}")


def _restore_parts(template: Any, saved: dict[str, Any]) -> Any:
    def restored(parts: Mapping[Any, Any]) -> dict[Any, Any]:
        names = [name for name in parts if str(name) in saved and name not in _OF_THIS_MACHINE]
        return {name: restore(parts[name], saved[str(name)]) for name in names}

    if isinstance(template, partial):
        added = {name: None for name in saved if name not in ("type", "arguments")}
        arguments = restore(template.args, saved.get("arguments", []))
        return partial(template.func, *arguments, **restored(added | template.keywords))
    if isinstance(template, Mapping):
        if extra := saved.keys() - map(str, template):
            raise OtherCodeError(f"it has a setting for {min(extra)}")
        return restored(template)
    if is_dataclass(template) and not isinstance(template, type):
        parts = {each.name: getattr(template, each.name) for each in fields(template) if each.init}
        return replace(template, **restored(parts))
    parameters = template.get_params(deep=False)
    return type(template)(**parameters | restored(parameters))


def _is_plain(setting: Any) -> bool:
    if isinstance(setting, list):
        return all(map(_is_plain, setting))
    return isinstance(setting, _PLAIN) and OPAQUE not in str(setting)


def _like(template: Any, value: Any) -> Any:
    """JSON has only lists. Settings are tuples, to be hashable, unless the template says not."""
    if not isinstance(value, list):
        return value
    if isinstance(template, np.ndarray):
        return np.array(value, template.dtype)
    if isinstance(template, list):
        return value
    return getattr(template, "_make", tuple)(_like(None, entry) for entry in value)


def _name(setting: Any) -> str:
    return str(setting.get("type", "a mapping") if isinstance(setting, dict) else setting)
