"""WDCNN in PyTorch, on images one row high, since only those can have their channels last."""

from itertools import pairwise

from torch import nn

WIDTHS, HIDDEN = (1, 16, 32, 64, 64, 64), 100
KERNELS = ((64, 16, 24), (3, 1, 1), (3, 1, 1), (3, 1, 1), (3, 1, 0))  # size, stride, padding


def wdcnn(shape: tuple[int, ...], classes: int) -> nn.Module:
    """The layers of `jaxbearing.models.wdcnn.WDCNN`."""
    length = shape[-1]
    layers: list[nn.Module] = []
    for (inputs, outputs), (size, stride, padding) in zip(pairwise(WIDTHS), KERNELS, strict=True):
        conv = nn.Conv2d(inputs, outputs, (1, size), (1, stride), (0, padding), bias=False)
        layers += [conv, nn.BatchNorm2d(outputs), nn.MaxPool2d((1, 2)), nn.ReLU(inplace=True)]
    dense = nn.Linear(WIDTHS[-1] * (length // 512 - 1), HIDDEN, bias=False)
    layers += [nn.Flatten(), dense, nn.BatchNorm1d(HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, classes)]
    return nn.Sequential(*layers)
