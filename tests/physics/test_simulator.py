from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import hilbert

from jaxbearing import InputError
from jaxbearing.physics.geometry import FaultOrders
from jaxbearing.physics.simulator import MODES, Fault, Machine, simulate

ORDERS = FaultOrders(inner=7.3, outer=4.7, ball=5.9, cage=0.39)
RIG = {"orders": ORDERS, "rpm": 1200, "fs": 20_000, "seconds": 5}
MACHINE = Machine.random(20_000, seed=3)


def envelope_line(x, order):
    """The strongest line within 3% of an order: where it is, and its height over the median."""
    spectrum = np.abs(np.fft.rfft(np.abs(hilbert(x)) ** 2))
    axis = np.arange(spectrum.size) / 100
    peak = (spectrum * (np.abs(axis / order - 1) < 0.03)).argmax()
    return axis[peak], spectrum[peak] / np.median(spectrum[1:1000])


@pytest.mark.parametrize(
    ("mode", "order"), list(zip(MODES, [7.3 + 0.094, 4.7 * 0.98, 5.9 * 0.98, 0.382], strict=True))
)
def test_a_fault_strikes_at_its_order_less_slip(mode, order):
    found, height = envelope_line(simulate(MACHINE, Fault(mode, 10, slip=0.02), **RIG), order)
    assert found == pytest.approx(order, abs=0.011)
    assert height > 10 > envelope_line(simulate(MACHINE, **RIG), order)[1]


@pytest.mark.parametrize(("mode", "spacing"), [("inner", 1), ("ball", 0.39)])
def test_a_moving_defect_has_sidebands(mode, spacing):
    x = simulate(MACHINE, Fault(mode, 10, slip=0), **RIG)
    assert envelope_line(x, getattr(ORDERS, mode) + spacing)[1] > 10


def test_level_is_relative_to_the_noise():
    quiet = replace(MACHINE, lines=0 * MACHINE.lines)
    assert simulate(quiet, **RIG).var() == pytest.approx(1, rel=0.01)
    assert simulate(quiet, Fault("outer", 10), **RIG).var() == pytest.approx(11, rel=0.03)


def test_the_seed_fixes_the_samples():
    first, again, other = (simulate(MACHINE, **RIG, seed=seed) for seed in (1, 1, 2))
    assert (first == again).all()
    assert not np.allclose(first, other)


def test_bad_settings_are_refused():
    with pytest.raises(InputError, match="Choose from"):
        simulate(MACHINE, Fault("shaft"), **RIG)
    with pytest.raises(InputError, match="positive"):
        simulate(MACHINE, **RIG | {"rpm": 0})
