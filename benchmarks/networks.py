"""The networks whose training is timed. This file loads neither JAX nor PyTorch."""

from typing import NamedTuple


class Case(NamedTuple):
    """A network with random data to train on.

    Attributes:
        ours, theirs: Where the module is, and one input's shape as that module takes it.
        epochs: Enough that starting a run is a small part of its time.
        stacks: PyTorch's arrangements for many runs, and how many each holds at once.
        bfloat16: Whether to time that too.
    """

    name: str
    ours: tuple[str, tuple[int, ...]]
    theirs: tuple[str, tuple[int, ...]]
    classes: int
    examples: int
    batch: int
    epochs: int
    stacks: tuple[tuple[str, int], ...] = (("vmap", 10),)
    runs: tuple[int, ...] = (1, 20, 200)
    bfloat16: bool = False


def _energy_cnn(name: str, side: int, *sizes: int, **options: object) -> Case:
    theirs = "networks_torch:energy_cnn", (1, side, side)
    stacks = ("vmap", 10), ("grouped", 10), ("grouped", 25)
    return Case(name, ("energy_cnn:EnergyCNN", (side, side)), theirs, *sizes, stacks, **options)


def _multipath(name: str, side: int, channels: int, *sizes: int, **options: object) -> Case:
    ours = "multipath:MultiPath", (side, side, channels)
    return Case(
        name, ours, ("multipath_torch:MultiPath", (channels, side, side)), *sizes, **options
    )


def _wdcnn(name: str, length: int, *sizes: int, **options: object) -> Case:
    theirs = "wdcnn_torch:wdcnn", (1, 1, length)
    return Case(name, ("wdcnn:WDCNN", (length,)), theirs, *sizes, **options)


def _small(name: str, ours: str, theirs: str, shape: tuple[int, ...], *sizes: int) -> Case:
    image = (1, 1, *shape) if "cnn" in theirs else shape
    stacks = ("vmap", 10), ("vmap", 100), ("vmap+compile", 10), ("vmap+compile", 100)
    return Case(name, (ours, shape), (f"networks_torch:{theirs}", image), *sizes, stacks)


CASES = [
    _energy_cnn("ahdcnn", 16, 4, 500, 10, 15, bfloat16=True),
    _multipath("multipath", 64, 3, 10, 256, 16, 2, bfloat16=True),
    _wdcnn("wdcnn", 1024, 10, 1280, 64, 6, bfloat16=True),
    _small("robust", "experts:Experts", "Experts", (1344,), 10, 2560, 128, 10),
    _small("envelope", "evidence:SharedEvidence", "shared_evidence", (4, 4), 4, 4096, 256, 100),
    _small("wpe-dnn", "mlp:MLP", "mlp", (16, 16), 4, 500, 10, 80),
    _small("eight-features", "feature_cnn:FeatureCNN", "feature_cnn", (8,), 10, 1600, 32, 15),
    # Sizes and class counts that nothing was tuned to.
    _energy_cnn("ahdcnn, 32 x 32, 7 classes", 32, 7, 360, 24, 6, runs=(20,)),
    _multipath("multipath, 96 x 96, 5 classes", 96, 1, 5, 240, 12, 2, runs=(20,)),
    _wdcnn("wdcnn, 4096 samples, 23 classes", 4096, 23, 960, 48, 6, runs=(20,)),
]
