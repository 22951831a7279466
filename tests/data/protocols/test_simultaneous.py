import numpy as np
import pytest

from jaxbearing import InputError, Recording
from jaxbearing.data.dataset import Dataset
from jaxbearing.data.protocols import divide
from jaxbearing.data.windows import place_windows


@pytest.mark.parametrize("protocol", ["random", "blocked"])
@pytest.mark.parametrize("windows", [2, 20])
@pytest.mark.parametrize("file", ["checksum", "source"])
def test_no_instant_trains_on_one_channel_and_tests_on_another(protocol, windows, file):
    recordings = [
        Recording(np.arange(16 * windows), 100, channel=channel, mode=mode, **{file: mode})
        for mode in "ab"
        for channel in "xy"
        for _stretch in range(2)
    ]
    for split in divide(protocol, Dataset("two axes", tuple(recordings)), 16, 5, 0).splits:
        train, test = (place_windows(side, 16).tolist() for side in (split.train, *split.tests))
        for side in train, test:
            assert {index // 2 for index, _ in side} == {0, 1, 2, 3}
        instants = [{(i // 4, i % 2, start) for i, start in side} for side in (train, test)]
        assert instants[0].isdisjoint(instants[1])


def test_too_many_conditions_are_refused():
    recordings = [
        Recording(np.arange(64), 100, mode=mode, condition=rpm)
        for mode in "ab"
        for rpm in range(31)
    ]
    with pytest.raises(InputError, match="at most 30 conditions"):
        divide("condition", Dataset("many speeds", tuple(recordings)), 16, 1, 0)
