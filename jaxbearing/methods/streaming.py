"""A lone window to its prediction, through one compiled program.

For one window, a call into JAX or NumPy costs more than its arithmetic. So the features, the
networks and the calibration are traced together, with the weights as constants, and NumPy tests
the window's familiarity while that program runs.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, cast

import jax
import jax.numpy as jnp
import numpy as np
from jax.extend.core import jaxpr_as_fun
from jaxtyping import Array, Float

from jaxbearing.data.recording import Recording
from jaxbearing.data.windows import Windows, without_offset
from jaxbearing.methods.calibration import Calibration
from jaxbearing.methods.examining import usable
from jaxbearing.methods.extraction import require_orders
from jaxbearing.methods.familiarity import Familiarity
from jaxbearing.methods.fitting import Classifier, FittedHead
from jaxbearing.methods.hierarchy import modes_of
from jaxbearing.methods.network import Network, applying
from jaxbearing.methods.prediction import Prediction, Verdicts, verdicts
from jaxbearing.methods.signatures import levels_and_hum

_CPU_OPTIONS = {
    "xla_cpu_prefer_vector_width": 512,
    # One step after another, since handing a step to another core takes longer than doing it.
    "xla_cpu_scheduler_type": "CPU_SCHEDULER_TYPE_MEMORY_OPTIMIZED",
}
_KNOWN = 5  # the rpm and the four orders
_FOUND = len(Verdicts._fields) + 1  # and whether the window is usable


@dataclass(frozen=True, eq=False)
class Stream:
    """A trained model, for windows of one length and rate that come one at a time.

    Each array that crosses to the device or back costs microseconds, so one row goes each way.
    """

    classifier: Classifier
    familiarity: Familiarity
    calibration: Calibration
    window: int
    fs: float

    @cached_property
    def compiles(self) -> bool:
        """Whether the method is JAX throughout."""
        method = self.classifier.method
        if not isinstance(method.learner, Network):
            return False
        try:
            jax.eval_shape(method.features, self._windows(self._blank))
        except Exception:  # whatever features written in NumPy raise when they are traced
            return False
        return True

    def predict(self, recording: Recording) -> Prediction:
        """What `Model.predict` says of the recording's first window."""
        method, row = self.classifier.method, self._blank.copy()
        require_orders(method, [recording])
        row[:, :-_KNOWN] = without_offset(recording.samples[None, : self.window])
        if recording.rpm or recording.orders:
            row[:, -_KNOWN:] = recording.rpm or np.nan, *(recording.orders or [np.nan] * 4)
        running = self._program(row)
        levels, hum = levels_and_hum(row[:, :-_KNOWN])
        signature = np.asarray(running)[None, _FOUND:] if method.any_rig else levels
        resembled = self.familiarity.resembled(signature)
        mode, severity, at_least, confidence, alive = np.asarray(running)[:_FOUND].tolist()
        if hum or not alive or mode not in resembled:
            return Prediction.of_window(recording.source)
        name = self._modes[int(mode)]
        return Prediction.of_window(recording.source, name, severity, bool(at_least), confidence)

    @cached_property
    def _modes(self) -> list[str]:
        return modes_of(self.classifier.classes)[0]

    @cached_property
    def _program(self) -> Callable[[np.ndarray], Array]:
        on_cpu = jax.default_backend() == "cpu"
        return jax.jit(self._judge, compiler_options=_CPU_OPTIONS if on_cpu else None)

    def _judge(self, row: Float[Array, "1 values"]) -> Float[Array, " found"]:
        method, windows = self.classifier.method, self._windows(row)
        features: Any = jnp.asarray(method.features(windows), jnp.float32)
        joint = _joint(self.classifier, features)
        found = verdicts(joint, self.classifier.classes, self.calibration)
        signature = [features.ravel()] if method.any_rig else []
        return jnp.hstack([*found, usable(windows, features), *signature], dtype=float)

    @cached_property
    def _blank(self) -> np.ndarray:
        return np.full((1, self.window + _KNOWN), np.nan, np.float32)

    def _windows(self, row: Array | np.ndarray) -> Windows:
        return Windows(row[:, :-_KNOWN], row[:, -_KNOWN], row[:, 1 - _KNOWN :], float(self.fs))


def _joint(classifier: Classifier, features: Any) -> Any:
    """The log-probabilities, but with even odds among the severities of each mode that loses."""
    make = cast(Network, classifier.method.learner).module

    def logits(fitted: FittedHead) -> Any:
        forward = partial(applying(make(fitted.head.outputs)), fitted.learned.state)
        return _folded(forward, fitted.scaler(features[0])[None]).astype(jnp.float32)

    first, *others = classifier.heads
    joint = classifier.prior + first.head.say(logits(first))
    leader = joint.argmax()
    for fitted in others:
        asked = jnp.asarray(fitted.head.output_of)[leader] >= 0
        even = partial(jnp.zeros, (1, fitted.head.outputs), jnp.float32)
        joint += fitted.head.say(jax.lax.cond(asked, partial(logits, fitted), even))
    return joint


def _folded(function: Callable[[Array], Array], x: Any) -> Array:
    """`function(x)`, with all that does not depend on `x` done now. XLA would leave much of it."""
    steps = jaxpr_as_fun(jax.make_jaxpr(function)(x))
    with jax.ensure_compile_time_eval():
        (result,) = steps(x)
    return result
