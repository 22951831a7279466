"""`forest`: a random forest on statistics and envelope peaks.

After Vieira, Bauler, Rosa and Silva (arXiv 2509.22267), but with nothing that a sensor's gain
would change: no RMS or peak value, and peaks as depths of modulation in the whitened signal.
"""

from dataclasses import dataclass
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from jaxtyping import Array, Float

from jaxbearing.data.windows import Windows
from jaxbearing.methods.estimator import Estimator
from jaxbearing.methods.method import Method
from jaxbearing.signal.envelope import envelope_spectra, harmonic_peaks
from jaxbearing.signal.statistics import STATISTICS, time_statistics

UNITLESS = slice(STATISTICS.index("skewness"), None)


@dataclass(frozen=True)
class StatisticsAndPeaks:
    """The six statistics with no unit, then the peaks at the harmonics of each fault order."""

    harmonics: int = 5

    @partial(jax.jit, static_argnums=0)
    def __call__(self, windows: Windows) -> Float[Array, "n features"]:
        statistics = time_statistics(windows.samples)[:, UNITLESS]
        if not self.harmonics:
            return statistics
        spectra = envelope_spectra(windows.samples, windows.fs, windows.rpm, levels=1)[:, 0]
        orders = jnp.kron(windows.orders, np.arange(1.0, self.harmonics + 1)[None])
        return jnp.hstack([statistics, harmonic_peaks(spectra, orders)])


def forest() -> Method:
    """The strongest published method on bearings that training has not seen."""
    from sklearn.ensemble import RandomForestClassifier

    return Method(
        "forest",
        StatisticsAndPeaks(),
        Estimator(RandomForestClassifier(class_weight="balanced")),
        "Six time-domain statistics and the envelope spectrum's peaks at five harmonics of each "
        "fault order go to a random forest of 100 trees.",
        scaling="none",
        window_seconds=1.0,
        needs_orders=True,
        fallback=StatisticsAndPeaks(harmonics=0),
    )
