import numpy as np
import pytest

from jaxbearing import InputError, read
from jaxbearing.data.reading import read_contents

FS = 12_000
X, Y = np.random.default_rng(0).normal(size=(2, 300)).round(5)
SPECIAL = "***Start_Special***\nWfm_Sclr_Meas\n\t7,5\n***End_Special***\n"


def segment(values, name="acc", step="8,333333E-5", clock="10:00:00,0", first_tag=""):
    header = (
        f"\t\n{first_tag}Channels\t1\t\nSamples\t{len(values)}\t\nTime\t{clock}\t\n"
        f"Y_Unit_Label\tg\t\nX0\t0,0\t\nDelta_X\t{step}\t\n***End_of_Header***\t\t\n"
    )
    return f"{header}X_Value\t{name}\tComment\n" + "".join(f"\t{x}\n" for x in values).replace(
        ".", ","
    )


@pytest.fixture
def saved(tmp_path):
    def save(*parts):
        top = "LabVIEW Measurement\t\nWriter_Version\t2\n***End_of_Header***\t\n"
        (tmp_path / "x.lvm").write_text(top + "".join(parts), newline="\r\n")
        return tmp_path / "x.lvm"

    return save


@pytest.mark.parametrize("first_tag", ["", "Test_Name\tpump\t\n"])
@pytest.mark.parametrize("between", ["", SPECIAL])
def test_segments_are_joined(saved, first_tag, between):
    later = segment(X[150:], clock="10:00:00,0125", first_tag=first_tag)
    recording = read(saved(segment(X[:150]), between, later))
    np.testing.assert_allclose(recording.samples, X)
    assert (recording.fs, recording.unit, recording.channel) == (FS, "g", "acc")


def test_segments_of_other_channels_or_rates_stay_apart(saved):
    path = saved(segment(X), segment(Y, r"mic\2C left"), segment(Y, step="5,000000E-5"))
    found = [(c.name, c.rate.hz, len(c.samples)) for c in read_contents(path).channels]
    assert found == [("acc", FS, 300), ("mic, left", FS, 300), ("acc", 20_000, 300)]


@pytest.mark.parametrize("clocks", [("10:00:00,0", "10:01:00,0"), ("23:59:30,0", "00:00:30,0")])
def test_a_pause_between_segments_is_refused(saved, clocks):
    with pytest.raises(InputError, match="pauses for 60 s after segment 1"):
        read(saved(*(segment(X, clock=clock) for clock in clocks)))


def test_a_first_sample_of_zero_is_no_header(saved):
    assert read(saved(segment([0, *X]))).samples[0] == 0
