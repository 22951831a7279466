import json
from dataclasses import dataclass
from functools import partial

import jax.numpy as jnp
import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from jaxbearing.methods.restoring import OtherCodeError, restore
from jaxbearing.methods.settings import settings_of
from jaxbearing.models.energy_cnn import EnergyCNN
from jaxbearing.models.mlp import MLP
from jaxbearing.physics.geometry import FaultOrders


@dataclass(frozen=True)
class Holder:
    value: object = None


def through_json(template, value):
    return restore(template, json.loads(json.dumps(settings_of(value))))


@pytest.mark.parametrize(
    ("template", "value"),
    [
        (MLP(2), MLP(2, widths=(3, 4, 5))),
        (Holder(), Holder(((1, 2), (3, 4)))),
        (Holder(1e-6), Holder(None)),
        (Holder(Holder([1])), Holder(Holder([2, 3]))),
        (Holder(FaultOrders(1, 2, 3, 4)), Holder(FaultOrders(5, 6, 7, 8))),
        (Holder({0: 1.0, 1: 2.0}), Holder({0: 1.0, 1: 5.0})),
        (Holder({"a": 1, "b": 2}), Holder({"a": 3})),
    ],
)
def test_saved_values_replace_those_of_the_template(template, value):
    assert repr(through_json(template, value)) == repr(value)


def test_arrays_partials_and_pipelines():
    assert through_json(np.zeros(2, "f4"), np.ones(3)).dtype == np.float32
    assert through_json(partial(MLP), partial(MLP, widths=(3,)))(2) == MLP(2, (3,))
    saved = make_pipeline(PCA(3), SVC(C=7), memory="another machine's folder")
    found = through_json(make_pipeline(PCA(), SVC()), saved).get_params()
    assert (found["pca__n_components"], found["svc__C"], found["memory"]) == (3, 7, None)


@pytest.mark.parametrize(
    ("template", "value"),
    [
        (MLP(2), EnergyCNN(2)),
        (Holder(), Holder(MLP(2))),
        (Holder(jnp.tanh), Holder(lambda x: x)),
        (Holder(jnp.tanh), Holder(None)),
        (Holder({"a": 1}), Holder({"a": 1, "b": 2})),
        (make_pipeline(SVC()), make_pipeline(PCA(), SVC())),
    ],
)
def test_other_code_is_refused(template, value):
    with pytest.raises(OtherCodeError):
        through_json(template, value)
