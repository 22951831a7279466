import numpy as np
import pytest
from scipy.special import log_softmax, softmax

from jaxbearing.methods.calibration import best_temperature


@pytest.mark.parametrize("temperature", [0.25, 1, 6])
def test_the_temperature_of_drawn_answers_is_found(temperature):
    rng = np.random.default_rng(0)
    logits = 2 * rng.standard_normal((5000, 4))
    truth = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
    found = best_temperature(log_softmax(temperature * logits, axis=1), truth)
    assert found == pytest.approx(temperature, rel=0.1)


def test_right_answers_alone_give_laplaces_rule_and_not_certainty():
    rows = np.tile(log_softmax([0.0, -30.0]), (18, 1))
    found = best_temperature(rows, np.zeros(18, int))
    assert softmax(rows[0] / found)[0] == pytest.approx(19 / 20, abs=0.01)


def test_a_question_with_one_answer_leaves_the_temperature_alone():
    assert best_temperature(np.array([[0.0, -np.inf]]), np.zeros(1, int)) == 1
