from datetime import datetime

import pytest

from jaxbearing import InputError
from jaxbearing.data.times import parse_times


@pytest.mark.parametrize(
    "texts",
    [
        ["2024-02-03 14:05"],
        ["2024-02-03T16:05:00+02:00"],
        ["2024.02.03.14.05.00"],
        ["2024/2/3 14:05"],
        ["03.02.2024 14:05"],
        ["3 Feb 2024 14:05"],
        ["03/02/2024 14:05", "13/02/2024"],
        ["2/3/2024 2:05 PM", "2/13/2024"],
    ],
)
def test_ways_to_write_one_time(texts):
    assert parse_times(texts)[0] == datetime(2024, 2, 3, 14, 5)


def test_numbers():
    assert parse_times(["9", "10,5", "1,200"]) == [9, 10.5, 1200]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["03/02/2024", "04/02/2024"], "day or the month"),
        (["2024-02-03", "soon"], "'soon' is no date"),
        (["13/02/2024", "02/13/2024"], "no date like the others"),
        (["03/02/24"], "no date"),
    ],
)
def test_doubtful_times_are_refused(texts, message):
    with pytest.raises(InputError, match=message):
        parse_times(texts)
