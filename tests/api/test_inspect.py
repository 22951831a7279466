import json

import numpy as np
import pytest
import scipy.stats

from jaxbearing import InputError, inspect

FS = 12_000
X, Y = np.random.default_rng(0).normal(size=(2, 6000))
TONE = np.sin(2 * np.pi * 50 * np.arange(6000) / FS)


def with_stretch(value):
    return np.concatenate([Y[:100], np.full(50, value), Y[150:]])


@pytest.mark.parametrize(
    ("samples", "kinds"),
    [
        (Y, []),
        (TONE, []),
        ((TONE * 100).round().astype(np.int8), []),
        ((Y * 5).round(), []),
        (Y * 1e-30, []),
        (Y.clip(-2.5, 2.5), ["clipping"]),
        (TONE.clip(None, 0.5), ["clipping"]),
        (with_stretch(0), ["gap"]),
        (with_stretch(np.nan), ["gap"]),
        (np.full(6000, 0.1), ["dead"]),
        (np.sign(Y), ["dead"]),
        (np.full(6000, np.nan), ["gap", "dead"]),
        (X, ["duplicate"]),
        (9.81 * X + 1, ["duplicate"]),
        (Y[:500], ["short"]),
    ],
)
def test_flags(tmp_path, samples, kinds):
    np.savez(tmp_path / "x.npz", first=X, second=samples, fs=FS)
    found = inspect(tmp_path / "x.npz")
    assert [[flag.kind for flag in channel.flags] for channel in found.channels] == [[], kinds]
    json.dumps(found.to_json(), allow_nan=False)


def test_statistics_keep_their_precision_under_an_offset(tmp_path):
    samples = (1e4 + np.resize(X, 600_000)).astype(np.float32)
    np.save(tmp_path / "x.npy", samples)
    exact = samples.astype(float)
    kurtosis = scipy.stats.kurtosis(exact, fisher=False)
    expected = exact.mean(), exact.std(), exact.min(), exact.max(), kurtosis
    assert inspect(tmp_path / "x.npy").channels[0].statistics == pytest.approx(expected)


def test_uneven_times_are_flagged_and_give_no_rate(tmp_path):
    np.savez(tmp_path / "x.npz", time=np.delete(np.arange(6001) / FS, 70), acc=X)
    (channel,) = inspect(tmp_path / "x.npz").channels
    assert channel.fs is None
    assert "gap at sample 70" in channel.flags[0].message


def test_one_channel_and_a_conflicting_rate(tmp_path):
    np.savez(tmp_path / "x.npz", a=X, b=X, fs=FS)
    (channel,) = inspect(tmp_path / "x.npz", channel="b").channels
    assert (channel.position, channel.flags[0].kind) == (1, "duplicate")
    with pytest.raises(InputError, match=r"x\.npz.*conflicts"):
        inspect(tmp_path / "x.npz", fs=500)


def test_the_page_shows_names_as_text(tmp_path):
    np.savez(tmp_path / "x.npz", **{"<b>$x": with_stretch(np.nan), "short": X[:99]})
    inspect(tmp_path / "x.npz", out=tmp_path / "plots")
    page = (tmp_path / "plots" / "report.html").read_text("utf-8")
    assert "&lt;b&gt;$x" in page
    assert "<b>$x" not in page
    assert page.count("<img") == len(list((tmp_path / "plots").glob("*.png"))) == 2


@pytest.mark.real_data
@pytest.mark.parametrize("name", ["cwru/97.mat", "cwru/105.mat", "ims/2004.02.12.10.32.39"])
def test_sound_recordings_raise_no_flag(real_data, name):
    assert not any(channel.flags for channel in inspect(real_data / name).channels)
