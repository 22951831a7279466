"""Figures of how well classes are told apart. Each function draws on the axis it is given."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from jaxbearing.errors import InputError
from jaxbearing.report.style import class_style, literal

_MOST_ANNOTATED = 16  # with more classes, a cell has no room for its number
_MOST_NAMED = 40
_LONGEST_NAME = 24


def plot_confusion(ax: Axes, confusion: ArrayLike, classes: Sequence[str]) -> None:
    """Counts with the true class down the rows, shown as percentages of each row.

    Recall stands in the right margin and precision in the top one, also in percent. A cell that
    is not empty never reads 0, and only a whole row reads 100.
    """
    counts = np.asarray(confusion, float)
    if counts.shape != (len(classes),) * 2:
        raise InputError(f"A confusion matrix of shape {counts.shape} does not fit the classes.")
    with np.errstate(invalid="ignore"):
        shares = counts / counts.sum(axis=1, keepdims=True)
        precision = counts.diagonal() / counts.sum(axis=0)
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    if len(classes) <= _MOST_ANNOTATED:
        for row, column in np.argwhere(counts):
            share = shares[row, column]
            colour = "white" if share > 0.6 else "black"
            ax.text(column, row, _percent(share), ha="center", va="center", color=colour, size=8)

    ticks = np.arange(0, len(classes), -(-len(classes) // _MOST_NAMED))
    names = [_short(classes[int(tick)]) for tick in ticks]
    upright = 0 if len(classes) <= _MOST_ANNOTATED else 90
    ax.set_xticks(ticks, names, rotation=45, ha="right", rotation_mode="anchor")
    ax.set_yticks(ticks, names)
    ax.set(xlabel="Predicted class", ylabel="True class")
    right, top = ax.secondary_yaxis("right"), ax.secondary_xaxis("top")
    right.set_ticks(ticks, [_percent(share) for share in shares.diagonal()[ticks]])
    top.set_ticks(ticks, [_percent(share) for share in precision[ticks]], rotation=upright)
    right.set_ylabel("Recall (%)")
    top.set_xlabel("Precision (%)")
    for each in ax, right, top:
        each.tick_params(length=0, labelsize=8)


def plot_tsne(
    ax: Axes, features: ArrayLike, labels: Sequence[str], seed: int = 0, legend: bool = True
) -> None:
    """A t-SNE map of one entry of `features` for each label. Its axes have no unit."""
    from sklearn.manifold import TSNE
    from threadpoolctl import threadpool_limits

    points, names = np.asarray(features, np.float32), np.asarray(labels)
    if len(points) != len(names) or len(points) < 4 or points[0].size < 2:
        raise InputError(
            f"Cannot map features of shape {points.shape} with {len(names)} labels. "
            "Give at least 4 windows, each with a label and 2 or more features."
        )
    tsne = TSNE(perplexity=min(30, (len(points) - 1) / 3), max_iter=500, random_state=seed)
    with threadpool_limits(1):  # on a busy machine its threads mostly wait for one another
        mapped = tsne.fit_transform(points.reshape(len(points), -1))
    for index, name in enumerate(dict.fromkeys(labels)):
        x, y = mapped[names == name].T
        ax.scatter(x, y, s=12, alpha=0.7, linewidths=0, label=_short(name), **class_style(index))
    ax.set(xticks=[], yticks=[], xlabel="t-SNE 1", ylabel="t-SNE 2")
    if legend:
        ax.legend(frameon=False, markerscale=1.8, loc="upper left", bbox_to_anchor=(1, 1))


def _percent(share: float) -> str:
    if np.isnan(share):
        return "\N{EN DASH}"
    if share in (0, 1):
        return f"{100 * share:.0f}"
    return "<0.1" if share < 0.0005 else f"{min(100 * share, 99.9):.1f}"


def _short(name: str) -> str:
    half = _LONGEST_NAME // 2
    return literal(name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}")
