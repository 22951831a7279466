"""`wdcnn`: the convolutional network on raw samples that reviewers expect as a baseline."""

from jaxtyping import Array, Float

from jaxbearing.data.windows import Windows
from jaxbearing.methods.fresh import FreshNetwork, annealed_adam
from jaxbearing.methods.method import Method
from jaxbearing.models.wdcnn import WDCNN
from jaxbearing.signal.noise import unit_variance


def waveforms(windows: Windows) -> Float[Array, "n length"]:
    """Each window at unit variance."""
    return unit_variance(windows.samples)


def wdcnn() -> Method:
    """Zhang et al.'s network, on windows that overlap by any amount, and with no adaptation."""
    learner = FreshNetwork(
        WDCNN, epochs=30, batch_size=64, learning_rate=0.003, optimizer=annealed_adam
    )
    summary = (
        "Each window, at unit variance, goes to WDCNN (Zhang et al. 2017): five convolutions, the "
        "first with wide kernels, with batch normalisation. Its training windows start anywhere, "
        "and are drawn afresh at every step."
    )
    return Method("wdcnn", waveforms, learner, summary, scaling="none")
