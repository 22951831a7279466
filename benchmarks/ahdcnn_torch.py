"""A-HDCNN in PyTorch, arranged in several ways. One call is one worker process.

python -m benchmarks.ahdcnn_torch JOB.npz ARRANGEMENT EPOCHS WORKER WORKERS OUT.json
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import nn

from benchmarks.arrangements_torch import arrange, set_up
from benchmarks.networks_torch import energy_cnn

BATCH = 10


def train(
    forward: Callable,
    weights: list[nn.Parameter],
    x: torch.Tensor,
    y: torch.Tensor,
    rate: float,
    epochs: int,
) -> float:
    """Train runs that lie along axis 1, and return the seconds of the fastest epoch.

    Several runs cannot share a learning rate, so theirs scale the steps of one fused Adam.
    """
    count, runs = y.shape
    steps = weights if runs == 1 else [torch.zeros_like(weight) for weight in weights]
    adam = torch.optim.Adam(steps, rate, fused=True)
    scale, previous, seconds, each = torch.ones(runs), None, [], torch.arange(runs)
    for _ in range(epochs):
        began, total = time.perf_counter(), torch.zeros(runs)
        order = torch.rand(count, runs).argsort(0)
        scales = [scale.view(-1, *[1] * (weight.ndim - 1)) for weight in weights]
        for inputs, labels in zip(
            x[order, each].split(BATCH), y[order, each].split(BATCH), strict=True
        ):
            losses = nn.functional.cross_entropy(forward(inputs), labels, reduction="none").mean(0)
            total += losses.detach()
            for step, gradient in zip(
                steps, torch.autograd.grad(losses.sum(), weights), strict=True
            ):
                step.grad = gradient
            adam.step()
            if runs > 1:
                with torch.no_grad():
                    torch._foreach_addcmul_(weights, steps, scales)
                    torch._foreach_zero_(steps)
        if previous is not None:
            scale = scale * (1 - ((total - previous) / previous).abs()).nan_to_num(1).clamp(min=0.1)
        first = float(scale[0])  # On a GPU, this waits for the epoch to end.
        if runs == 1:
            adam.param_groups[0]["lr"] = rate * first
        previous = total
        seconds.append(time.perf_counter() - began)
    return min(seconds)


def main(path: str, arrangement: str, *numbers: str) -> None:
    *counts, out = numbers
    epochs, worker, workers = map(int, counts)
    set_up(workers)
    job, verdicts, epoch_seconds = np.load(path), {}, 0.0
    for head, rate in zip(job["heads"], job["rates"], strict=True):
        x, y, test = (torch.as_tensor(job[f"{head}/{part}"]) for part in ("x", "y", "test"))
        classes, outputs = int(y.max()) + 1, []
        mine = np.array_split(np.arange(y.shape[1]), workers)[worker]
        for runs in mine[:, None] if "single" in arrangement else [mine]:
            model, forward = arrange(arrangement, [energy_cnn((16, 16), classes) for _ in runs])
            weights = list(model.parameters())
            epoch_seconds += train(forward, weights, x[:, runs], y[:, runs], float(rate), epochs)
            with torch.no_grad():
                outputs.append(model(test[:, runs]).argmax(1))
        verdicts[head] = torch.cat(outputs, 1).tolist()
    answer = {"epoch_seconds": epoch_seconds, "verdicts": verdicts}
    Path(out).write_text(json.dumps(answer), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
