"""Overall vibration levels, which standards and alarm limits are written in."""

import re
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
from jaxtyping import Float, Real

from jaxbearing.errors import InputError
from jaxbearing.signal.welch import averaged_power

VELOCITY_BAND = (10.0, 1000.0)  # Hz, as is usual for machines of 600 rpm and more
_BLOCK_SECONDS = 2.0
_ACCELERATIONS = {"g": 9.80665, "mg": 9.80665e-3, "m/s2": 1.0, "mm/s2": 1e-3, "in/s2": 0.0254}
_VELOCITIES = {"m/s": 1.0, "mm/s": 1e-3, "in/s": 0.0254}
UNITS = (*_ACCELERATIONS, *_VELOCITIES)
_SPELLINGS = {"gs": "g", "m/s/s": "m/s2", "ms-2": "m/s2", "ips": "in/s", "-": "", "eu": ""}


class Levels(NamedTuple):
    """RMS acceleration in m/s² over all frequencies, and velocity in mm/s in `VELOCITY_BAND`."""

    acceleration: float
    velocity: float


def known_unit(unit: str | None) -> str | None:
    """The entry of `UNITS` that a spelling stands for.

    >>> known_unit("[m/s²]"), known_unit("G"), known_unit("V")
    ('m/s2', 'g', None)
    """
    name = _plain(unit)
    return name if name in UNITS else None


def settle_unit(stated: str | None, given: str | None) -> str | None:
    """The unit of a file's samples, where the file or the user or both have named it.

    >>> settle_unit("G", "g"), settle_unit("-", "g"), settle_unit("V", None)
    ('g', 'g', 'V')
    """
    if given and _plain(stated) not in ("", _plain(given)):
        raise InputError(f"it states the unit {stated}, but {given} was given. Give no unit.")
    return given or stated


def measure_levels(
    samples: Real[np.ndarray, " samples"], fs: float, unit: str | None
) -> Levels | None:
    """The levels of a signal, or None if its unit is neither acceleration nor velocity."""
    name = known_unit(unit)
    if name is None or samples.size < 2:
        return None
    hz, power = _power_spectrum(samples, fs)
    omega = 2 * np.pi * hz
    if name in _VELOCITIES:
        power = power * (_VELOCITIES[name] * omega) ** 2
        acceleration = np.sqrt(power.sum())
    else:
        power = power * _ACCELERATIONS[name] ** 2
        acceleration = _ACCELERATIONS[name] * samples.std(dtype=np.float64)
    band = (hz >= VELOCITY_BAND[0]) & (hz <= VELOCITY_BAND[1])
    return Levels(
        float(acceleration), 1000 * float(np.sqrt((power[band] / omega[band] ** 2).sum()))
    )


def _plain(unit: str | None) -> str:
    name = re.sub(r"[\s^*()\[\]']", "", normalize("NFKC", unit or "").lower()).replace("sec", "s")
    return _SPELLINGS.get(name, name)


def _power_spectrum(
    samples: Real[np.ndarray, " samples"], fs: float
) -> tuple[Float[np.ndarray, " bins"], Float[np.ndarray, " bins"]]:
    """Frequencies, and each one's part of the variance."""
    length = min(samples.size, max(round(_BLOCK_SECONDS * fs), 2))
    taper = np.hanning(length + 2)[1:-1]
    power = 2 * averaged_power(samples, taper) / (length * (taper**2).sum())
    return np.fft.rfftfreq(length, 1 / fs), power
