import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import butter, fftconvolve, sosfilt

from jaxbearing.physics import diagnosis
from jaxbearing.physics.diagnosis import diagnose_samples
from jaxbearing.physics.geometry import FaultOrders, fault_orders
from jaxbearing.physics.simulator import MODES, Fault, Machine, simulate

FS, RPM, SECONDS, ORDERS = 12_000, 1750, 5, fault_orders("6205")


def machine(*faults, seed=0, seconds=SECONDS, orders=ORDERS, fs=FS, rpm=RPM):
    rig = {"orders": orders, "rpm": rpm, "fs": fs, "seconds": seconds}
    return simulate(Machine.random(fs, seed), *faults, **rig, seed=seed + 1)


def impacts(order):
    """Exactly periodic ringing, made without the simulator."""
    train = np.zeros(FS * SECONDS)
    train[np.arange(0, train.size, FS * 60 / RPM / order).astype(int)] = 1
    ringing = fftconvolve(train, np.exp(-np.arange(200) / 12) * np.sin(1.6 * np.arange(200)))
    return 2 * ringing[: train.size] / ringing.std()


def judge(x, rpm=RPM, orders=ORDERS, fs=FS):
    return diagnose_samples(x, fs, rpm, orders)


@given(st.sampled_from(MODES), st.integers(0, 99), st.floats(0.98, 1.02))
def test_a_fault_is_named_alone_with_the_speed_a_little_off(mode, seed, error):
    found = judge(machine(Fault(mode, 3), seed=seed), RPM * error)
    assert (found.verdict, found.also) == (mode, ())
    assert found.rpm == pytest.approx(RPM if found.speed_confirmed else RPM * error, rel=0.003)


@given(st.integers(0, 9999))
def test_a_healthy_machine_raises_no_alarm(seed):
    assert judge(machine(seed=seed)).verdict == "none"


def test_noise_seldom_passes_for_lines():
    noises = np.random.default_rng(0).normal(size=(40, FS * SECONDS))
    assert sum(any(judge(x).scores.values()) for x in noises) <= 1


@pytest.mark.parametrize(("fs", "rpm", "seconds"), [(5000, 600, 3), (100_000, 3300, 1)])
def test_other_rates_speeds_and_bearings(fs, rpm, seconds):
    rig = {"fs": fs, "rpm": rpm, "orders": FaultOrders(7.7, 5.3, 6.4, 0.408)}
    verdicts = [judge(machine(Fault(m, 6), seconds=seconds, **rig), **rig).verdict for m in MODES]
    assert verdicts == list(MODES)


def test_the_speed_is_found_from_five_percent_off():
    turns = np.arange(FS * SECONDS) * RPM / 60 / FS
    x = machine(Fault("inner", 3)) + np.sin(2 * np.pi * turns) + np.sin(6 * np.pi * turns)
    found = judge(x, 1.05 * RPM)
    assert (found.verdict, found.rpm) == ("inner", pytest.approx(RPM, rel=0.001))


def test_impacts_with_no_slip_survive_the_removal_of_lines():
    assert judge(machine() + impacts(ORDERS.outer)).verdict == "outer"


@pytest.mark.parametrize("mode", ["inner", "outer", "ball"])
def test_sidebands_decide_between_equal_orders(mode):
    orders = ORDERS._replace(ball=1.005 * getattr(ORDERS, "outer" if mode == "outer" else "inner"))
    assert judge(machine(Fault(mode, 3), orders=orders), orders=orders).verdict == mode


def test_a_second_fault_is_mentioned():
    found = judge(machine(Fault("outer", 4), Fault("inner", 3)))
    assert {found.verdict, *found.also} == {"inner", "outer"}
    assert "evidence of its own" in found.reason


@pytest.mark.parametrize(
    ("order", "reason"),
    [
        (4.3, "fits no fault"),
        (ORDERS.inner / 2, "fits no fault"),
        (ORDERS.outer / 3, "fits no fault"),
        (1, "step with the shaft"),
        (100 / (RPM / 60), "step with 50 Hz mains"),
    ],
)
def test_other_impacts_are_unclear(order, reason):
    found = judge(machine() + impacts(order))
    assert found.verdict == "unclear"
    assert reason in found.reason


@pytest.mark.parametrize(("mode", "error"), [("inner", 1.15), ("ball", 0.87)])
def test_a_wrong_speed_does_not_turn_one_fault_into_another(mode, error):
    assert judge(machine(Fault(mode, 3)), RPM * error).verdict == "unclear"


@pytest.mark.parametrize(("mode", "error"), [("outer", 2 / 3), ("inner", 3 / 2)])
def test_a_fault_on_anothers_order_is_told_by_the_true_speed(mode, error):
    turns = np.arange(FS * SECONDS) * RPM / 60 / FS
    shaft = np.sin(2 * np.pi * np.outer([1, 2, 3, 4], turns)).sum(0) / 2
    found = judge(machine(Fault(mode, 3)) + shaft, RPM * error)
    assert found.verdict == "unclear"
    assert f"fits the {mode} race at {RPM} rpm better" in found.reason


@pytest.mark.parametrize("rpm", [130, 200])
def test_impacts_far_too_fast_for_the_stated_speed_are_unclear(rpm):
    noise = np.random.default_rng(0).normal(size=FS * SECONDS)
    found = judge(noise + impacts(ORDERS.inner), rpm)
    assert found.verdict == "unclear"
    assert "check the rpm" in found.reason
    assert judge(noise, rpm).verdict == "none"


def test_half_the_speed_does_not_name_a_fault_by_its_faint_subharmonic():
    """Half a 6205's outer order is a third of its inner one."""
    phase = 2 * np.pi * ORDERS.inner * RPM / 60 * np.arange(FS * SECONDS) / FS
    bursts = np.exp(np.cos(phase) + 0.2 * np.cos(phase / 3))
    x = bursts * np.random.default_rng(0).normal(size=phase.size)
    found = judge(x, RPM / 2)
    assert (found.verdict, found.scores["outer"] > 1) == ("unclear", True)
    assert "check the rpm" in found.reason


def test_a_lone_line_at_a_faults_order_does_not_blame_the_rpm():
    swell = 1 + 0.8 * np.cos(2 * np.pi * ORDERS.outer * RPM / 60 * np.arange(FS * SECONDS) / FS)
    found = judge(np.sqrt(swell) * np.random.default_rng(0).normal(size=swell.size))
    assert found.verdict == "unclear"
    assert "is at the outer race's order" in found.reason


def test_hard_knocks_neither_hide_a_fault_nor_make_one():
    knocks = np.zeros(FS * SECONDS)
    knocks[[9000, 31_000, 47_000]] = 3000
    assert judge(machine(Fault("outer")) + knocks).verdict == "outer"
    assert judge(machine() + knocks).verdict == "none"


@pytest.mark.parametrize(
    ("x", "fs", "reason"),
    [
        (np.zeros(60_000), FS, "dead"),
        (np.random.default_rng(0).integers(-2, 3, 60_000), FS, "dead"),
        (machine(Fault("outer", 10))[:3000], FS, "revolutions"),
        (np.sin(np.arange(60_000) * 0.0157), FS, "tones"),
        (np.round(9e3 * np.sin(np.outer([0.0262, 0.3], range(60_000))).sum(0)), FS, "tones"),
        (np.zeros(0), FS, "revolutions"),
        (machine()[:1000], 200, "too low"),
        (sosfilt(butter(20, 800, fs=FS, output="sos"), machine()), FS, "reaches only"),
    ],
)
def test_a_recording_that_cannot_tell_is_never_none(x, fs, reason):
    found = judge(x, fs=fs)
    assert found.verdict == "unclear"
    assert reason in found.reason


def test_unit_offset_and_type_change_nothing():
    x = machine(Fault("inner"))
    for other in 1e-25 * x.astype(float), (500 * x + 9000).astype(np.int16):
        assert judge(other).scores == pytest.approx(judge(x).scores, abs=0.01)


@pytest.mark.parametrize(("faulty", "verdict"), [(0, "none"), (1, "unclear"), (2, "outer")])
def test_a_long_recording_needs_two_faulty_segments(faulty, verdict, monkeypatch):
    monkeypatch.setattr(diagnosis, "SEGMENT_SAMPLES", FS * SECONDS)
    parts = [machine(*[Fault("outer", 3)] * (index < faulty), seed=index) for index in range(5)]
    assert judge(np.concatenate(parts)).verdict == verdict
