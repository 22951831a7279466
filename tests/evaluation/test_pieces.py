from types import SimpleNamespace

import numpy as np

from jaxbearing.data.protocols.plan import Plan, Split
from jaxbearing.evaluation.pieces import cut, join
from jaxbearing.evaluation.scoring import Trial


def test_a_repeat_is_never_divided_and_a_usual_trial_is_one_piece():
    def sizes(repeats):
        splits = tuple(Split(None, (), repeat, 0) for repeat in range(repeats) for _ in "abc")
        pieces = cut(Trial(None, "condition", Plan(splits, ""), None, 1024))
        return [(len(piece.plan.splits), piece.plan.splits[-1].repeat) for piece in pieces]

    assert sizes(100) == [(300, 99)]
    assert sizes(201) == [(300, 99), (300, 99), (3, 0)]


def test_a_piece_that_diverged_leaves_a_gap(make_result):
    curves = {"mode": {"loss": np.ones((2, 3))}}
    sound = make_result("a", [0.5, 0.7], curves=curves)
    wild = make_result("a", [np.nan] * 2, scores={"accuracy": np.full(2, np.nan)})
    joined = join(SimpleNamespace(window_counts=dict), [sound, wild, sound])
    np.testing.assert_array_equal(joined.scores["macro_f1"], [0.5, 0.7, np.nan, np.nan, 0.5, 0.7])
    assert joined.diverged == [2, 3]
    assert joined.curves["mode"]["loss"].shape == (4, 3)
