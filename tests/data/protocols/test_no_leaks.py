"""Whatever the data, no protocol puts a sample, or what else it separates, on both sides."""

from dataclasses import replace
from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

from jaxbearing.data.dataset import Dataset
from jaxbearing.data.protocols import PROTOCOLS, divide
from jaxbearing.data.protocols.plan import ImpossibleError, limit_training
from jaxbearing.data.recording import Recording

WINDOW = 16
seeds = st.integers(0, 2**31 - 1)


@st.composite
def datasets(draw):
    """Bearings with several labels, sensors and lengths, some of them in one file."""
    rng = np.random.default_rng(draw(seeds))
    modes = ["healthy", "inner", "outer"][: draw(st.integers(2, 3))]
    conditions, sensors = range(draw(st.integers(2, 3))), "ab"[: draw(st.integers(1, 2))]
    wears, was_healthy, has_neighbours = (draw(st.booleans()) for _ in range(3))
    recordings = []

    def record(**known):
        samples = np.zeros(rng.integers(WINDOW, 12 * WINDOW))
        side = rng.choice(["train", "test"])
        recordings.append(Recording(samples, 1000.0, split=side, **known))

    for mode in modes:
        for specimen in range(draw(st.integers(1 if mode == "healthy" else 2, 5))):
            for condition, point in product(conditions, sensors):
                name = f"{mode}{specimen}"
                own = {"condition": condition, "point": point, "bearing_id": name}
                if mode == "healthy":
                    record(mode=mode, source=f"{name}-{condition}", **own)
                    continue
                for severity in (1.0, 2.0) if wears else (1.0 + specimen % 2,):
                    source = f"{name}-{severity}-{condition}"
                    record(mode=mode, severity=severity, source=source, **own)
                if was_healthy:
                    record(mode="healthy", source=f"{name}-new-{condition}", **own)
                if has_neighbours:
                    far = {"point": "far", "bearing_id": f"far{specimen % 2}"}
                    record(mode="healthy", source=source, **own | far)
    return Dataset("drawn", tuple(recordings))


def plan_of(protocol, dataset, seed, count=3):
    try:
        return divide(protocol, dataset, WINDOW, count, seed)
    except ImpossibleError:
        reject()


def sides_of(plan):
    return [(split.train, test) for split in plan.splits for test in split.tests]


def samples_in(spans):
    return {(index, at) for index, start, stop in spans.tolist() for at in range(start, stop)}


def recordings_in(dataset, spans):
    return [dataset.recordings[index] for index in spans[:, 0]]


@pytest.mark.parametrize("protocol", PROTOCOLS)
@given(dataset=datasets(), seed=seeds)
def test_no_sample_is_on_both_sides(protocol, dataset, seed):
    everything = samples_in(
        np.array([(i, 0, len(r.samples)) for i, r in enumerate(dataset.recordings)])
    )
    for train, test in sides_of(plan_of(protocol, dataset, seed, count=2)):
        learned, tested = samples_in(train), samples_in(test)
        assert learned and tested
        assert not learned & tested
        assert learned | tested <= everything


@pytest.mark.parametrize("protocol", PROTOCOLS)
@given(dataset=datasets(), seed=seeds)
def test_more_repeats_leave_the_first_as_they_were(protocol, dataset, seed):
    few, many = (plan_of(protocol, dataset, seed, count) for count in (1, 3))
    assert {split.repeat for split in many.splits} == {0, 1, 2}
    for one, other in zip(few.splits, many.splits, strict=False):
        np.testing.assert_equal(one, other)


@pytest.mark.parametrize("protocol", PROTOCOLS)
@given(dataset=datasets(), seed=seeds, per_class=st.integers(1, 6))
def test_a_limit_only_takes_training_windows_away(protocol, dataset, seed, per_class):
    plan = plan_of(protocol, dataset, seed, count=1)
    limited = limit_training(plan, dataset, WINDOW, per_class)
    labelled = dataset.without_severities() if plan.modes_only else dataset
    for before, after in zip(plan.splits, limited.splits, strict=True):
        np.testing.assert_equal(after.tests, before.tests)
        kept = samples_in(after.train)
        assert kept <= samples_in(before.train)
        assert len(kept) == WINDOW * len(after.train)
        windows = (before.train[:, 2] - before.train[:, 1]) // WINDOW
        available = np.bincount(labelled.targets[before.train[:, 0]], windows)
        counts = np.bincount(labelled.targets[after.train[:, 0]])
        np.testing.assert_equal(counts, np.minimum(available, per_class))


@given(datasets(), seeds)
def test_blocked_leaves_a_gap_around_one_stretch(dataset, seed):
    for train, test in sides_of(plan_of("blocked", dataset, seed)):
        assert len(set(train[:, 0])) == len(train)
        assert not samples_in(train + np.array([[0, -WINDOW, WINDOW]])) & samples_in(test)


@given(datasets(), seeds)
def test_condition_tests_every_ordered_pair_of_different_conditions(dataset, seed):
    pairs = []
    for sides in sides_of(plan_of("condition", dataset, seed, count=1)):
        (learned,), (tested,) = ({r.condition for r in recordings_in(dataset, s)} for s in sides)
        pairs.append((learned, tested))
    assert sorted(pairs) == sorted(permutations({r.condition for r in dataset.recordings}, 2))


@given(datasets(), seeds)
def test_no_bearing_is_on_both_sides_unless_it_is_the_only_healthy_one(dataset, seed):
    plan = plan_of("bearing", dataset, seed)
    healthy = {r.bearing_id for r in dataset.recordings if r.mode == "healthy"}
    for sides in sides_of(plan):
        train, test = (recordings_in(dataset, side) for side in sides)
        shared = {r.bearing_id for r in train} & {r.bearing_id for r in test}
        assert shared == (healthy if len(healthy) == 1 else set())
        assert bool(shared) == bool(plan.notes)
        assert {r.source for r in train} & {r.source for r in test} <= {
            r.source for r in dataset.recordings if r.bearing_id in shared
        }
        for side in train, test:
            assert {r.mode for r in side} == {r.mode for r in dataset.recordings}


@given(datasets(), seeds)
def test_fixed_follows_the_data(dataset, seed):
    for train, test in sides_of(plan_of("fixed", dataset, seed)):
        assert {r.split for r in recordings_in(dataset, train)} == {"train"}
        assert {r.split for r in recordings_in(dataset, test)} == {"test"}
        assert len(train) + len(test) == len(dataset.recordings)


@given(datasets())
def test_one_condition_is_impossible(dataset):
    recordings = tuple(replace(recording, condition=1.0) for recording in dataset.recordings)
    with pytest.raises(ImpossibleError, match="cannot show what another load"):
        divide("condition", Dataset("one", recordings), WINDOW, 1, 0)
