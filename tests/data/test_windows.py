import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from jaxbearing import Recording
from jaxbearing.data.windows import cut_windows, place_windows

spans = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 50), st.integers(0, 90)), min_size=1)


@given(spans, st.integers(1, 20), st.integers(1, 25))
def test_windows_are_all_those_that_fit(spans, window, shift):
    expected = [
        [index, start]
        for index, first, stop in spans
        for start in range(first, stop - window + 1, shift)
    ]
    assert place_windows(np.array(spans), window, shift).tolist() == expected


def test_a_large_offset_costs_no_precision():
    wave = 1e-3 * np.sin(np.arange(64.0))
    recordings = [Recording(np.arange(64, dtype=np.int16), 100), Recording(wave + 1e5, 100, rpm=60)]
    windows = cut_windows(recordings, np.array([[1, 8], [0, 0]]), 16)
    np.testing.assert_allclose(windows.samples[0], wave[8:24] - wave[8:24].mean(), atol=1e-9)
    np.testing.assert_array_equal(windows.samples[1], np.arange(16) - 7.5)
    np.testing.assert_array_equal(windows.rpm, [60, np.nan])
