"""Which devices the runs are spread over."""

import os

import jax


def use_all_cores() -> None:
    """Make each CPU core a JAX device, so that runs train side by side.

    Call it before any other use of JAX: devices are fixed once JAX has computed something.
    """
    usable = getattr(os, "sched_getaffinity", None)
    jax.config.update("jax_num_cpu_devices", len(usable(0)) if usable else os.cpu_count() or 1)
