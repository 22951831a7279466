"""The multi-path network in PyTorch."""

import torch
from torch import nn

KERNEL_SIZES, WIDTHS, HIDDEN = (2, 3, 4, 5), (8, 8, 16, 16, 32), 64
ROW_GAIN, SUM_GAIN = 10, 8


class Stage(nn.Module):
    """Convolution, pooling, the row bias and ReLU. Pooling early leaves the rest less to do."""

    def __init__(self, inputs: int, outputs: int, size: int, rows: int) -> None:
        super().__init__()
        self.pad = nn.Identity() if size % 2 else nn.ZeroPad2d((size // 2 - 1, size // 2) * 2)
        self.conv = nn.Conv2d(inputs, outputs, size, padding=size // 2 if size % 2 else 0)
        self.rows = nn.Parameter(torch.zeros(outputs, rows, 1))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        pooled = nn.functional.max_pool2d(self.conv(self.pad(x)), 2)
        return pooled.add(self.rows, alpha=ROW_GAIN).relu_()


class Branch(nn.Module):
    """One path: five stages, attention and the maximum over time."""

    def __init__(self, size: int, side: int, channels: int) -> None:
        super().__init__()
        widths, last = (channels, *WIDTHS), WIDTHS[-1]
        stages = [Stage(widths[i], widths[i + 1], size, side >> i + 1) for i in range(len(WIDTHS))]
        self.stages = nn.Sequential(*stages)
        self.gates = nn.Sequential(
            nn.Linear(last, last // 4), nn.ReLU(), nn.Linear(last // 4, last), nn.Sigmoid()
        )

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        x = self.stages(x)
        return (self.gates(x.mean((2, 3)))[..., None] * x.amax(3)).flatten(1)


class MultiPath(nn.Module):
    """The layers of `jaxbearing.models.multipath.MultiPath`."""

    def __init__(self, shape: tuple[int, ...], classes: int) -> None:
        super().__init__()
        channels, side, _ = shape
        self.paths = nn.ModuleList(Branch(size, side, channels) for size in KERNEL_SIZES)
        self.dense = nn.Linear(len(KERNEL_SIZES) * WIDTHS[-1] * (side >> len(WIDTHS)), HIDDEN)
        self.sum = nn.Linear(channels * side, HIDDEN, bias=False)
        self.output = nn.Linear(HIDDEN, classes)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        hidden = self.dense(torch.cat([path(x) for path in self.paths], 1))
        return self.output(hidden.add(self.sum(x.mean(3).flatten(1)), alpha=SUM_GAIN).relu_())
