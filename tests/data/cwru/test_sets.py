import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
import scipy.io

from jaxbearing import InputError, load_dataset
from jaxbearing.data.cwru.sets import load, select


def test_only_the_files_of_the_conditions_asked_for_are_needed(tmp_path, monkeypatch):
    monkeypatch.setenv("JAXBEARING_DATA", str(tmp_path))
    files = ", ".join(f"{n}.mat" for n in (97, 105, 118, 130, 169, 185, 197, 209, 222, 234))
    with pytest.raises(InputError, match=f"fetch {files} from"):
        load_dataset("cwru-paper", conditions=["0"])
    with pytest.raises(InputError, match=r"no condition 4\. Choose from: 0, 1, 2, 3"):
        load_dataset("cwru", conditions=["4"])


def test_the_catalogue():
    assert len(select()) == 161
    assert len(select(grade="clear")) == 44
    assert len(select(fs=12_000, end="drive end", position=["3:00", "12:00"])) == 16
    with pytest.raises(InputError, match="no 'speed'"):
        select(speed=1797)


@pytest.mark.real_data
def test_healthy_files_are_resampled_or_passed_off(real_data):
    original = scipy.io.loadmat(real_data / "cwru" / "97.mat")["X097_DE_time"].ravel()
    honest, paper = (load_dataset(name, conditions=[0]) for name in ("cwru", "cwru-paper"))
    assert len(honest.classes) == len(paper.classes) == 10
    np.testing.assert_array_equal(paper.recordings[0].samples, original)
    assert len(honest.recordings[0].samples) == -(-len(original) // 4)
    for dataset in honest, paper:
        rates = [(r.fs, r.recorded_fs) for r in dataset.recordings]
        assert rates == [(12_000, 48_000)] + [(12_000, None)] * 9


@pytest.mark.real_data
def test_a_copy_that_is_not_the_original_is_noted(real_data, tmp_path, monkeypatch):
    for entry in select(fs=12_000, load=0):
        (tmp_path / f"renamed {entry.number}").write_bytes(
            (real_data / "cwru" / entry.file).read_bytes()
        )
    healthy = scipy.io.loadmat(real_data / "cwru" / "97.mat")["X097_DE_time"]
    scipy.io.savemat(tmp_path / "normal.mat", {"X097_DE_time": healthy[:50_000]})
    monkeypatch.setenv("JAXBEARING_DATA", str(tmp_path))
    (note,) = load_dataset("cwru", conditions=[0]).notes
    assert "97.mat (50,000 samples)" in note


@pytest.mark.real_data
def test_both_ends():
    recordings = load_dataset("cwru-both-ends").recordings
    assert set(Counter(r.source for r in recordings).values()) == {2}
    specimens = Counter((r.point, r.mode, r.bearing_id) for r in recordings)
    assert sorted(specimens.values()) == [4] * 18 + [36] * 2
    far, near = (r for r in recordings if r.source == "309.mat")
    assert (far.point, far.mode, far.severity) == ("drive end", "healthy", None)
    assert (near.point, near.mode, near.severity, near.condition) == ("fan end", "outer", 0.014, 1)
    assert (far.orders.inner, near.orders.inner) == pytest.approx((5.4152, 4.9469), abs=1e-3)


@pytest.mark.real_data
def test_files_with_the_variables_of_other_numbers():
    recordings = load(select(severity=0.028, load=0))
    assert [(r.channel, r.mode) for r in recordings] == [
        ("X056_DE_time", "inner"),
        ("X048_DE_time", "ball"),
    ]


@pytest.mark.real_data
def test_loading_imports_no_heavy_library():
    script = (
        "import sys, jaxbearing; jaxbearing.load_dataset('cwru', conditions=[0]); "
        "assert not {'jax', 'pandas', 'scipy.signal'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
