"""The small networks in PyTorch. Each function takes one input's shape, and the classes."""

from itertools import pairwise
from math import prod

import torch
from torch import nn

Shape = tuple[int, ...]


def energy_cnn(shape: Shape, classes: int) -> nn.Module:
    """The layers and initial weights of `jaxbearing.models.energy_cnn.EnergyCNN`."""
    layers: list[nn.Module] = []
    for inputs, outputs, size in ((1, 8, 8), (8, 16, 4), (16, 16, 2)):
        pad = nn.ZeroPad2d(((size - 1) // 2, size // 2) * 2)
        layers += [pad, nn.Conv2d(inputs, outputs, size), nn.MaxPool2d(2), nn.ReLU()]
    head = nn.Flatten(), nn.Linear(prod(shape) // 4, 10), nn.Tanh(), nn.Linear(10, classes)
    net = nn.Sequential(*layers, *head)
    for layer in net:
        if hasattr(layer, "weight"):
            bound = (3 * (8 if layer is net[-1] else 1) / layer.weight[0].numel()) ** 0.5
            nn.init.uniform_(layer.weight, -bound, bound)
            nn.init.zeros_(layer.bias)
    return net


def mlp(shape: Shape, classes: int, widths: Shape = (64, 32)) -> nn.Module:
    """`jaxbearing.models.mlp.MLP`."""
    layers: list[nn.Module] = [nn.Flatten()]
    for inputs, outputs in pairwise((prod(shape), *widths)):
        layers += [nn.Linear(inputs, outputs), nn.ReLU(inplace=True)]
    return nn.Sequential(*layers, nn.Linear(widths[-1], classes))


def feature_cnn(shape: Shape, classes: int) -> nn.Module:
    """`jaxbearing.models.feature_cnn.FeatureCNN`, on images one row high."""
    layers: list[nn.Module] = []
    for inputs, outputs in (1, 16), (16, 32):
        layers += [nn.Conv2d(inputs, outputs, (1, 3), padding=(0, 1)), nn.ReLU(inplace=True)]
    return nn.Sequential(*layers, nn.MaxPool2d((1, 2)), mlp((16 * shape[-1],), classes, (32,)))


def shared_evidence(shape: Shape, classes: int) -> nn.Module:
    """`jaxbearing.models.evidence.SharedEvidence`."""
    faults, features = shape
    score = nn.Linear(features, 1, bias=False)
    return nn.Sequential(score, nn.Flatten(), nn.Linear(faults, classes))


class Experts(nn.Module):
    """`jaxbearing.models.experts.Experts`, which is let off scaling and joining its views."""

    def __init__(self, shape: Shape, classes: int) -> None:
        super().__init__()
        sizes = (1248, classes), (224, classes), (128, 2)
        self.fine, self.broad, self.gate = (mlp((n,), outputs, (64, 64)) for n, outputs in sizes)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        share = 0.7 * self.gate(x[:, 1024:1152]).softmax(1)[:, 1:]
        fine, broad = self.fine(x[:, :1248]).softmax(1), self.broad(x[:, -224:]).softmax(1)
        return (share * broad + (1 - share) * fine).log()
