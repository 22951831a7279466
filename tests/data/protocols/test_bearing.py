from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from jaxbearing.data.dataset import Dataset
from jaxbearing.data.protocols import divide, prescribed_window
from jaxbearing.data.protocols.plan import ImpossibleError
from jaxbearing.data.recording import Recording
from jaxbearing.data.sources import load_dataset

FAULTS = ("inner", "outer", "ball")


def dataset_of(*rows):
    recordings = (
        Recording(np.zeros(400), 100.0, mode=mode, severity=severity, bearing_id=bearing_id)
        for mode, severity, bearing_id in rows
    )
    return Dataset("rows", tuple(recordings))


def two_sensors():
    recordings = []
    for end, mode, size, load, point in product("LR", FAULTS, (1, 2, 3), range(4), "LR"):
        name = f"{end} {mode} {size}"
        faulty = Recording(np.zeros(400), 100.0, f"{name} {load}", point=point, bearing_id=name)
        faulty = replace(faulty, mode=mode, severity=size)
        healthy = replace(faulty, mode="healthy", severity=None, bearing_id=point)
        recordings.append(faulty if point == end else healthy)
    return Dataset("any name", tuple(recordings))


def assert_published_protocol(dataset):
    plan = divide("bearing", dataset, 16, 100, 0)
    assert (plan.metric, plan.modes_only) == ("auroc", True)
    assert prescribed_window("bearing", dataset) == dataset.fs
    assert [split.repeat for split in plan.splits] == list(range(100))
    draws, sensors = [], []
    for split in plan.splits:
        train, test = (
            [dataset.recordings[i] for i in s[:, 0]] for s in (split.train, *split.tests)
        )
        for side, sizes in (train, 2), (test, 1):
            faults = Counter((r.point, r.mode) for r in side if r.mode != "healthy")
            assert list(faults.values()) == [4 * sizes] * 6
            healthy = Counter(r.point for r in side if r.mode == "healthy")
            assert list(healthy.values()) == [12 * sizes]
            sensors += healthy
        assert not {r.source for r in train} & {r.source for r in test}
        draws.append(frozenset(r.bearing_id for r in test if r.mode != "healthy"))
    assert draws[::2] == draws[1::2]
    assert len(set(draws)) > 45
    assert sensors[0::4] == sensors[3::4] and sensors[1::4] == sensors[2::4]
    assert all(one != other for one, other in zip(sensors[::2], sensors[1::2], strict=True))


def test_healthy_signals_beside_faults_give_the_published_protocol():
    assert_published_protocol(two_sensors())


@pytest.mark.real_data
def test_cwru_both_ends_gives_the_published_protocol(real_data):
    assert_published_protocol(load_dataset("cwru-both-ends"))


def test_severity_counts_only_where_each_has_two_bearings():
    rows = [("healthy", None, "h"), ("inner", 1, "a"), ("inner", 1, "b"), ("inner", 2, "c")]
    assert divide("bearing", dataset_of(*rows), 16, 2, 0).modes_only
    dataset = dataset_of(*rows, ("inner", 2, "d"))
    plan = divide("bearing", dataset, 16, 2, 0)
    assert (plan.modes_only, plan.metric) == (False, "accuracy")
    assert prescribed_window("bearing", dataset) is None


def test_healthy_recordings_with_no_id_are_one_bearing():
    rows = [("healthy", None, None)] * 2 + [("inner", 1, "a"), ("inner", 1, "b")]
    plan = divide("bearing", dataset_of(*rows), 16, 1, 0)
    assert "one healthy bearing" in plan.notes[0]
    assert set(plan.splits[0].train[:, 0]) & set(plan.splits[0].tests[0][:, 0]) == {0, 1}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([("healthy", None, "h"), ("inner", 1, None), ("inner", 2, None)], "bearing_id column"),
        ([("healthy", None, "h"), ("inner", 1, "a"), ("inner", 2, "a")], "has one of inner"),
        ([("healthy", None, "a"), ("inner", 1, "a"), ("inner", 1, "b")], "no division"),
    ],
)
def test_impossible_says_what_scores_cannot_show(rows, cause):
    with pytest.raises(ImpossibleError, match=f"{cause}.*cannot show"):
        divide("bearing", dataset_of(*rows), 16, 1, 0)
