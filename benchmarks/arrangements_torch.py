"""The ways to train many networks in PyTorch.

An arrangement is a form, then any of `+last` (channels last), `+bfloat16` and `+compile`. Each
maps inputs of (batch, runs, ...) to logits of (batch, classes, runs).
"""

from collections.abc import Callable, Sequence
from copy import deepcopy

import torch
from torch import nn

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def set_up(workers: int) -> None:
    """Make this process one of `workers`, on the GPU if there is one."""
    if workers > 1:
        torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    if DEVICE == "cuda":
        torch.set_default_device(DEVICE)
        torch.set_float32_matmul_precision("high")  # as JAX does


def arrange(arrangement: str, nets: Sequence[nn.Module]) -> tuple[nn.Module, Callable]:
    """The module that holds the networks' weights, and the function to train it through."""
    form, *options = arrangement.split("+")
    model = {"single": Single, "vmap": Stacked, "grouped": Grouped}[form](nets)
    if "last" in options:
        model = model.to(memory_format=torch.channels_last)

    def rounded(x: torch.Tensor) -> torch.Tensor:
        with torch.autocast(DEVICE, torch.bfloat16):
            return model(x).float()

    forward = rounded if "bfloat16" in options else model
    return model, torch.compile(forward, dynamic=False) if "compile" in options else forward


class Single(nn.Module):
    """One network."""

    def __init__(self, nets: Sequence[nn.Module]) -> None:
        super().__init__()
        (self.net,) = nets

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.net(x[:, 0])[..., None]


class Stacked(nn.Module):
    """Many networks under `torch.func.vmap`."""

    def __init__(self, nets: Sequence[nn.Module]) -> None:
        super().__init__()
        stacked, self.state = torch.func.stack_module_state(list(nets))
        self.names, self.weights = list(stacked), nn.ParameterList(stacked.values())
        self.template = [deepcopy(nets[0]).to("meta")]

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        def one(weights: dict[str, torch.Tensor], x: torch.Tensor) -> torch.Tensor:
            return torch.func.functional_call(self.template[0], weights, x)

        weights = dict(zip(self.names, self.weights, strict=True))
        return torch.func.vmap(one, (0, 1), 2)(weights | self.state, x)


class Grouped(nn.Module):
    """Many of `energy_cnn` by hand, as grouped convolutions with the channels last."""

    def __init__(self, nets: Sequence[nn.Module]) -> None:
        super().__init__()
        stacked, _ = torch.func.stack_module_state(list(nets))
        tensors = [tensor.detach() for tensor in stacked.values()]
        for index in (0, 2, 4):
            tensors[index] = tensors[index].permute(0, 1, 3, 4, 2).contiguous()
        self.weights = nn.ParameterList(tensors)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        batch, runs = x.shape[:2]
        weights = iter(self.weights)
        x = x[:, :, 0].contiguous(memory_format=torch.channels_last)
        for size in (8, 4, 2):
            kernel, bias = next(weights).flatten(0, 1).permute(0, 3, 1, 2), next(weights).flatten()
            x = nn.functional.pad(x, ((size - 1) // 2, size // 2) * 2)
            x = nn.functional.max_pool2d(torch.conv2d(x, kernel, bias, groups=runs), 2).relu()
        x = x.reshape(batch, runs, -1).permute(1, 2, 0)
        for activation in (torch.tanh, nn.Identity()):
            kernel, bias = next(weights), next(weights)
            x = activation(torch.baddbmm(bias[..., None], kernel, x))
        return x.permute(2, 1, 0)
