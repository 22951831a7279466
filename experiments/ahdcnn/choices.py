"""What each choice changes, where the paper is silent."""

from dataclasses import replace
from functools import partial
from typing import Any

import flax.linen as nn

from experiments.ahdcnn.runs import FEWER_SPLITS, RULE, basis, score
from experiments.common import Experiment
from jaxbearing.methods.table import get_method
from jaxbearing.models.energy_cnn import EnergyCNN
from jaxbearing.report.scores import percent
from jaxbearing.report.table import Table


def study_choices(experiment: Experiment) -> None:
    """Undo one choice at a time. A quick run tries only those that need no new program."""
    ours: Any = get_method(RULE)

    def features(**changes: Any) -> Any:
        return replace(ours, features=replace(ours.features, **changes))

    def network(**changes: Any) -> Any:
        return replace(ours, learner=replace(ours.learner, module=partial(EnergyCNN, **changes)))

    variants = {"nothing": ours, "no logarithm": features(floor=None)}
    if not experiment.quick:
        variants |= {
            "db4 for db20": features(wavelet="db4"),
            "each band standardised alone": replace(ours, scaling="each"),
            "ReLU for tanh": network(activation=nn.relu),
            "He's weights, input gain 1": network(input_gain=1, weight_scale=2, output_scale=2),
        }
    methods = [replace(method, name=f"{RULE}, {name}") for name, method in variants.items()]
    results = score(experiment, methods, "A", splits=FEWER_SPLITS)
    rows = [
        [name, percent(result, "accuracy:ball", spread=False), percent(result, "accuracy")]
        for name, result in zip(variants, results, strict=True)
    ]
    experiment.section("Choices", "Each row changes one setting that the paper leaves open.")
    caption = f"Test accuracy in %. Set A of {basis(results)}"
    header = ["changed", "ball", "overall"]
    experiment.table("choices", Table("What each choice changes", header, rows, caption))
