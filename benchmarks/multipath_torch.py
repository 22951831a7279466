"""The multi-path network in PyTorch. One call is one worker process.

python -m benchmarks.multipath_torch FORM OUT.json WORKERS IMAGES SIDE CHANNELS BATCH CLASSES
"""

import json
import sys
from pathlib import Path

import numpy as np
import torch
from torch import nn

from benchmarks.timing import best_of

KERNEL_SIZES, WIDTHS, HIDDEN, ROW_GAIN = (2, 3, 4, 5), (8, 8, 16, 16, 32), 64, 10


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
    """One path: five stages, attention, the maximum over time and the weighted sum of rows."""

    def __init__(self, size: int, side: int, channels: int) -> None:
        super().__init__()
        widths, last, rows = (channels, *WIDTHS), WIDTHS[-1], side >> len(WIDTHS)
        stages = [Stage(widths[i], widths[i + 1], size, side >> i + 1) for i in range(len(WIDTHS))]
        self.stages = nn.Sequential(*stages)
        self.gates = nn.Sequential(
            nn.Linear(last, last // 4), nn.ReLU(), nn.Linear(last // 4, last), nn.Sigmoid()
        )
        self.weights = nn.Parameter(torch.full((last, rows), 1 / rows))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        x = self.stages(x)
        return self.gates(x.mean((2, 3))) * (x.amax(3) * self.weights).sum(2)


class MultiPath(nn.Module):
    """The layers of `jaxbearing.models.multipath.MultiPath`."""

    def __init__(self, side: int, channels: int, classes: int) -> None:
        super().__init__()
        self.paths = nn.ModuleList(Branch(size, side, channels) for size in KERNEL_SIZES)
        self.head = nn.Sequential(
            nn.Linear(len(KERNEL_SIZES) * WIDTHS[-1], HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, classes)
        )

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.head(torch.cat([path(x) for path in self.paths], 1))


def main(form: str, out: str, *numbers: str) -> None:
    workers, count, side, channels, batch, classes = map(int, numbers)
    if workers > 1:
        torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    layout = torch.channels_last if "channels_last" in form else torch.contiguous_format
    images = torch.randn(count, channels, side, side).contiguous(memory_format=layout)
    labels = torch.randint(classes, (count,))
    model = MultiPath(side, channels, classes).to(memory_format=layout)  # type: ignore[call-overload]
    adam = torch.optim.Adam(model.parameters(), fused=True)
    forward = torch.compile(model, dynamic=False) if "compile" in form else model

    def epoch() -> None:
        for picks in torch.randperm(count).split(batch):
            adam.zero_grad()
            nn.functional.cross_entropy(forward(images[picks]), labels[picks]).backward()
            adam.step()

    Path(out).write_text(json.dumps(best_of(epoch, repeats=3, patience=np.inf)), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
