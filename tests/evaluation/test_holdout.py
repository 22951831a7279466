from dataclasses import replace

import numpy as np
import pytest

import jaxbearing
from jaxbearing import InputError


@pytest.mark.parametrize(
    ("columns", "protocols"),
    [
        ([], ["blocked"]),
        (["condition"], ["condition"]),
        (["bearing_id"], ["bearing", "blocked"]),
    ],
)
def test_the_strictest_protocol_gives_the_score(ringing, quick_method, columns, protocols):
    recordings = [
        ringing(*label, seed=seed, **dict.fromkeys(columns, name))
        for label in ringing.classes
        for seed in (1, 2)
        for name in [str(seed) if columns == ["condition"] else f"{label}{seed}"]
    ]
    model = jaxbearing.train(recordings, method=quick_method)
    assert [(each.protocol, each.score) for each in model.held_out] == [(p, 1) for p in protocols]


def test_noise_is_tried_where_only_the_mode_can_be_held_out(ringing, quick_method):
    labels = [("healthy", None), ("healthy", None), ("inner", 1.0), ("inner", 3.0)]
    recordings = [
        ringing(*label, seed=seed, samples=2048, bearing_id=str(seed))
        for seed, label in enumerate(labels)
    ]
    model = jaxbearing.train(recordings, method=replace(quick_method, own_noise=True))
    assert [(each.protocol, each.metric) for each in model.held_out] == [
        ("bearing", "mode_accuracy")
    ]


def test_labels_that_mean_nothing_give_a_low_score_and_a_low_confidence(ringing, quick_method):
    same = ringing("outer", samples=2**19)
    halves = zip("ab", np.split(same.samples, 2), strict=True)
    recordings = [replace(same, mode=mode, samples=samples) for mode, samples in halves]
    model = jaxbearing.train(recordings, method=quick_method)
    assert model.held_out[0].score == pytest.approx(0.5, abs=0.1)
    assert model.predict(recordings[0]).windows.confidence.mean() < 0.6


def test_nothing_is_learned_from_a_fixed_test_set(ringing, quick_method):
    training = [ringing(mode, split="train") for mode in ("healthy", "outer")]
    test = [ringing("healthy", seed=1, split="test"), ringing("inner", 1.0, split="test")]
    model = jaxbearing.train(training + test, method=quick_method)
    alone = jaxbearing.train([replace(r, split=None) for r in training], method=quick_method)
    assert [(h.protocol, h.score, h.unknown) for h in model.held_out] == [("fixed", 0.5, 0.5)]
    assert [model.predict(each) for each in test] == [alone.predict(each) for each in test]


def test_a_mode_may_not_be_called_unknown(ringing, quick_method):
    recordings = [ringing("healthy"), replace(ringing("outer"), mode="Unknown")]
    with pytest.raises(InputError, match="Rename that mode"):
        jaxbearing.train(recordings, method=quick_method)


def test_a_model_that_did_without_orders_loads_and_asks_for_none(ringing, quick_method, tmp_path):
    method = replace(
        quick_method, features=np.negative, needs_orders=True, fallback=quick_method.features
    )
    jaxbearing.train([ringing("healthy"), ringing("outer")], method=method, out=tmp_path)
    model = jaxbearing.load(tmp_path, method)
    assert model.predict(ringing("outer", seed=7)).mode == "outer"
    assert any("did without" in note for note in model.notes)
