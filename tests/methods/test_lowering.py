"""Every method's training and prediction can be lowered for accelerators. None is run."""

from dataclasses import replace

import jax
import numpy as np
import pytest

import jaxbearing
from jaxbearing.data.dataset import Dataset
from jaxbearing.data.windows import cut_windows, whole
from jaxbearing.methods import network
from jaxbearing.methods.fitting import Training, fit
from jaxbearing.methods.table import METHODS
from jaxbearing.physics.geometry import fault_orders
from jaxbearing.training import devices

CASES = [(name, "float32") for name in METHODS] + [("hdcnn", "bfloat16"), ("wdcnn", "bfloat16")]


@pytest.mark.parametrize(("name", "precision"), CASES)
def test_lowers_for_cuda_and_tpu(name, precision, ringing, monkeypatch):
    lowered = []

    def lower_only(device, function, light=False):
        def call(*arguments):
            traced = jax.jit(function).trace(*arguments)
            lowered.append(traced.lower(lowering_platforms=("cuda", "tpu")).as_text())
            return jax.tree.map(lambda out: np.zeros(out.shape, out.dtype), traced.out_info)

        return call

    for module in devices, network:
        monkeypatch.setattr(module, "compile_for", lower_only)
    monkeypatch.setattr(network, "_forward", network._forward.__wrapped__)
    monkeypatch.setattr(jax, "default_backend", lambda: "gpu")  # which picks the layers' form
    method = jaxbearing.get_method(name)
    if is_network := isinstance(method.learner, network.Network):
        method = replace(method, learner=replace(method.learner, epochs=1, precision=precision))
    window, known = method.window(12_000), {"rpm": 1800.0, "orders": fault_orders("6205")}
    recordings = tuple(ringing(mode, samples=4 * window, **known) for mode in ("healthy", "outer"))
    (classifier,) = fit(
        method, Dataset("two", recordings), window, [Training(whole(recordings, [0, 1]), 0)]
    )
    classifier.log_probabilities(
        lower_only(None, method.features)(cut_windows(recordings, np.array([[0, 0]]), window))
    )
    assert len(lowered) >= (4 if is_network else 1)  # features, first weights, epochs, prediction
    assert not any("callback" in program for program in lowered)
