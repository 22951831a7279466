import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from jaxbearing.data.dataset import Label
from jaxbearing.evaluation.metrics import auroc, measure

CLASSES = [Label("healthy"), Label("ball", 1), Label("ball", 3), Label("inner", 2)]


@given(st.integers(0, 10**6))
def test_scores_equal_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    truth = np.concatenate([np.arange(4), rng.choice(4, 50, p=[0.6, 0.2, 0.1, 0.1])])
    guess = np.where(rng.random(54) < 0.6, truth, rng.integers(0, 4, 54))
    p = 0.7 * np.eye(4)[guess] + 0.3 * rng.dirichlet(np.ones(4), 54)
    scores, confusion = measure(np.log(p), truth, CLASSES)
    np.testing.assert_array_equal(confusion, metrics.confusion_matrix(truth, guess))
    assert scores["accuracy"] == pytest.approx(metrics.balanced_accuracy_score(truth, guess))
    assert scores["macro_f1"] == pytest.approx(metrics.f1_score(truth, guess, average="macro"))
    assert scores["loss"] == pytest.approx(metrics.log_loss(truth, p))
    ball = metrics.roc_auc_score(np.isin(truth, [1, 2]), p[:, 1] + p[:, 2])
    assert scores["auroc"] == pytest.approx((ball + metrics.roc_auc_score(truth == 3, p[:, 3])) / 2)


def test_a_severity_head_is_scored_as_if_the_mode_were_right():
    p = [[0.97, 0.01, 0.01, 0.01], [0.9, 0.06, 0.02, 0.02], [0.1, 0.2, 0.6, 0.1]]
    scores, _ = measure(np.log(p), np.array([0, 1, 2]), CLASSES)
    assert scores["accuracy:ball"] == 1
    assert scores["mode_accuracy"] == scores["accuracy"] == pytest.approx(2 / 3)
    assert scores["faulty_accuracy"] == 0.5
    assert scores["severity:ball 3"] == pytest.approx(2.5)
    assert scores["severity_error"] == pytest.approx((1 + 0.5) / 2)


def test_mere_ranks_have_no_loss_and_name_one_severity():
    ranks = np.array([[1.0, 0, 0, 0], [0, 0.2, 0.1, 0], [0, 0.1, 0.2, 0]])
    scores, _ = measure(ranks, np.array([0, 1, 2]), CLASSES, only_ranks=True)
    assert (scores["severity:ball 3"], scores["severity_error"]) == (3, 0)
    assert not [name for name in scores if "loss" in name]


def test_a_tie_counts_half_in_the_area_under_the_curve():
    assert auroc(np.array([1.0, 1.0, 0.0]), np.array([True, False, False])) == 0.75


@pytest.mark.parametrize("modes", [2, 4, 9, 20])
def test_the_area_is_of_each_mode_against_all_the_rest(modes):
    probabilities = np.random.default_rng(0).dirichlet(np.ones(modes), 10 * modes)
    truth, classes = np.arange(10 * modes) % modes, [Label(str(mode)) for mode in range(modes)]
    areas = [metrics.roc_auc_score(truth == mode, probabilities[:, mode]) for mode in range(modes)]
    scores, _ = measure(np.log(probabilities), truth, classes)
    assert scores["auroc"] == pytest.approx(np.mean(areas))
