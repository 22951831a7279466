"""One kind of plot, repeated for each class."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from jaxbearing.report.style import new_figure


def panels(
    plot: Callable[[Axes, np.ndarray], None],
    arrays: np.ndarray,
    titles: Sequence[str],
    columns: int = 2,
    size: tuple[float, float] = (9, 8),
) -> Figure:
    """A panel for each array, with the axes' labels written once for all."""
    figure, axes = new_figure(len(arrays) // columns, columns, size)
    figure.set_layout_engine("constrained", h_pad=0.07)
    for ax, array, title in zip(axes, arrays, titles, strict=True):
        plot(ax, array)
        figure.supxlabel(ax.get_xlabel(), size="medium")
        figure.supylabel(ax.get_ylabel(), size="medium")
        ax.set(xlabel="", ylabel="")
        ax.set_title(title, size="medium", pad=2)
        ax.tick_params(labelsize=8)
    return figure
