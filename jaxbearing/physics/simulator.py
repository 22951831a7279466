"""A seeded physical model of what an accelerometer beside a rolling bearing measures.

A defect is struck once per passing element, with slip, and each strike rings the structure's
resonances (McFadden and Smith's model). The rest of the machine is there to mislead: shaft, gear
and mains lines, coloured noise that swells with the shaft and the mains, and stray impacts.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from jaxtyping import Complex, Float

from jaxbearing.errors import InputError
from jaxbearing.physics.geometry import FaultOrders

Seed = int | tuple[int, ...]
Samples = Float[np.ndarray, " samples"]

MODES = FaultOrders._fields
RESONANCES = 5
HARMONICS = 5


class Fault(NamedTuple):
    """A local defect.

    Attributes:
        mode: `inner`, `outer`, `ball` or `cage`.
        level_db: Power of its ringing, relative to the machine's noise.
        arc: Degrees of shaft rotation between an element entering the defect and leaving it.
        slip: The fraction by which the cage lags its nominal speed.
    """

    mode: str
    level_db: float = 0.0
    arc: float = 2.0
    slip: float = 0.005


@dataclass(frozen=True, eq=False)
class Machine:
    """Everything about a rig but its bearing's fault. Amplitudes are relative to its noise.

    Attributes:
        resonances: Natural frequencies in Hz.
        paths: How strongly each mode's strikes, and lastly all else, excite each resonance.
        lines: Amplitudes of the shaft's, the gear mesh's and the mains' harmonics.
        swell: Depth to which the shaft, and twice the mains frequency, modulate the noise.
        strays: Impacts per second that have nothing to do with the bearing.
    """

    resonances: Float[np.ndarray, " resonance"]
    damping: Float[np.ndarray, " resonance"]
    paths: Float[np.ndarray, "source resonance"]
    lines: Float[np.ndarray, "3 harmonic"]
    teeth: int
    mains: float
    swell: tuple[float, float]
    strays: float

    @classmethod
    def random(cls, fs: float, seed: Seed = 0) -> Self:
        """A machine whose resonances a sensor sampled at `fs` can hear."""
        rng = np.random.default_rng(seed)
        places = (np.arange(RESONANCES) + rng.uniform(0.15, 0.85, RESONANCES)) / RESONANCES
        return cls(
            resonances=fs * (0.06 + 0.36 * places),
            damping=rng.uniform(0.02, 0.06, RESONANCES),
            paths=rng.lognormal(0, 0.7, (len(MODES) + 1, RESONANCES)),
            lines=rng.lognormal(-0.7, 0.6, (3, HARMONICS)) / np.arange(1, HARMONICS + 1),
            teeth=int(rng.integers(13, 48)),
            mains=float(rng.choice([50, 60])),
            swell=(rng.uniform(0, 0.3), rng.uniform(0, 0.2)),
            strays=rng.uniform(0, 3),
        )

    def reassembled(self, seed: Seed) -> Self:
        """The same machine after a change of bearing, which shifts everything a little."""
        rng = np.random.default_rng(seed)
        return replace(
            self,
            resonances=self.resonances * rng.lognormal(0, 0.01, self.resonances.shape),
            paths=self.paths * rng.lognormal(0, 0.1, self.paths.shape),
            lines=self.lines * rng.lognormal(0, 0.2, self.lines.shape),
        )

    def response(self, source: int, hz: Float[np.ndarray, " bin"]) -> Complex[np.ndarray, " bin"]:
        """The frequency response from one row of `paths` to the sensor."""
        ratio = hz[None, :] / self.resonances[:, None]
        friction = 2j * self.damping[:, None] * ratio
        return (self.paths[source, :, None] * friction / (1 - ratio**2 + friction)).sum(0)


def simulate(
    machine: Machine,
    *faults: Fault,
    orders: FaultOrders,
    rpm: float,
    fs: float,
    seconds: float,
    seed: Seed = 0,
) -> Samples:
    """The acceleration of a machine with any number of faults, in units of its noise.

    >>> from jaxbearing.physics.geometry import fault_orders
    >>> rig = {"orders": fault_orders("6205"), "rpm": 1800, "fs": 12_000, "seconds": 2}
    >>> simulate(Machine.random(12_000), Fault("outer"), **rig).shape
    (24000,)
    """
    if not (min(rpm, fs) > 0 and 2 <= fs * seconds < np.inf):
        raise InputError("rpm, fs and seconds must be positive, and give at least two samples.")
    rng = np.random.default_rng(seed)
    time = np.arange(round(fs * seconds)) / fs
    hz = np.fft.rfftfreq(time.size, 1 / fs)
    turns = _shaft_turns(rng, time, rpm)
    mains = machine.mains * time + rng.uniform()
    samples = _lines(rng, machine, turns, mains, (fs / 2) / (rpm / 60), (fs / 2) / machine.mains)
    samples += _noise(rng, machine, turns, mains, hz, seconds)
    for fault in faults:
        if fault.mode not in MODES:
            raise InputError(f"Cannot simulate {fault.mode!r}. Choose from: {', '.join(MODES)}.")
        strikes = _strikes(rng, fault, orders, turns)
        ringing = _filter(strikes, machine.response(MODES.index(fault.mode), hz))
        samples += 10 ** (fault.level_db / 20) * _unit_power(ringing)
    return samples.astype(np.float32)


def _shaft_turns(rng: np.random.Generator, time: Samples, rpm: float) -> Samples:
    """Revolutions so far, of a shaft whose speed hunts slowly by 0.05%."""
    hz = rng.uniform(0.1, 0.5)
    hunting = 0.0005 * _wave(hz * time + rng.uniform()) / (2 * np.pi * hz)
    return rpm / 60 * (time + hunting) + rng.uniform()


def _lines(
    rng: np.random.Generator,
    machine: Machine,
    turns: Samples,
    mains: Samples,
    top_order: float,
    top_mains_harmonic: float,
) -> Samples:
    """The harmonics below half the sample rate. An eccentric gear modulates the mesh."""

    def family(amplitudes: np.ndarray, cycles: Samples, top: float) -> Samples:
        total = np.zeros_like(cycles)
        for harmonic, amplitude in enumerate(amplitudes[: int(top)], start=1):
            total += amplitude * _wave(harmonic * cycles + rng.uniform())
        return total

    shaft, mesh, hum = machine.lines
    gear = family(mesh, machine.teeth * turns, top_order / machine.teeth) * (1 + 0.4 * _wave(turns))
    return family(shaft, turns, top_order) + gear + family(hum, mains, top_mains_harmonic)


def _noise(
    rng: np.random.Generator,
    machine: Machine,
    turns: Samples,
    mains: Samples,
    hz: Float[np.ndarray, " bin"],
    seconds: float,
) -> Samples:
    """Random forces and stray impacts, coloured by the structure and by a low rumble."""
    by_shaft, by_mains = machine.swell
    force = rng.standard_normal(turns.size)
    force *= 1 + by_shaft * _wave(turns + rng.uniform()) + by_mains * _wave(2 * mains)
    strays = rng.integers(turns.size, size=rng.poisson(machine.strays * seconds))
    force[strays] += rng.normal(0, np.sqrt(0.02 * turns.size / seconds), strays.size)
    rumble = 2 / (1 + 1j * hz / (0.02 * hz[-1]))
    return _unit_power(_filter(force, 0.4 + rumble + machine.response(-1, hz)))


def _strikes(
    rng: np.random.Generator, fault: Fault, orders: FaultOrders, turns: Samples
) -> Samples:
    """The force on the defect: a weak impulse as an element enters it, a strong one on leaving."""
    nominal = getattr(orders, fault.mode)
    # A lagging cage passes the outer race less often, and the inner race more often.
    order = nominal + fault.slip * (orders.outer if fault.mode == "inner" else -nominal)
    gaps = rng.normal(1, 0.005, int(1.1 * order * turns[-1]) + 2) / order
    at = np.cumsum(gaps) - rng.uniform() / order
    # A defect that moves passes through the load zone, with the shaft or with the cage.
    passes = {"inner": 1, "ball": orders.cage * (1 - fault.slip)}.get(fault.mode, 0)
    load = 0.15 + np.maximum(0, 0.3 + 0.7 * _wave(passes * at + passes * rng.uniform(0, 10))) ** 1.5
    size = load * rng.lognormal(0, 0.2, at.size)
    if fault.mode == "ball":
        size[::2] *= 0.6  # It strikes the two races in turn, and the inner one is further away.
    force = np.zeros_like(turns)
    for shift, weight in (0, -0.5), (fault.arc / 360, 1):
        index = np.searchsorted(turns, at + shift)
        heard = (index > 0) & (index < turns.size)
        np.add.at(force, index[heard], weight * size[heard])
    return force


def _wave(cycles: np.ndarray) -> np.ndarray:
    """A cosine, in float32 for speed once the whole cycles are gone."""
    return np.cos(2 * np.pi * (cycles - np.floor(cycles)).astype(np.float32))


def _filter(force: Samples, response: Complex[np.ndarray, " bin"]) -> Samples:
    return np.fft.irfft(np.fft.rfft(force) * response, force.size)


def _unit_power(samples: Samples) -> Samples:
    return samples / (samples.std() or 1.0)
