"""Tables name their entries by path, so that a command imports only what it uses."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any

from jaxbearing.errors import InputError


def look_up(table: Mapping[str, str], name: str, kind: str) -> Any:
    """Import the entry `name` of a table of `"module:attribute"` paths."""
    if name not in table:
        raise InputError(f"There is no {kind} named {name!r}. Choose from: {', '.join(table)}.")
    return resolve_name(table[name])
