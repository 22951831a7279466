import numpy as np
import pytest
from numpy.testing import assert_allclose

from jaxbearing.errors import InputError
from jaxbearing.report import signals
from jaxbearing.report.style import new_figure, to_png

FS = 8192


@pytest.fixture
def ax():
    return new_figure()[1][0]


def test_a_short_waveform_shows_every_sample(ax):
    signals.plot_waveform(ax, [1, -2, 3], 2, "g")
    assert_allclose(ax.lines[0].get_xydata(), [[0, 1], [0.5, -2], [1, 3]])
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Time (s)", "Amplitude (g)")


def test_a_long_waveform_keeps_its_peaks_in_few_points(ax):
    x = np.zeros(1_000_003, np.int16)
    x[300_000], x[-1] = 32767, -32768
    signals.plot_waveform(ax, x, 1000)
    points = ax.collections[0].get_paths()[0].vertices
    assert len(points) < 5000
    assert_allclose(points[points[:, 1].argmax()], [300, 32767], atol=0.5)
    assert_allclose(points[points[:, 1].argmin()], [1000, -32768], atol=0.5)


@pytest.mark.parametrize("length", [1024, 2**15 + 1, 200_001])
@pytest.mark.parametrize("hertz", [1000, FS / 2])
def test_a_sine_has_its_own_amplitude_whatever_the_offset(ax, length, hertz):
    signals.plot_spectrum(ax, 50 + 3 * np.cos(2 * np.pi * hertz * np.arange(length) / FS), FS)
    frequencies, amplitudes = ax.lines[0].get_data()
    assert_allclose(np.interp(hertz, frequencies, amplitudes), 3, rtol=1e-3)
    assert amplitudes[frequencies < 900].max() < 0.01


def test_the_histogram_holds_every_line(ax):
    signals.plot_spectrum_histogram(ax, 3 * np.sin(2 * np.pi * np.arange(1024) / 8))
    shares, edges, _ = ax.patches[0].get_data()
    assert_allclose([shares.sum(), shares[-1], edges[-1]], [1, 1 / 513, 3], rtol=1e-3)


def test_bands_lie_at_their_frequencies(ax):
    signals.plot_band_energies(ax, [0.1, 0.2, 0.3, 0.4], 8000)
    assert_allclose(ax.patches[0].get_data().edges, [0, 1000, 2000, 3000, 4000])


def test_the_axes_of_an_energy_matrix_add_up_to_a_bands_frequency(ax):
    signals.plot_energy_matrix(ax, np.full((4, 8), 1 / 32), 8000)
    assert list(ax.images[0].get_extent()) == [0, 1000, 4000, 0]
    assert_allclose(ax.get_yticks(), [0, 1000, 2000, 3000])


@pytest.mark.parametrize(("space", "scale"), [(np.geomspace, "log"), (np.linspace, "linear")])
def test_a_scalogram_follows_its_frequencies(ax, space, scale):
    signals.plot_scalogram(ax, np.ones((64, 32)), space(5000, 100, 64), 0.08)
    assert ax.get_yscale() == scale
    assert_allclose(ax.get_xlim(), [0, 80], atol=1e-9)
    assert_allclose(ax.get_ylim(), [100, 5000], atol=200)


@pytest.mark.filterwarnings("error")
def test_a_dead_sensor_can_be_drawn():
    figure, axes = new_figure(3, 2)
    signals.plot_waveform(axes[0], np.zeros(9000), FS, r"$\g{$")
    signals.plot_spectrum(axes[1], [0], FS)
    signals.plot_spectrum_histogram(axes[2], np.zeros(99))
    signals.plot_band_energies(axes[3], np.zeros(4), FS)
    signals.plot_energy_matrix(axes[4], np.zeros((2, 2)), FS)
    signals.plot_scalogram(axes[5], np.zeros((3, 3)), [10, 20, 40], 1)
    assert to_png(figure).startswith(b"\x89PNG")
    assert axes[5].collections[0].norm(0) == 0


def test_wrong_shapes_are_named(ax):
    with pytest.raises(InputError, match=r"samples of shape \(2, 9\)"):
        signals.plot_waveform(ax, np.ones((2, 9)), FS)
    with pytest.raises(InputError, match="not empty"):
        signals.plot_spectrum(ax, [], FS)
    with pytest.raises(InputError, match="2 frequencies for 3 rows"):
        signals.plot_scalogram(ax, np.ones((3, 3)), [1, 2], 1)
