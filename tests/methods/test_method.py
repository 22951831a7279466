import flax.linen as nn
import numpy as np
import optax
import pytest
from sklearn.svm import SVC

from jaxbearing import Estimator, InputError, Method, Network, get_method


@pytest.mark.parametrize(
    ("make", "remedy"),
    [
        (lambda: Method("mine", "ahdcnn", Estimator(SVC())), "function of the windows"),
        (lambda: Method("mine", np.abs, SVC()), r"Estimator\(\.\.\.\)"),
        (lambda: get_method(Estimator(SVC())), r"Method\(name, features"),
        (lambda: Network(nn.Dense(3)), "module's class"),
        (lambda: Network(nn.Dense, optimizer=optax.adamw), "lambda rate, steps, epochs"),
        (lambda: Network(nn.Dense, optimizer=optax.sgd(0.1)), "lambda rate, steps, epochs"),
    ],
)
def test_a_method_put_together_wrongly_says_how(make, remedy):
    with pytest.raises(InputError, match=remedy):
        make()
