"""Figure 12: t-SNE of the last hidden layer, with and without the wavelet."""

from functools import cache, partial
from typing import Any

import jax
import numpy as np

from experiments.common import Experiment
from experiments.multipath.runs import PROTOCOL, RAW, WAVELET, dataset, sized
from jaxbearing.data.protocols import divide
from jaxbearing.data.recording import window_length
from jaxbearing.data.windows import place_windows
from jaxbearing.methods.chunks import in_chunks
from jaxbearing.methods.extraction import extract
from jaxbearing.methods.fitting import Training, fit
from jaxbearing.progress import progress_bars
from jaxbearing.report.classes import plot_tsne
from jaxbearing.report.style import new_figure


def map_hidden_layers(experiment: Experiment) -> None:
    """One map for each method."""
    figure, axes = new_figure(1, 2, size=(9, 3.8))
    for ax, name in zip(axes, (WAVELET, RAW), strict=True):
        plot_tsne(ax, *hidden_layer(experiment, name), legend=ax is axes[-1])
        ax.set_title(f"{name}, silhouette {silhouette(experiment, name):.2f}")
    caption = (
        "Figure 12: t-SNE of the last hidden layer on the first split's test windows. Distances "
        "mean little in t-SNE, so the silhouette is taken in the layer itself: 1 is perfect."
    )
    experiment.section("The last hidden layer")
    experiment.figure("figure-12", figure, caption)


def silhouette(experiment: Experiment, name: str) -> float:
    """How tight the classes are in the hidden layer, against how far apart: from -1 to 1."""
    from sklearn.metrics import silhouette_score

    return float(silhouette_score(*hidden_layer(experiment, name)))


@cache
def hidden_layer(experiment: Experiment, name: str) -> tuple[np.ndarray, list[str]]:
    """Train on the first split once more, and give each test window's hidden layer and class."""
    method: Any = sized(experiment, name)
    data, window = dataset(), window_length(dataset().fs)
    (split,) = divide(PROTOCOL, data, window, count=1, seed=0).splits
    with progress_bars():
        (classifier,) = fit(method, data, window, [Training(split.train, split.seed)])
    ((head, scaler, learned),) = classifier.heads

    places = place_windows(split.tests[0], window)
    images = scaler(extract(method, data.recordings, places, window))
    apply = jax.jit(partial(method.learner.module(head.outputs).apply, mutable="intermediates"))
    layer = in_chunks(
        lambda x: apply(learned.state, x)[1]["intermediates"]["hidden"][0], images, 16
    )
    return layer, [str(data.classes[target]) for target in data.targets[places[:, 0]]]
