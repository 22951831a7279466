import json
import random
from dataclasses import replace

import numpy as np
import pytest

import jaxbearing
from jaxbearing import InputError, Recording
from jaxbearing.evaluation import pieces, store
from jaxbearing.evaluation.scoring import Trial
from jaxbearing.methods.table import get_method

TONES = {("healthy", None): 500, ("inner", 1): 1500, ("inner", 2): 2500, ("outer", None): 4000}


def tones(windows=16, seed=0):
    rng, t = np.random.default_rng(seed), np.arange(windows * 1024) / 12_000
    return [
        Recording(
            np.sin(2 * np.pi * hz * t) + 0.1 * rng.normal(size=len(t)),
            12_000,
            mode=mode,
            severity=severity,
        )
        for (mode, severity), hz in TONES.items()
    ]


def svm(data=None, **options):
    defaults = {"method": "wpe-svm", "protocol": "blocked", "splits": 2}
    return jaxbearing.benchmark(data or tones(), **defaults | options)


@pytest.fixture
def scored(monkeypatch):
    points, score = [], Trial.score
    monkeypatch.setattr(Trial, "score", lambda self, p: points.extend(p) or score(self, p))
    return points


def test_a_sweep_learns_at_a_sound_rate_and_reports_divergence_at_a_wild_one():
    method = get_method("wpe-dnn")
    method = replace(method, learner=replace(method.learner, epochs=10))
    found = svm(method=method, learning_rate=[1e-3, 1e30])
    sound, wild = json.loads(json.dumps(found.to_json(), allow_nan=False))["results"]
    assert (sound["per_split"], sound["diverged"]) == ([1, 1], [])
    assert (wild["per_split"], wild["mean"], wild["diverged"]) == ([None, None], None, [0, 1])
    assert found[0].curves["inner"]["loss"].shape == (2, 10)


def test_shuffled_labels_score_no_better_than_chance():
    rng = np.random.default_rng(0)
    noise = [Recording(rng.normal(size=60 * 1024), 12_000, mode=mode) for mode in "abcd"]
    assert 0.15 < svm(noise, splits=4)[0].mean < 0.35


def test_noise_is_relative_to_the_window_unless_it_is_fixed():
    loud = [replace(recording, samples=1000 * recording.samples) for recording in tones()]
    clean, buried = svm(loud, snr=[None, -40])
    assert (clean.snr_db, clean.mean) == (None, 1)
    assert buried.mean < 0.6
    assert svm(loud, snr=-40, noise="fixed")[0].mean == 1


def test_the_same_seed_gives_the_same_scores_however_many_splits_follow():
    two, three, other = (svm(snr=-22, **o)[0] for o in ({}, {"splits": 3}, {"seed": 1}))
    np.testing.assert_array_equal(two.scores["macro_f1"], three.scores["macro_f1"][:2])
    assert set(two.scores["macro_f1"]).isdisjoint(other.scores["macro_f1"])


def test_finished_results_are_reused_and_only_the_rest_computed(tmp_path, scored):
    first = svm(snr=[0], store=tmp_path)
    second = svm(snr=[0, -20], store=tmp_path)
    assert [point.noise.snr_db for point in scored] == [0, -20]
    assert second[0].to_json(curves=True) == first[0].to_json(curves=True)


def test_a_long_trial_goes_on_from_its_last_piece_with_the_same_numbers(tmp_path, monkeypatch):
    done, score = [], Trial.score

    def interrupted_once(trial, points):
        done.append(len(trial.plan.splits))
        if len(done) == 2:
            raise KeyboardInterrupt
        return score(trial, points)

    whole = svm(snr=-22, splits=5)[0].to_json(curves=True)
    monkeypatch.setattr(Trial, "score", interrupted_once)
    for name, value in ("FEWEST_REPEATS", 2), ("REPEATS_PER_CORE", 0):
        monkeypatch.setattr(pieces, name, value)
    with pytest.raises(KeyboardInterrupt):
        svm(snr=-22, splits=5, store=tmp_path)
    assert svm(snr=-22, splits=5, store=tmp_path)[0].to_json(curves=True) == whole
    assert done == [2, 2, 2, 1]


def test_a_damaged_result_is_computed_again(tmp_path, scored):
    first = svm(store=tmp_path, splits=1)[0].to_json()
    (path,) = tmp_path.glob("[!.]*")
    whole, rng = path.read_bytes(), random.Random(0)
    spoilt = [b"", b"{}", b"[" * 10**5, whole[:-1], whole.replace(b"1.0", b"0.5")]
    for at in rng.sample(range(len(whole)), 5):
        spoilt.append(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
    for content in spoilt:
        path.write_bytes(content)
        assert svm(store=tmp_path, splits=1)[0].to_json() == first
    assert len(scored) == 1 + len(spoilt)


def test_no_change_reuses_a_stale_result(tmp_path, scored, monkeypatch):
    method = get_method("wpe-svm")
    own_code = replace(method, features=lambda windows: np.abs(np.fft.rfft(windows.samples)))
    changes = [
        {},
        {"data": tones(seed=1)},
        {"data": [replace(r, mode=r.mode.replace("outer", "ball")) for r in tones()]},
        {"seed": 1},
        {"splits": 3},
        {"per_class": 3},
        {"protocol": "random"},
        {"method": replace(method, features=replace(method.features, floor=1e-3))},
        {"method": own_code},
        {"method": own_code},
    ]
    for change in changes:
        svm(store=tmp_path, **change)
    edited = store.environment() | {"code_sha256": "other"}
    monkeypatch.setattr(store, "environment", lambda: edited)
    svm(store=tmp_path)
    assert len(scored) == len(changes) + 1


def test_a_window_need_not_be_a_multiple_of_the_bands():
    (result,) = svm(window=1000)
    assert (result.windows["length"], result.mean) == (1000, 1)


def test_default_protocols_say_what_the_data_cannot_show():
    found = svm(protocol=())
    assert [result.protocol for result in found] == ["blocked"]
    assert any("another load or speed" in note for note in found.notes)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"protocol": "condition"}, "needs two conditions"),
        ({"protocol": "shuffled"}, "no protocol named"),
        ({"method": "svm"}, "no method named"),
        ({"splits": 0}, "--splits"),
        ({"splits": 10**12}, "--splits must be from 1 to 10,000"),
        ({"splits": 10_000, "snr": range(51)}, "train 1,020,000 models"),
        ({"snr": range(40), "learning_rate": range(1, 41)}, "1,600 combinations"),
        ({"snr": -1e30}, "--snr"),
        ({"snr": float("nan")}, "--snr"),
        ({"window": 2**20}, "fewer than one window"),
        ({"window": 100}, "--window of 256 or more"),
        ({"data": tones()[:1]}, "1 classes"),
    ],
)
def test_bad_settings_are_named(options, message):
    with pytest.raises(InputError, match=message):
        svm(**options)


@pytest.mark.real_data
def test_the_papers_method_on_the_papers_data():
    (result,) = jaxbearing.benchmark(
        "cwru-paper", condition=1, method="ahdcnn", protocol="random", splits=2, seed=5
    )
    assert result.windows == {"length": 1024, "train": 500, "test": 500}
    assert result.mean > 0.992
