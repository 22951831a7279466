"""A-HDCNN in PyTorch, arranged in several ways. One call is one worker process.

python -m benchmarks.ahdcnn_torch JOB.npz ARRANGEMENT EPOCHS WORKER WORKERS SPLITS OUT.npz
"""

import sys
import time
from copy import deepcopy

import numpy as np
import torch
from torch import nn

BATCH = 10


def network(classes: int) -> nn.Module:
    """The layers and initial weights of `jaxbearing.models.energy_cnn.EnergyCNN`."""
    layers: list[nn.Module] = []
    for inputs, outputs, size in ((1, 8, 8), (8, 16, 4), (16, 16, 2)):
        pad = nn.ZeroPad2d(((size - 1) // 2, size // 2) * 2)
        layers += [pad, nn.Conv2d(inputs, outputs, size), nn.MaxPool2d(2), nn.ReLU()]
    net = nn.Sequential(*layers, nn.Flatten(), nn.Linear(64, 10), nn.Tanh(), nn.Linear(10, classes))
    for layer in net:
        if hasattr(layer, "weight"):
            bound = (3 * (8 if layer is net[-1] else 1) / layer.weight[0].numel()) ** 0.5
            nn.init.uniform_(layer.weight, -bound, bound)
            nn.init.zeros_(layer.bias)
    return net


class Stacked(nn.Module):
    """Many networks under `torch.func.vmap`: (batch, runs, 16, 16) -> (batch, classes, runs)."""

    def __init__(self, runs: int, classes: int) -> None:
        super().__init__()
        nets = [network(classes) for _ in range(runs)]
        stacked, _ = torch.func.stack_module_state(nets)
        self.names, self.weights = list(stacked), nn.ParameterList(stacked.values())
        self.template = [deepcopy(nets[0]).to("meta")]

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        def one(weights: dict[str, torch.Tensor], x: torch.Tensor) -> torch.Tensor:
            return torch.func.functional_call(self.template[0], weights, x[:, None])

        return torch.func.vmap(one, (0, 1), 2)(dict(zip(self.names, self.weights, strict=True)), x)


class Grouped(nn.Module):
    """The same by hand, as grouped convolutions with the channels last."""

    def __init__(self, runs: int, classes: int) -> None:
        super().__init__()
        stacked, _ = torch.func.stack_module_state([network(classes) for _ in range(runs)])
        tensors = [tensor.detach() for tensor in stacked.values()]
        for index in (0, 2, 4):
            tensors[index] = tensors[index].permute(0, 1, 3, 4, 2).contiguous()
        self.weights = nn.ParameterList(tensors)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        batch, runs = x.shape[:2]
        weights = iter(self.weights)
        x = x.contiguous(memory_format=torch.channels_last)
        for size in (8, 4, 2):
            kernel, bias = next(weights).flatten(0, 1).permute(0, 3, 1, 2), next(weights).flatten()
            x = nn.functional.pad(x, ((size - 1) // 2, size // 2) * 2)
            x = nn.functional.max_pool2d(torch.conv2d(x, kernel, bias, groups=runs), 2).relu()
        x = x.reshape(batch, runs, -1).permute(1, 2, 0)
        for activation in (torch.tanh, nn.Identity()):
            kernel, bias = next(weights), next(weights)
            x = activation(torch.baddbmm(bias[..., None], kernel, x))
        return x.permute(2, 1, 0)


def train(model: nn.Module, x: torch.Tensor, y: torch.Tensor, rate: float, epochs: int) -> float:
    """Train runs that lie along axis 1, and return the seconds of the fastest epoch.

    Several runs cannot share a learning rate, so theirs scale the steps of one fused Adam.
    """
    count, runs = y.shape
    weights = list(model.parameters())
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
            logits = model(inputs).reshape(len(inputs), -1, runs)
            losses = nn.functional.cross_entropy(logits, labels, reduction="none").mean(0)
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
        if runs == 1:
            adam.param_groups[0]["lr"] = rate * float(scale)
        previous = total
        seconds.append(time.perf_counter() - began)
    return min(seconds)


def main(path: str, arrangement: str, *numbers: str) -> None:
    *counts, out = numbers
    epochs, worker, workers, splits = map(int, counts)
    if workers > 1:
        torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    form, _, compiled = arrangement.partition("+")
    job, mine = np.load(path), np.arange(splits)[worker::workers]
    verdicts, epoch_seconds = {}, 0.0
    for head, rate in zip(job["heads"], job["rates"], strict=True):
        x, y, test = (torch.from_numpy(job[f"{head}/{part}"]) for part in ("x", "y", "test"))
        classes, outputs = int(y.max()) + 1, []
        for runs in mine[:, None] if form == "single" else [mine]:
            if form == "single":
                model = network(classes).to(memory_format=torch.channels_last)
            else:
                model = {"vmap": Stacked, "grouped": Grouped}[form](len(runs), classes)
            fast = torch.compile(model, dynamic=False) if compiled else model
            epoch_seconds += train(fast, x[:, runs], y[:, runs], float(rate), epochs)
            with torch.no_grad():
                outputs.append(model(test[:, runs]).reshape(len(test), -1, len(runs)).argmax(1))
        verdicts[head] = torch.cat(outputs, 1).numpy()
    np.savez(out, splits=mine, epoch_seconds=epoch_seconds, **verdicts)


if __name__ == "__main__":
    main(*sys.argv[1:])
