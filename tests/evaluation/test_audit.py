from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import balanced_accuracy_score
from sklearn.neighbors import NearestNeighbors

from jaxbearing.data.dataset import Dataset
from jaxbearing.data.recording import Recording
from jaxbearing.data.sources import load_dataset
from jaxbearing.evaluation.audit import audit, nearest_neighbour_accuracy
from jaxbearing.evaluation.copies import find_copies

MODES = ("healthy", "inner", "outer")


def clean(seed=0, each=6):
    rng = np.random.default_rng(seed)
    return [
        Recording(
            rng.normal(5, rng.uniform(1, 2), rng.integers(3000, 3500)),
            1000.0,
            f"{mode}{number}.npy",
            mode=mode,
        )
        for mode in MODES
        for number in range(each)
    ]


def flagged(recordings):
    return {f.check: f.result for f in audit(Dataset("data", tuple(recordings))) if f.flag}


@given(st.integers(0, 10_000), st.integers(1, 8))
def test_clean_data_raises_no_flag(seed, each):
    assert not flagged(clean(seed, each))


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("check", "change"),
    [
        ("loudness", lambda r: replace(r, samples=r.samples / 10)),
        ("loudness", lambda r: replace(r, samples=r.samples * 0)),
        ("sample rate", lambda r: replace(r, recorded_fs=4000.0)),
        ("length", lambda r: replace(r, samples=r.samples[:1500])),
    ],
)
def test_one_class_that_stands_apart_is_named(mode, check, change):
    found = flagged([change(r) if r.mode == mode else r for r in clean()])
    assert list(found) == [check]
    assert f"gives away {mode}:" in found[check]


def test_a_stray_recording_does_not_hide_a_class():
    recordings = clean(each=12)
    recordings[1:12] = [replace(r, samples=r.samples / 100) for r in recordings[1:12]]
    assert "healthy" in flagged(recordings)["loudness"]


def test_a_rate_that_differs_within_every_class_is_no_shortcut():
    assert not flagged([replace(r, recorded_fs=1e3 * (1 + i % 2)) for i, r in enumerate(clean())])


def test_small_steps_of_loudness_that_label_every_class_are_flagged():
    recordings = [
        replace(r, samples=r.samples / r.samples.std() * 1.5 ** MODES.index(r.mode))
        for r in clean()
    ]
    assert "100% accuracy; chance is 33%" in flagged(recordings)["loudness"]


@given(st.integers(0, 2500), st.floats(0.01, 100), st.sampled_from([np.float32, np.float64]))
def test_copies_are_found_at_any_start_and_gain(start, gain, dtype):
    a, b, c = (recording.samples for recording in clean(each=1))
    copy = np.concatenate([gain * b[start:] + 1, a[::-1]]).astype(dtype)
    assert find_copies([a, b, c, copy]) == [(1, 3)]
    assert find_copies([copy, a, b, c]) == [(0, 2)]


def test_copies_that_open_with_silence_are_found_and_silence_is_no_copy():
    a, b, _ = (np.concatenate([np.zeros(500), r.samples]) for r in clean(each=1))
    assert find_copies([a, b, a, np.zeros(900), np.zeros(900), a[:20]]) == [(0, 2)]


def test_neighbouring_stretches_and_a_shared_hum_are_no_copies():
    hum = 100 * np.sin(np.arange(6000) * 2 * np.pi / 10)
    signal = hum + np.random.default_rng(0).normal(0, 2, 6000)
    assert find_copies([signal[:3000], signal[3000:]]) == []


def test_duplicates_are_named():
    recordings = clean()
    recordings.append(replace(recordings[0], source="again.npy", mode="outer"))
    assert "healthy0.npy and again.npy" in flagged(recordings)["duplicates"]


@given(st.integers(0, 10_000))
def test_nearest_neighbour_accuracy_matches_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    targets = rng.integers(3, size=40)
    values = rng.normal(targets, 0.6)
    nearest = NearestNeighbors(n_neighbors=1).fit(values[:, None]).kneighbors()[1][:, 0]
    expected = balanced_accuracy_score(targets, targets[nearest])
    assert nearest_neighbour_accuracy(values, targets) == pytest.approx(expected)


def test_chance_is_one_in_the_number_of_classes():
    assert "33.3% on the 3 classes" in audit(Dataset("data", tuple(clean())))[-1].result


@pytest.mark.real_data
def test_the_known_shortcuts_of_real_data_are_caught(real_data):
    found = flagged(load_dataset("cwru-paper", conditions=[0]).recordings)
    assert list(found) == ["sample rate"]
    assert "healthy: 48000 Hz" in found["sample rate"]
    found = flagged(load_dataset(real_data / "hit-sm" / "manifest.csv").recordings)
    assert list(found) == ["loudness"]
    assert "gives away healthy" in found["loudness"]
