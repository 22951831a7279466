import numpy as np
import pytest

from jaxbearing import InputError, Recording
from jaxbearing.data.resampling import resample

RATES = [(48_000, 12_000), (51_200, 12_000), (44_100, 12_000), (12_800, 12_000), (12_000, 20_480)]


def tone(hz, fs, seconds=1.0):
    return np.sin(2 * np.pi * hz * np.arange(int(fs * seconds)) / fs + 1)


@pytest.mark.parametrize(("before", "after"), RATES)
@pytest.mark.parametrize("hz", [100, 5500])
def test_a_tone_keeps_its_amplitude_and_phase(before, after, hz):
    result = resample(Recording(tone(hz, before), before), after)
    assert (result.fs, result.recorded_fs, len(result.samples)) == (after, before, after)
    np.testing.assert_allclose(result.samples[200:-200], tone(hz, after)[200:-200], atol=1e-3)


@pytest.mark.parametrize("before", [48_000, 51_200, 12_800])
@pytest.mark.parametrize("hz", [6010, 6390])
def test_nothing_above_the_new_nyquist_frequency_folds_down(before, hz):
    assert abs(resample(Recording(tone(hz, before), before), 12_000).samples[100:-100]).max() < 1e-4


def test_chunks_join_without_a_seam():
    samples = resample(Recording(tone(1000, 48_000, 12).astype(np.float32), 48_000), 12_000).samples
    assert samples.dtype == np.float32
    np.testing.assert_allclose(samples[100:-100], tone(1000, 12_000, 12)[100:-100], atol=1e-3)


@pytest.mark.parametrize("length", [1, 2, 50, 5000])
def test_an_offset_changes_nothing_even_at_the_ends(length):
    counts = np.random.default_rng(0).integers(-900, 900, length).astype(np.int16)
    plain, offset = (resample(Recording(counts + c, 51_200), 12_000).samples for c in (0, 30_000))
    np.testing.assert_allclose(offset - 30_000, plain, atol=0.01)


def test_the_first_rate_is_remembered_and_absurd_ones_refused():
    recording = Recording(tone(100, 48_000), 48_000)
    assert resample(resample(recording, 24_000), 12_000).recorded_fs == 48_000
    assert resample(recording, 48_000) is recording
    with pytest.raises(InputError, match="too far"):
        resample(recording, 12)
