"""The data set that needs no download: one simulated machine, with ten classes of bearing."""

import hashlib
from collections.abc import Sequence
from itertools import product

from jaxbearing.data.dataset import Dataset, Label
from jaxbearing.data.recording import HEALTHY, Recording
from jaxbearing.errors import InputError
from jaxbearing.physics.geometry import orders_from_geometry
from jaxbearing.physics.simulator import Fault, Machine, simulate

FS = 12_000.0
SECONDS = 3.0
SPEEDS = (1500, 1650, 1800)
BEARINGS_PER_CLASS = 3
ORDERS = orders_from_geometry(elements=9, diameter=7.94, pitch=39.04)
LEVELS_DB = {1.0: -2.0, 2.0: 2.0, 4.0: 6.0}  # by severity: the defect's arc in degrees
CLASSES = (
    Label(HEALTHY),
    *(Label(mode, arc) for mode in ("inner", "outer", "ball") for arc in LEVELS_DB),
)
NOTE = "The data is simulated: a score on it says nothing about real machines."


def simulated(conditions: Sequence[float | str] = ()) -> Dataset:
    """Three bearings of each class at each speed. The conditions are the speeds, in rpm.

    >>> len(simulated([1800]).recordings)
    30
    """
    speeds = {_speed(condition) for condition in conditions} or set(SPEEDS)
    machine = Machine.random(FS)
    plan = product(CLASSES, range(BEARINGS_PER_CLASS), sorted(speeds))
    return Dataset("simulated", tuple(_recording(machine, *each) for each in plan), (NOTE,))


def _speed(condition: float | str) -> int:
    for rpm in SPEEDS:
        if condition in (rpm, str(rpm), f"{rpm}.0"):
            return rpm
    raise InputError(
        f"The simulated data has no condition {condition!r}. "
        f"Choose from these speeds in rpm: {', '.join(map(str, SPEEDS))}."
    )


def _recording(machine: Machine, label: Label, specimen: int, rpm: int) -> Recording:
    seed = CLASSES.index(label), specimen
    arc = label.severity
    faults = [Fault(label.mode, LEVELS_DB[arc], arc, slip=0.004 * specimen)] if arc else []
    samples = simulate(
        machine.reassembled(seed),
        *faults,
        orders=ORDERS,
        rpm=rpm,
        fs=FS,
        seconds=SECONDS,
        seed=(*seed, rpm),
    )
    bearing_id = f"{label} {'ABC'[specimen]}".replace(" ", "-")
    return Recording(
        samples,
        FS,
        source=f"simulated/{bearing_id}-{rpm}",
        checksum=hashlib.sha256(samples.tobytes()).hexdigest(),
        rpm=float(rpm),
        orders=ORDERS,
        mode=label.mode,
        severity=arc,
        condition=float(rpm),
        bearing_id=bearing_id,
    )
