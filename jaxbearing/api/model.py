"""`train` and `load`: a model to predict with."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from jaxbearing.files import as_path
from jaxbearing.methods.checkpoint import check_destination
from jaxbearing.methods.method import Method
from jaxbearing.methods.model import Model
from jaxbearing.methods.table import DEFAULT_METHOD, get_method
from jaxbearing.physics.geometry import FaultOrders

if TYPE_CHECKING:
    from jaxbearing.data.conditions import Condition
    from jaxbearing.data.sources import Source


def train(
    data: "Source",
    *,
    out: str | os.PathLike[str] | None = None,
    method: str | Method = DEFAULT_METHOD,
    condition: "Condition | Sequence[Condition]" = (),
    seed: int = 0,
    window: int | None = None,
    fs: float | None = None,
    channel: str | int | None = None,
    rpm: float | None = None,
    orders: FaultOrders | None = None,
) -> Model:
    """Train a model, and score its method under the strictest protocol that the data allows.

    Args:
        data: A built-in data set, a manifest, a folder, or recordings.
        out: A folder to save the model in: a new one, an empty one, or a model's to replace.
        method: A name or a `Method`.
        condition: The operating points to pool. By default, all.
        window: Samples in a window. By default, the method's choice.
        fs, channel, rpm, orders: As for `read`.
    """
    from jaxbearing.data.sources import load_dataset  # Prediction needs neither of these.
    from jaxbearing.evaluation.holdout import train_model

    method = get_method(method)
    if out is not None:
        check_destination(as_path(out))
    dataset = load_dataset(
        data, conditions=condition, fs=fs, channel=channel, rpm=rpm, orders=orders
    )
    model = train_model(method, dataset, window, seed)
    if out is not None:
        model.save(out)
    return model


def load(folder: str | os.PathLike[str], method: Method | None = None) -> Model:
    """Load a saved model. Nothing in its folder is ever run as code.

    Args:
        method: The `Method` that it was trained with, if that has a name, features, a module or
            an estimator of your own.
    """
    return Model.load(folder, method)
