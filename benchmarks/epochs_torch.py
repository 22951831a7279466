"""Time one epoch in PyTorch. One call is one worker process.

python -m benchmarks.epochs_torch MODULE FORM OUT.json WORKERS BATCH CLASSES SHAPE...

MODULE's `build(shape, classes)` returns the network, and random inputs laid out as it needs them.
"""

import json
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import torch
from torch import nn

from benchmarks.timing import best_of


def main(module: str, form: str, out: str, *numbers: str) -> None:
    workers, batch, classes, *shape = map(int, numbers)
    if workers > 1:
        torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    layout = torch.channels_last if "channels_last" in form else torch.contiguous_format
    model, inputs = import_module(module).build(shape, classes)
    model, inputs = model.to(memory_format=layout), inputs.contiguous(memory_format=layout)
    labels = torch.randint(classes, (len(inputs),))
    adam = torch.optim.Adam(model.parameters(), fused=True)
    forward = torch.compile(model, dynamic=False) if "compile" in form else model

    def epoch() -> None:
        for picks in torch.randperm(len(inputs)).split(batch):
            adam.zero_grad()
            nn.functional.cross_entropy(forward(inputs[picks]), labels[picks]).backward()
            adam.step()

    Path(out).write_text(json.dumps(best_of(epoch, repeats=3, patience=np.inf)), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
