"""Sample rates, as files state them and as time columns imply them."""

import math
from typing import NamedTuple

import numpy as np

from jaxbearing.errors import InputError

# Below this, a bare `fs` is more likely a shaft's frequency, and a time is not in seconds.
LOWEST_UNLABELLED_RATE = 100.0
_SAME = 1e-3
SECONDS = {
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds"], 1.0),
    **dict.fromkeys(["ms", "msec", "millis", "milliseconds"], 1e-3),
    **dict.fromkeys(["us", "\u03bcs", "usec", "micros", "microseconds"], 1e-6),
    **dict.fromkeys(["ns", "nanoseconds"], 1e-9),
    **dict.fromkeys(["min", "minutes"], 60.0),
}


class Rate(NamedTuple):
    """A sample rate, and the share by which the file's rounding may have moved it."""

    hz: float
    tolerance: float = 0.0

    def agrees(self, hz: float) -> bool:
        """Whether `hz` could be this same rate."""
        return math.isclose(self.hz, hz, rel_tol=max(self.tolerance, _SAME))


def settle(found: Rate | None, given: float | None) -> float | None:
    """The rate to use, given what the file and the user say. They must not conflict."""
    if given is None:
        return None if found is None else found.hz
    if not 0 < given < math.inf:
        raise InputError(f"the sample rate must be a positive number of Hz, not {given:g}.")
    if found is not None and not found.agrees(given):
        raise InputError(
            f"its sample rate is {found.hz:g} Hz, which conflicts with the {given:g} Hz given. "
            "Correct the given rate (--fs), or leave it out."
        )
    return float(given)


def from_interval(seconds: float, rounding: float = 5e-6) -> Rate | None:
    """The rate of a stated time step, unless its relative `rounding` leaves too much doubt.

    >>> from_interval(1.52588e-05).hz
    65536.0
    >>> from_interval(0.000039, rounding=0.013) is None
    True
    """
    if not 1e-12 < seconds < math.inf:
        return None
    exact = _roundest(1 / seconds, 1e-9)
    if exact.is_integer():
        return Rate(exact, min(rounding, 0.03))
    return Rate(_roundest(1 / seconds, rounding), rounding) if rounding <= 2 * _SAME else None


def from_times(times: np.ndarray, seconds: float = 1.0) -> Rate | None:
    """The rate of evenly spaced times, which may be rounded to far coarser than one step.

    Args:
        seconds: The length of the times' unit.

    >>> from_times(np.round(np.arange(20480) / 20480, 3)).hz
    20480.0
    """
    times = np.asarray(times, np.float64)
    if not np.isfinite(times).all():
        raise _uneven(np.argmin(np.isfinite(times)), "has no value")
    steps = np.diff(times)
    least, most = steps.min(initial=np.inf), steps.max(initial=0)
    if least < 0:
        raise _uneven(np.argmin(steps) + 1, "runs backwards")
    if least:
        ticks, elapsed = np.arange(len(times), dtype=np.float64), times - times[0]
    else:  # Where a rounded time repeats, only the samples at which it ticks over tell the time.
        ticks = np.arange(1, len(times), dtype=np.float64)[steps > 0]
        elapsed = np.cumsum(steps[steps > 0])
        elapsed -= elapsed[:1]
    if len(ticks) < 2:
        return None
    if most > 1.6 * least and most > 1.6 * np.quantile(steps[steps > 0], 0.99, method="lower"):
        raise _uneven(np.argmax(steps) + 1, "has a gap")
    step, scatter = _fit_line(ticks, elapsed)
    if scatter > step / 2 and scatter > 1.1 * _resolution(times):
        raise _uneven(np.argmax(np.abs(steps - step)) + 1, "is least regular")
    doubt = max(scatter, 0.0 if least else step) / float(elapsed[-1])
    precision = doubt * max(0.05, 3 / math.sqrt(len(ticks))) + 1e-9
    return Rate(_roundest(1 / (step * seconds), precision), doubt)


def _fit_line(x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """The slope by least squares, and the range of the residuals. They take the place of `x`."""
    x -= x.mean()
    slope = float(np.einsum("i,i", x, y) / np.einsum("i,i", x, x))
    x *= slope
    x -= y
    return slope, float(np.ptp(x))


def _uneven(sample: np.integer, what: str) -> InputError:
    return InputError(
        f"the time steps are uneven: the time or counter column {what} at sample {sample:,}. "
        "Export one continuous, evenly sampled stretch."
    )


def _resolution(times: np.ndarray) -> float:
    """The step that the latest times were rounded to, in decimal or by single precision."""
    tail = times[-1000:]
    for step in 10.0 ** np.arange(0, -10, -1):
        if np.abs(tail / step - np.round(tail / step)).max() < 0.01 and np.ptp(times) >= step:
            return float(step)
    single = tail.astype(np.float32)
    return float(np.spacing(np.abs(single).max())) if (single == tail).all() else 0.0


def _roundest(value: float, tolerance: float) -> float:
    """The number with the fewest digits within a relative `tolerance` of `value`."""
    rounded = (float(f"{value:.{digits}g}") for digits in range(1, 18))
    return next(number for number in rounded if abs(number - value) <= tolerance * value)
