"""Time an epoch of one case in each of PyTorch's arrangements. One call is one worker process.

python -m benchmarks.training_torch CASE WORKERS OUT.json
"""

import json
import sys
import time
from pathlib import Path
from pkgutil import resolve_name

import torch
from torch import nn
from torch.utils.flop_counter import FlopCounterMode

from benchmarks.arrangements_torch import arrange, set_up
from benchmarks.networks import CASES, Case

SECONDS = 1.5


def network(case: Case) -> nn.Module:
    """One network of the case."""
    home, shape = case.theirs
    return resolve_name(f"benchmarks.{home}")(shape, case.classes)


def epoch_seconds(case: Case, arrangement: str, runs: int) -> float:
    """The mean epoch of `runs` networks at once, with compiling left out."""
    torch.compiler.reset()
    model, forward = arrange(arrangement, [network(case) for _ in range(runs)])
    x, y = (
        torch.randn(case.examples, *case.theirs[1]),
        torch.randint(case.classes, (case.examples,)),
    )
    x = x.contiguous(memory_format=torch.channels_last) if "last" in arrangement else x
    adam = torch.optim.Adam(model.parameters(), fused=True)

    def epoch() -> float:
        for picks in torch.rand(case.examples, runs).argsort(0).split(case.batch):
            adam.zero_grad()
            inputs = x[picks[:, 0]][:, None] if runs == 1 else x[picks]
            loss = nn.functional.cross_entropy(forward(inputs), y[picks])
            loss.backward()
            adam.step()
        return loss.item()

    epoch()
    began, count = time.perf_counter(), 0
    while time.perf_counter() < began + SECONDS:
        epoch()
        count += 1
    return (time.perf_counter() - began) / count


def operations(case: Case) -> int:
    """The floating-point operations in one epoch's products and direct convolutions."""
    with FlopCounterMode(display=False) as counter:
        network(case)(torch.randn(case.batch, *case.theirs[1])).sum().backward()
    return counter.get_total_flops() * case.examples // case.batch


def main(name: str, workers: str, out: str) -> None:
    set_up(int(workers))
    case = next(case for case in CASES if case.name == name)
    last = "single+last" if len(case.theirs[1]) == 3 else "single"
    forms = [(form, 1) for form in dict.fromkeys(["single", last, f"{last}+compile"])]
    forms += case.stacks
    if case.bfloat16:
        forms += [(f"{form}+bfloat16", runs) for form, runs in forms if "vmap" not in form]
    epochs = [(*form, epoch_seconds(case, *form)) for form in forms]
    Path(out).write_text(json.dumps({"epochs": epochs, "operations": operations(case)}), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
