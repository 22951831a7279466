"""Mode first, then severity: the heads that share the work, and how their answers combine.

What takes log-probabilities works on NumPy arrays, and on JAX arrays inside a compiled program.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int

from jaxbearing.data.dataset import Label

LogProbabilities = Float[np.ndarray, "windows classes"]


class Head(NamedTuple):
    """One model's question: which output each class belongs to, or -1 if it is not asked."""

    name: str
    output_of: Int[np.ndarray, " classes"]

    @property
    def outputs(self) -> int:
        return int(self.output_of.max()) + 1

    def say(self, logits: np.ndarray) -> LogProbabilities:
        """What its answer adds to each class's log-probability."""
        xp, answer = logits.__array_namespace__(), log_softmax(logits.astype(float))
        return xp.where(self.output_of[None] >= 0, answer[:, self.output_of], 0)


def modes_of(classes: Sequence[Label]) -> tuple[list[str], Int[np.ndarray, " classes"]]:
    """The modes in order, and each class's position among them."""
    modes = list(dict.fromkeys(label.mode for label in classes))
    return modes, np.array([modes.index(label.mode) for label in classes])


def choose_heads(classes: Sequence[Label], seen: np.ndarray, *, hierarchical: bool) -> list[Head]:
    """The heads for the classes `seen` in training. A question with one answer gets none."""

    def head(name: str, answers: np.ndarray, asked: np.ndarray) -> Head:
        return Head(name, np.where(asked, np.searchsorted(np.unique(answers[asked]), answers), -1))

    modes, mode_of = modes_of(classes)
    each = np.arange(len(classes))
    if hierarchical:
        heads = [head("mode", mode_of, seen)]
        heads += [head(mode, each, seen & (mode_of == index)) for index, mode in enumerate(modes)]
    else:
        heads = [head("class", each, seen)]
    return [head for head in heads if head.outputs > 1]


def log_softmax(logits: np.ndarray) -> np.ndarray:
    """Rows of log-probabilities that sum to 1."""
    return logits - logits.__array_namespace__().logaddexp.reduce(logits, axis=1, keepdims=True)


def mode_log_probabilities(joint: LogProbabilities, classes: Sequence[Label]) -> np.ndarray:
    """Each mode's log-probability, in the order of `modes_of`."""
    xp, (modes, mode_of) = joint.__array_namespace__(), modes_of(classes)
    columns = [xp.logaddexp.reduce(joint[:, mode_of == mode], axis=1) for mode in range(len(modes))]
    return xp.column_stack(columns)


def given_mode(joint: LogProbabilities, classes: Sequence[Label], mode: np.ndarray) -> np.ndarray:
    """Each class's log-probability once every window has been sent to one mode's head."""
    xp, (_, mode_of) = joint.__array_namespace__(), modes_of(classes)
    return log_softmax(xp.where(mode_of[None] == mode[:, None], joint, -np.inf))


def route(joint: LogProbabilities, classes: Sequence[Label]) -> LogProbabilities:
    """Send each window to the head of its likeliest mode. The largest entry is the verdict."""
    return given_mode(joint, classes, mode_log_probabilities(joint, classes).argmax(axis=1))


def expected_severity(routed: LogProbabilities, classes: Sequence[Label]) -> np.ndarray:
    """Equation 10: a mode's severities, weighted by their probabilities. NaN if it has none."""
    xp = routed.__array_namespace__()
    known = xp.asarray([label.severity is not None for label in classes])
    weights = xp.exp(routed) * known[None]
    total = weights.sum(axis=1)
    weighted = (weights * np.array([[label.severity or 0.0 for label in classes]])).sum(axis=1)
    return xp.where(known[routed.argmax(axis=1)], weighted / xp.maximum(total, 1e-30), np.nan)
