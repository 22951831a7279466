import numpy as np
import pytest

from jaxbearing import InputError
from jaxbearing.data.rates import from_times
from jaxbearing.data.settings import stated_settings

WRITINGS = {
    "exact": lambda t: t,
    "6 decimals": lambda t: t.round(6),
    "4 decimals": lambda t: t.round(4),
    "3 decimals": lambda t: t.round(3),
    "cut to 3 decimals": lambda t: np.floor(t * 1000 + 1e-9) / 1000,
    "6 digits": lambda t: np.array([float(f"{value:g}") for value in t]),
    "single precision": lambda t: (t + 100).astype(np.float32),
    "since 1970": lambda t: t + 1.7e9,
}


@pytest.mark.parametrize("writing", WRITINGS)
@pytest.mark.parametrize("fs", [1000, 8192, 12_000, 20_480, 44_100, 51_200, 97_656])
def test_rounded_times_give_the_rate(writing, fs):
    assert from_times(WRITINGS[writing](np.arange(30_000) / fs)).hz == pytest.approx(fs, rel=1e-5)


def test_times_in_whole_seconds():
    times = np.floor(0.7 + np.arange(100_000) / 20_480)
    assert from_times(times).hz == 20_480
    assert from_times(times[:15_000]) is None


@pytest.mark.parametrize("fs", [1000, 12_000])
@pytest.mark.parametrize("dropped", [[1], [2500], [4998], range(100, 5000, 37)])
def test_dropped_samples_are_noticed(fs, dropped):
    with pytest.raises(InputError, match="uneven"):
        from_times(np.delete(np.arange(5000) / fs, dropped).round(6))


@pytest.mark.parametrize(
    ("line", "hz"),
    [
        ("SampleRate=51200", 51_200),
        ('"Sampling Rate": 25.6 kS/s', 25_600),
        ("sample_rate_hz\t2000\t2000", 2000),
        ("Sampling frequency [kHz]: 12,8", 12_800),
        ("Abtastrate: 25 600 Hz", 25_600),
        ("Sample interval: 50 us", 20_000),
        ("Sample rate: 50 Hz", 50),
        ("Recorded on rig 2 at fs = 12000 Hz", 12_000),
        ("Heart rate: 120", None),
        ("Flow rate: 300 l/min", None),
        ("Baud rate: 9600", None),
        ("Offset: 500", None),
        ("dt: 2024-01-05", None),
        ("Delta_X\t0.000039", None),
        ("fs: 1000, sample rate: 2000", None),
    ],
)
def test_stated_rates(line, hz):
    rate = stated_settings([line]).rate
    assert (rate and rate.hz) == hz
