"""Compiled code sees few shapes and bounded memory, however many windows there are."""

from collections.abc import Callable

import numpy as np
from jaxtyping import ArrayLike


def in_chunks(
    function: Callable[[np.ndarray], ArrayLike], rows: np.ndarray, size: int
) -> np.ndarray:
    """Apply a function of many rows to `size` rows at a time, or to a lone row as it is."""
    size = 1 if len(rows) == 1 else size
    results = None
    for start in range(0, len(rows), size):
        picks = np.minimum(np.arange(start, start + size), len(rows) - 1)
        chunk = np.asarray(function(rows[picks]))
        if results is None:
            results = np.empty((len(rows), *chunk.shape[1:]), chunk.dtype)
        results[start : start + size] = chunk[: len(rows) - start]
    return np.empty(0) if results is None else results
