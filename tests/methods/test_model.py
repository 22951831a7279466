import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import resample_poly

import jaxbearing
from jaxbearing import InputError
from jaxbearing.data.cwru import sets

FS = 12_000
NOISE = np.random.default_rng(0).standard_normal(FS)


def test_new_recordings_get_their_mode_and_severity(quick_model, ringing):
    for mode, severity in ringing.classes:
        found = quick_model.predict(ringing(mode, severity, seed=7))
        assert (found.mode, found.at_least) == (mode, severity == 3.0)
        assert found.severity == (severity and pytest.approx(severity, abs=0.1))
        assert 0.9 < found.confidence < 1


@pytest.mark.parametrize(
    "samples",
    [NOISE, NOISE[:1024], np.cumsum(NOISE), np.zeros(FS), np.full(FS, 0.1)]
    + [np.sin(2 * np.pi * hz * np.arange(FS) / FS) for hz in (500, 2000, 5500)],
)
def test_a_signal_unlike_the_training_data_is_unknown(quick_model, samples):
    found = quick_model.predict(samples, fs=FS)
    assert (found.mode, found.severity, found.confidence) == ("unknown", None, 0)
    assert set(found.windows.mode) == {"unknown"}


def test_single_windows_and_mild_noise_are_familiar(quick_model, ringing):
    samples = ringing("outer", seed=7).samples
    assert {quick_model.predict(row, fs=FS).mode for row in samples.reshape(16, -1)} == {"outer"}
    assert quick_model.predict(samples[:FS] + 0.1 * samples.std() * NOISE, fs=FS).mode == "outer"


@given(st.floats(-25, 25), st.floats(-1e4, 1e4))
def test_gain_and_offset_change_nothing(quick_model, ringing, decades, offset):
    samples = ringing("inner", 1.0, seed=7).samples
    plain = quick_model.predict(samples, fs=FS)
    found = quick_model.predict((samples + offset) * 10**decades, fs=FS)
    assert found.mode == plain.mode
    assert found.confidence == pytest.approx(plain.confidence, abs=1e-4)


def test_a_long_recording_that_changes_is_followed_window_by_window(quick_model, ringing):
    parts = [ringing("healthy", samples=192 * 1024), ringing("outer", samples=384 * 1024)]
    foreign = np.random.default_rng(1).standard_normal(32 * 1024)
    samples = np.concatenate([*(part.samples for part in parts), foreign, np.zeros(32 * 1024)])
    found = quick_model.predict(samples, fs=FS)
    assert found.windows.mode.tolist() == ["healthy"] * 192 + ["outer"] * 384 + ["unknown"] * 64
    assert found.windows.start[300] == pytest.approx(300 * 1024 / FS)
    assert (found.mode, found.confidence) == ("outer", pytest.approx(0.6, abs=0.02))
    assert (
        len(json.loads(json.dumps(found.to_json(windows=True), allow_nan=False))["windows"]) == 640
    )


def test_a_higher_rate_is_resampled(quick_model, ringing):
    samples = resample_poly(ringing("inner", 3.0, seed=7).samples, 64, 15)
    found = quick_model.predict(samples, fs=51_200)
    assert (found.mode, found.at_least, len(found.windows.mode)) == ("inner", True, 16)


@pytest.mark.parametrize(
    ("samples", "fs", "message"),
    [
        (NOISE, 8000, "8000 Hz is too low.*reach 6000 Hz"),
        (NOISE[:4095], 48_000, "4,095 samples are fewer than the 4,096"),
        (NOISE, None, "does not state its sample rate"),
        (NOISE.reshape(2, -1), FS, "one channel"),
        ([], FS, "one channel"),
        (np.append(NOISE, np.nan), FS, "missing"),
        (jaxbearing.Recording(NOISE, FS), 24_000, "conflicts"),
    ],
)
def test_unusable_signals_are_refused(quick_model, samples, fs, message):
    with pytest.raises(InputError, match=f"^array: .*{message}"):
        quick_model.predict(samples, fs=fs)


def test_features_for_any_rig_are_judged_in_place_of_the_spectrum(ringing, quick_method):
    def crest(windows):
        return np.log(np.abs(windows.samples).max(axis=1) / windows.samples.std(axis=1))[:, None]

    def knocking(recording):
        knocks = 12 * recording.samples.std() * (np.arange(len(recording.samples)) % 512 == 0)
        return replace(recording, samples=recording.samples + knocks, mode="knock")

    recordings = [ringing("healthy"), knocking(ringing("healthy", seed=1))]
    other_rig = knocking(ringing("outer"))
    for any_rig, mode in (False, "unknown"), (True, "knock"):
        method = replace(quick_method, features=crest, any_rig=any_rig)
        model = jaxbearing.train(recordings, method=method)
        assert model.predict(other_rig).mode == mode
    slower = model.predict(other_rig.samples, fs=10_000)
    assert (slower.mode, slower.windows.start[1]) == ("knock", 0.1024)
    with pytest.raises(InputError, match="Record at 10000 Hz or more"):
        model.predict(other_rig.samples, fs=8000)


@pytest.mark.real_data
def test_a_model_of_three_loads_knows_the_fourth_and_no_other_rig(real_data):
    model = jaxbearing.train("cwru", condition=[0, 1, 2])
    held = sets.cwru([3]).recordings
    assert [model.predict(each).mode for each in held] == [each.mode for each in held]
    foreign = jaxbearing.load_dataset(real_data / "hit-sm" / "manifest.csv").recordings
    assert {model.predict(each).mode for each in foreign} == {"unknown"}
    moved = sets.load(sets.select(end="drive end", position=["3:00", "12:00"], fs=FS))
    assert sum(model.predict(each).mode not in ("outer", "unknown") for each in moved) <= 2
