"""How runs are laid over the devices."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import jax
import numpy as np
from jax.sharding import Mesh, NamedSharding, PartitionSpec
from jaxtyping import PyTree

EACH, ALL = PartitionSpec("runs"), PartitionSpec()

# Passed to our own programs, so no global setting changes. The disabled pass would remove the
# barriers that the fast layers rely on.
_CPU_OPTIONS = {
    "xla_cpu_prefer_vector_width": 512,
    "xla_disable_hlo_passes": "cse_barrier_expander",
}
_CPU_LIGHT_OPTIONS = {"xla_backend_optimization_level": 0}
_MOST_TOGETHER = 256


def compile_for(
    device: jax.Device, function: Callable[..., Any], *, light: bool = False
) -> Callable[..., Any]:
    """`jax.jit`, with the compiler options that suit small networks on this kind of device.

    A `light` function does so little that optimising it would take longer than running it.
    """
    options = _CPU_LIGHT_OPTIONS if light else _CPU_OPTIONS
    return jax.jit(function, compiler_options=options if device.platform == "cpu" else None)


@dataclass(frozen=True)
class Layout:
    """Runs train in waves. In a wave, each device vmaps over `together` of them."""

    devices: tuple[jax.Device, ...]
    together: int

    @classmethod
    def choose(
        cls, runs: int, devices: Sequence[jax.Device] | None, together: int | None
    ) -> "Layout":
        """A CPU core takes one run at a time, which stays in its cache. Others take many."""
        used = tuple(devices or jax.local_devices())[:runs]
        share = -(-runs // len(used))
        if together is None:
            waves = share if used[0].platform == "cpu" else -(-share // _MOST_TOGETHER)
            together = -(-share // waves)
        return cls(used, min(together, share))

    def waves(self, runs: int) -> np.ndarray:
        """The runs of each wave. Places left over in the last one repeat its final run."""
        width = len(self.devices) * self.together
        return np.minimum(np.arange(-(-runs // width) * width), runs - 1).reshape(-1, width)

    def put(self, tree: PyTree, spec: PartitionSpec) -> PyTree:
        """Give `EACH` device its runs' part of the arrays, or `ALL` devices the whole."""
        return jax.device_put(tree, NamedSharding(self._mesh, spec))

    def map(self, function: Callable[..., PyTree], *, light: bool = False) -> Callable[..., PyTree]:
        """Compile `function(own, common)`, written for one run, for a whole wave."""

        def on_device(own: PyTree, common: PyTree) -> PyTree:
            if self.together > 1:
                return jax.vmap(function, (0, None))(own, common)
            alone = function(jax.tree.map(lambda leaf: leaf[0], own), common)
            return jax.tree.map(lambda leaf: leaf[None], alone)

        sharded = jax.shard_map(
            on_device, mesh=self._mesh, in_specs=(EACH, ALL), out_specs=EACH, check_vma=False
        )
        return compile_for(self.devices[0], sharded, light=light)

    @cached_property
    def _mesh(self) -> Mesh:
        return Mesh(np.array(self.devices), ("runs",))
