"""Figure 14: t-SNE of what the mode head's layers make of the test windows."""

from functools import partial
from typing import Any

import jax
import numpy as np

from experiments.ahdcnn.runs import RULE, dataset
from experiments.common import Experiment
from jaxbearing.data.protocols import divide
from jaxbearing.data.windows import place_windows
from jaxbearing.methods.extraction import extract
from jaxbearing.methods.fitting import Training, fit
from jaxbearing.models.layers import batch_last
from jaxbearing.report.classes import plot_tsne
from jaxbearing.report.style import new_figure


def map_layers(experiment: Experiment) -> None:
    """Train the mode head of set B's first split once more, and look inside it."""
    method, modes = experiment.method(RULE), dataset().without_severities()
    window = method.window(modes.fs)
    (split,) = divide("random", dataset(), window, count=1, seed=0).splits
    (classifier,) = fit(method, modes, window, [Training(split.train, split.seed)])
    ((head, scaler, learned),) = classifier.heads

    places = place_windows(split.tests[0], window)
    inputs = scaler(extract(method, modes.recordings, places, window))
    network: Any = method.learner
    apply = partial(network.module(head.outputs).apply, capture_intermediates=True)
    outputs = jax.jit(apply)(learned.state, inputs)[1]["intermediates"]
    layers = {
        "Input": inputs,
        "Second convolution": batch_last(outputs["conv2"]["__call__"][0]),
        "Dense layer": outputs["dense"]["__call__"][0],
    }

    labels = [str(modes.classes[target]) for target in modes.targets[places[:, 0]]]
    figure, axes = new_figure(1, len(layers))
    for ax, (name, features) in zip(axes, layers.items(), strict=True):
        plot_tsne(ax, np.asarray(features), labels, legend=ax is axes[-1])
        ax.set_title(name)
    caption = (
        f"Figure 14: t-SNE of the {len(places)} test windows of set B's first split, in the mode "
        "head and before each layer's activation. Distances between clusters mean little in t-SNE."
    )
    experiment.section("Layers")
    experiment.figure("figure-14", figure, caption)
