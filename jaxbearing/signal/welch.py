"""The averaged spectrum of a whole recording. It is NumPy, so no length needs a compile."""

import numpy as np
from jaxtyping import Float, Real


def averaged_power(
    samples: Real[np.ndarray, " samples"], taper: Float[np.ndarray, " length"]
) -> Float[np.ndarray, " bins"]:
    """The mean squared transform of half-overlapping tapered blocks, held one at a time."""
    length = len(taper)
    starts = np.linspace(0, len(samples) - length, -(-2 * len(samples) // length) - 1).astype(int)
    power = np.zeros(length // 2 + 1)
    for start in starts:
        block = samples[start : start + length].astype(float)
        power += np.abs(np.fft.rfft((block - block.mean()) * taper)) ** 2
    return power / len(starts)
