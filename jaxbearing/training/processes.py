"""Several machines: each process trains its share of the runs, and all get all the results."""

import jax
import numpy as np
from jaxtyping import PyTree


def is_leader() -> bool:
    """Whether this is the one process that writes and prints results."""
    return jax.process_index() == 0


def my_share(runs: int) -> np.ndarray:
    """This process's runs. Shares are equal, so the last may be filled up with the final run."""
    size = -(-runs // jax.process_count())
    return np.minimum(np.arange(size) + size * jax.process_index(), runs - 1)


def gather(share: PyTree, runs: int) -> PyTree:
    """Join the shares of all processes, which must all call this."""
    if jax.process_count() == 1:
        return share
    from jax.experimental.multihost_utils import process_allgather

    return jax.tree.map(lambda leaf: leaf[:runs], process_allgather(share, tiled=True))
