from dataclasses import replace

import numpy as np
import pytest

import jaxbearing
from jaxbearing.data.dataset import Dataset
from jaxbearing.data.recording import Recording
from jaxbearing.data.windows import Windows
from jaxbearing.methods.envelope import FaultLines
from jaxbearing.methods.speeds import at_true_speeds
from jaxbearing.physics.geometry import fault_orders
from jaxbearing.physics.simulator import Fault, Machine, simulate

ORDERS = fault_orders("6205")


def modulated(order, fs=12_000.0, rpm=1800.0, depth=0.8):
    """Noise whose power swings at one order."""
    time = np.arange(8192) / fs
    swing = 1 + depth * np.cos(2 * np.pi * order * rpm / 60 * time)
    samples = np.sqrt(swing) * np.random.default_rng(0).standard_normal(len(time))
    return Windows(samples[None].astype("f4"), np.float32([rpm]), np.float32([ORDERS]), fs)


def rig(seed, modes, *, fs=12_000.0, rpm=1800.0, orders=ORDERS, names=None):
    recordings = []
    for index, mode in enumerate(modes):
        faults = [] if mode == "healthy" else [Fault(mode, 2.0)]
        known = {"fs": fs, "rpm": rpm, "orders": orders}
        samples = simulate(Machine.random(fs, seed), *faults, seconds=3, seed=index, **known)
        recordings.append(Recording(samples, mode=(names or modes)[index], **known))
    return recordings


@pytest.mark.parametrize("fault", range(3))
@pytest.mark.parametrize("slip", [0.99, 1.0, 1.012])
def test_a_line_shows_at_its_own_fault_alone(fault, slip):
    features = np.array(FaultLines()(modulated(slip * ORDERS[fault]))[0])
    assert features[fault, 0] > 1.2
    features[fault, 0] = 0
    assert features[:, :3].max() < 0.5


def test_features_hold_at_another_gain_speed_and_rate():
    here = modulated(ORDERS.outer)
    expected = np.asarray(FaultLines()(here)[0])
    quiet = replace(here, samples=here.samples * 1e-5)
    np.testing.assert_allclose(FaultLines()(quiet)[0], expected, atol=0.01)
    for elsewhere in modulated(ORDERS.outer, rpm=1013.0), modulated(ORDERS.outer, fs=20_480.0):
        assert float(FaultLines()(elsewhere)[0, 1, 0]) == pytest.approx(expected[1, 0], abs=0.2)


def test_silence_has_no_lines():
    silent = replace(modulated(1), samples=np.zeros((1, 8192), "f4"))
    np.testing.assert_array_equal(FaultLines()(silent), 0)


def test_a_saved_model_names_the_modes_of_another_rig(tmp_path):
    """One mode has a label of the user's own, which the simulator cannot supply."""
    modes, names = ["healthy", "inner", "outer"], ["healthy", "bpfi", "outer"]
    jaxbearing.train(rig(1, modes, names=names), method="envelope", out=tmp_path / "model")
    model = jaxbearing.load(tmp_path / "model")
    orders = fault_orders("elements=12,diameter=6,pitch=40")
    others = rig(2, modes, fs=25_600.0, rpm=1130.0, orders=orders)
    assert [model.predict(recording).mode for recording in others] == names
    for nominal in 1090.0, 1180.0:
        assert [model.predict(replace(each, rpm=nominal)).mode for each in others] == names
    for hz in [50], [50, 150, 1234.5], [0]:
        hum = np.cos(2 * np.pi * np.outer(hz, np.arange(76_800) / 25_600)).sum(0)
        assert model.predict(replace(others[0], samples=hum)).mode == "unknown"
    with pytest.raises(jaxbearing.InputError, match="--rpm and --bearing"):
        model.predict(replace(others[0], rpm=None))


def test_only_a_speed_that_is_further_off_than_slip_is_replaced():
    (recording,) = rig(2, ["outer"], rpm=1130.0)
    stated = Dataset("rig", tuple(replace(recording, rpm=rpm) for rpm in (1140.0, 1180.0, None)))
    found = at_true_speeds(stated)
    assert [each.rpm for each in found.recordings] == [1140, pytest.approx(1130, abs=3), None]
    assert "In 1 of 3 recordings" in found.notes[0]


@pytest.mark.real_data
def test_cwru_carries_over_to_hit_sm(real_data):
    model = jaxbearing.train("cwru-both-ends", method="envelope")
    others = jaxbearing.load_dataset(real_data / "hit-sm" / "manifest.csv", orders=ORDERS)
    wrong = [r.mode for r in others.recordings if model.predict(r).mode != r.mode]
    assert len(wrong) <= 2
    assert wrong.count("healthy") <= 1
