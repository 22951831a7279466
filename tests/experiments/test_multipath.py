from types import SimpleNamespace

import numpy as np

from experiments.common import Experiment
from experiments.multipath import ablation, claims, runs, scores
from jaxbearing.data.protocols.plan import Plan, Split
from jaxbearing.methods.settings import settings_of


def curves(*losses):
    return {"class": {"validation_loss": np.array(losses)}}


def test_the_best_epoch_ignores_those_that_never_ran(make_result):
    result = make_result("a", [1, 1], curves=curves([3, 1, 2, np.nan], [4, 3, 2, 1]))
    assert runs.best_epoch(result) == 3


def test_shortening_keeps_the_start_of_each_stretch_and_the_whole_test():
    split = Split(np.array([[0, 100, 900], [1, 0, 30]]), (np.array([[0, 0, 90]]),), 0, 7)
    (short,) = ablation.shorten(Plan((split,), ""), window=10).splits
    assert short.train.tolist() == [[0, 100, 100 + 10 * ablation.WINDOWS], [1, 0, 30]]
    assert short.tests is split.tests


def test_steadiness_tells_a_sum_over_time_from_a_look_at_one_instant():
    images = np.random.default_rng(0).standard_normal((2000, 2, 64))
    summing = SimpleNamespace(log_probabilities=lambda x: x.sum(axis=2))
    glancing = SimpleNamespace(log_probabilities=lambda x: x[:, :, 0])
    assert ablation.steadiness(summing, images) == 1
    assert abs(ablation.steadiness(glancing, images) - 0.5) < 0.03


def test_each_ablation_differs_from_the_others_and_trains_as_long(tmp_path, monkeypatch):
    monkeypatch.setattr(ablation, "dataset", lambda: SimpleNamespace(fs=12_000))
    variants = dict(ablation.variants(Experiment("", tmp_path)))
    assert len({str(settings_of(method)) for method in variants.values()}) == len(variants) == 9
    seen = [
        method.learner.epochs * len(range(0, 1024 * (ablation.WINDOWS - 1) + 1, method.shift(1024)))
        for method in variants.values()
    ]
    assert max(seen) / min(seen) < 1.02


def test_verdicts_go_against_the_paper_when_the_raw_window_wins(tmp_path, monkeypatch, make_result):
    def made_up(name, values, loss, losses):
        each = {"accuracy": values, "steadiness": values, "loss": [loss] * 3}
        each = {score: np.array(entries) for score, entries in each.items()}
        return make_result(name, values, scores=each, curves=curves(losses))

    poor = made_up(runs.WAVELET, [0.8, 0.81, 0.82], 0.5, [3, 2, 1])
    good = made_up(runs.RAW, [0.99, 0.991, 0.992], 0.1, [1, 2, 3])
    parts = dict.fromkeys(["denoising", "overlap", *ablation.NETWORK_PARTS], good)
    monkeypatch.setattr(claims, "repeats", lambda _: [poor, good])
    monkeypatch.setattr(claims, "mixed_speeds", lambda _: [])
    monkeypatch.setattr(claims, "ablations", lambda _: {ablation.WHOLE: poor} | parts)
    monkeypatch.setattr(claims, "silhouette", lambda _, name: float(name == runs.RAW))
    claims.judge_claims(Experiment("", tmp_path))

    table = (tmp_path / "tables/claims.md").read_text("utf-8")
    assert "| Accuracy | 98.71 | 81.00 | fails |" in table
    assert "| It takes fewer epochs | 27, 40 | 3.0, 1.0 | fails |" in table
    assert (table.count("| fails |"), table.count("| reversed |")) == (6, 7)
    assert scores.figures(good)["worst"] == "99.00"
