"""Naming a bearing's fault from its vibration, its speed and its geometry, with no training."""

import math
from dataclasses import replace

import numpy as np
from jaxtyping import Real

from jaxbearing.physics.doubts import too_fast
from jaxbearing.physics.evidence import PARTS
from jaxbearing.physics.geometry import FaultOrders
from jaxbearing.physics.spectra import measure_spectra
from jaxbearing.physics.speed import Tachometer
from jaxbearing.physics.verdict import Diagnosis, judge
from jaxbearing.signal.tones import only_tones

MIN_REVOLUTIONS = 10
MIN_SAMPLES = 256
MIN_LEVELS = 16  # A live sensor gives more distinct values than this.
SEGMENT_REVOLUTIONS = 400  # Over more, a drifting speed smears the lines.
SEGMENT_SAMPLES = 2**22
MOST_SEGMENTS = 16
GLANCE = 2**15  # samples, which is enough for the checks that need no fine resolution

Samples = Real[np.ndarray, " samples"]


def diagnose_samples(samples: Samples, fs: float, rpm: float, orders: FaultOrders) -> Diagnosis:
    """Diagnose one channel.

    A long recording is judged in segments, each at its own speed, and the second most alarming
    one speaks for it: one odd stretch cannot raise an alarm, and a quiet one cannot hide it.

    >>> from jaxbearing.physics.geometry import fault_orders
    >>> from jaxbearing.physics.simulator import Fault, Machine, simulate
    >>> rig = {"fs": 12_000, "rpm": 1800, "orders": fault_orders("6205")}
    >>> samples = simulate(Machine.random(12_000), Fault("inner"), seconds=2, **rig)
    >>> diagnose_samples(samples, **rig).verdict
    'inner'
    """
    found = [_diagnose_segment(each, fs, rpm, orders) for each in _segments(samples, fs, rpm)]
    found.sort(key=lambda each: each.urgency, reverse=True)
    first, speaker = found[0], found[1 if len(found) > 1 else 0]
    if first.verdict in PARTS and first.verdict not in (speaker.verdict, *speaker.also):
        if speaker.scores[first.verdict]:
            return first
        reason = f"Only part of the recording points to the {PARTS[first.verdict]}."
        return replace(first, verdict="unclear", reason=reason)
    return speaker


def shaft_rpm(samples: Samples, fs: float, rpm: float, orders: FaultOrders) -> float:
    """The speed near `rpm` that the middle of the recording shows, or else `rpm` itself."""
    segments = _segments(samples, fs, rpm)
    middle = segments[len(segments) // 2]
    if _unusable(middle, fs, rpm, orders):
        return rpm
    spectra = measure_spectra(middle, fs, rpm / 60, max(orders))
    speed = Tachometer(spectra, rpm / 60, orders).near(rpm / 60)
    return 60 * speed.hz if speed else rpm


def _segments(samples: Samples, fs: float, rpm: float) -> list[Samples]:
    """Equal stretches that cover the recording, or that are spread evenly over a very long one."""
    longest = min(max(SEGMENT_REVOLUTIONS * 60 / rpm * fs, 2 * MIN_SAMPLES), SEGMENT_SAMPLES)
    count = max(math.ceil(samples.size / longest), 1)
    length = samples.size // count
    starts = np.linspace(0, samples.size - length, min(count, MOST_SEGMENTS)).astype(int)
    return [samples[start : start + length] for start in starts]


def _diagnose_segment(samples: Samples, fs: float, rpm: float, orders: FaultOrders) -> Diagnosis:
    if reason := _unusable(samples, fs, rpm, orders):
        return Diagnosis("unclear", reason, rpm)
    found = judge(measure_spectra(samples, fs, rpm / 60, max(orders)), rpm, orders)
    if found.verdict == "none" and (reason := too_fast(_glance(samples), fs, rpm, orders)):
        return replace(found, verdict="unclear", reason=reason)
    return found


def _unusable(samples: Samples, fs: float, rpm: float, orders: FaultOrders) -> str | None:
    revolutions = samples.size / fs * rpm / 60
    if round(revolutions, 1) < MIN_REVOLUTIONS or samples.size < MIN_SAMPLES:
        return (
            f"There are only {revolutions:.1f} revolutions in {samples.size} samples, and it "
            f"takes {MIN_REVOLUTIONS} revolutions and {MIN_SAMPLES} samples."
        )
    if fs / 2 < max(orders) * rpm / 60:
        return f"A sample rate of {fs:g} Hz is too low to show this bearing at {rpm:g} rpm."
    still = np.mean(samples[1:] == samples[:-1]) > 0.5 or not np.ptp(_glance(samples))
    if still or np.unique(samples).size < MIN_LEVELS:
        return "The signal hardly moves: the sensor is dead, or the machine has stopped."
    if only_tones(_glance(samples)):
        return "The signal is nothing but a few tones: the sensor picks up only hum."
    return None


def _glance(samples: Samples) -> Samples:
    """The middle of a segment, without its offset."""
    middle = samples[max(samples.size - GLANCE, 0) // 2 :][:GLANCE]
    return middle - middle.mean(dtype=np.float64)
