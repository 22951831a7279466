import numpy as np
import pytest
from sklearn.svm import SVC

from jaxbearing import Estimator, InputError, Method, get_method


@pytest.mark.parametrize(
    ("make", "remedy"),
    [
        (lambda: Method("mine", "ahdcnn", Estimator(SVC())), "function of the windows"),
        (lambda: Method("mine", np.abs, SVC()), r"Estimator\(\.\.\.\)"),
        (lambda: get_method(Estimator(SVC())), r"Method\(name, features"),
    ],
)
def test_a_method_put_together_wrongly_says_how(make, remedy):
    with pytest.raises(InputError, match=remedy):
        make()
