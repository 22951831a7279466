import numpy as np
import pytest

import jaxbearing
from jaxbearing.data.windows import Windows
from jaxbearing.methods.eight_features import EightEnergies, EightStatistics

FS = 12_000.0


def tones(*hz):
    samples = 40 * np.sin(2 * np.pi * np.outer(hz, np.arange(1024)) / FS, dtype=np.float32)
    return Windows(samples, np.full(len(hz), np.nan), np.full((len(hz), 4), np.nan), FS)


def test_a_tone_puts_its_energy_in_the_band_that_holds_it():
    shares = np.exp(EightEnergies()(tones(*(375 + 750 * np.arange(8)))))
    np.testing.assert_allclose(shares.sum(axis=1), 1, atol=1e-3)
    assert shares.diagonal().min() > 0.85  # the two middle bands leak a tenth into each other


def test_a_tone_has_the_statistics_of_a_sine_of_unit_rms():
    statistics = np.sinh(EightStatistics()(tones(FS * 7 / 1024))[0])
    root2 = np.sqrt(2)
    expected = [1, root2, 0, 1.5, root2, np.pi / 2 / root2, np.pi / 2, 1.7188]
    np.testing.assert_allclose(statistics, expected, atol=0.01)


@pytest.mark.real_data
@pytest.mark.parametrize(("name", "least"), [("eight-features", 0.9), ("eight-statistics", 0.8)])
def test_eight_numbers_tell_most_of_cwru_apart(name, least):
    found = jaxbearing.benchmark("cwru", method=name, condition=0, protocol="blocked", splits=1)
    assert found[0].mean > least
