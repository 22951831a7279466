"""Where a run's batches come from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, ArrayLike, PRNGKeyArray, PyTree

from jaxbearing.errors import InputError


@dataclass(frozen=True)
class Batches:
    """A pure function that draws batches on the device, and the data it draws them from.

    Attributes:
        draw: `(ticket, shared, own) -> (inputs, labels)`. The ticket is a fresh key, unless
            `deal` says otherwise, and `own` is this run's part of `per_run`.
        steps: Batches in an epoch.
        shared: Arrays that all runs read. Each device holds one copy.
        per_run: Arrays with one entry per run along their first axis.
        deal: `(key, own) -> tickets`, one for each step of an epoch.
        count: The examples in an epoch, if more are drawn only to fill up its last batch.
    """

    draw: Callable[[Any, PyTree, PyTree], tuple[PyTree, Array]]
    steps: int
    shared: PyTree
    per_run: PyTree = None
    deal: Callable[[PRNGKeyArray, PyTree], PyTree] | None = None
    count: int | None = None

    def tickets(self, key: PRNGKeyArray, own: PyTree) -> PyTree:
        """What `draw` is given at each step of one epoch."""
        return self.deal(key, own) if self.deal else jax.random.split(key, self.steps)


def shuffled(
    inputs: ArrayLike,
    labels: ArrayLike,
    batch_size: int,
    *,
    rows: ArrayLike | None = None,
    scaler: tuple[ArrayLike, ArrayLike] | None = None,
) -> Batches:
    """Visit each example once an epoch, in a fresh order. A short last batch is filled up.

    Args:
        inputs: All examples, along the first axis.
        labels: One for each of `inputs` or, with `rows`, one for each entry of `rows`.
        rows: For each run, the positions in `inputs` of its own examples.
        scaler: For each run, what to subtract from its inputs and what to divide them by.
    """
    count = np.shape(inputs)[0] if rows is None else np.shape(rows)[1]
    labelled = np.shape(labels)[0 if rows is None else 1]
    if count != labelled or count < 1 or batch_size < 1:
        raise InputError(
            f"Cannot make batches of {batch_size} from {count} inputs and {labelled} labels. "
            "Give one label for each input, and a batch_size of 1 or more."
        )
    size = min(batch_size, count)
    steps = -(-count // size)
    listed = {"rows": rows, "labels": labels}

    def deal(key: PRNGKeyArray, own: PyTree) -> Array:
        return jnp.resize(jax.random.permutation(key, count), (steps, size))

    def draw(picks: Array, shared: PyTree, own: PyTree) -> tuple[Array, Array]:
        arrays = shared | own
        x = arrays["inputs"][picks if rows is None else arrays["rows"][picks]]
        if scaler is not None:
            mean, scale = arrays["scaler"]
            x = (x - mean[None]) / scale[None]
        return x, arrays["labels"][picks]

    shared, per_run = (listed, {}) if rows is None else ({}, listed)
    own = {"scaler": scaler, **per_run}
    return Batches(draw, steps, {"inputs": inputs, **shared}, own, deal, count)
