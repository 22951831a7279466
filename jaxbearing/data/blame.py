"""Parsers say what is wrong. Their callers say where."""

from collections.abc import Iterator
from contextlib import contextmanager

from jaxbearing.errors import InputError


@contextmanager
def blaming(place: object) -> Iterator[None]:
    """Put `place` in front of the message of any input error inside the block."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from error.__cause__


def listing(items: list[str], most: int = 20, separator: str = ", ") -> str:
    """Join items for a message, and count those that would make it too long.

    >>> listing(["x", "y", "z"], most=2)
    'x, y and 1 more'
    """
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return separator.join(items[:most]) + rest
