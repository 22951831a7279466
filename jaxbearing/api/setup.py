"""Process-wide JAX settings, which the package never changes unless asked."""

import os
from typing import Literal

import jax
from platformdirs import user_cache_path

from jaxbearing.api.compile_cache import keep_programs_in
from jaxbearing.errors import InputError
from jaxbearing.threads import cores

_PLATFORMS = {"cpu": "cpu", "gpu": "cuda,cpu", "tpu": "tpu,cpu"}


def set_up(
    device: Literal["cpu", "gpu", "tpu"] | None = None, *, distributed: bool = False
) -> None:
    """Make each CPU core a JAX device, and keep compiled programs for the next process.

    The command line does this itself. From Python, call it once before JAX computes anything,
    because the devices are fixed from then on. A device count or cache folder that you have
    already chosen stays as it is.

    Args:
        device: Where to compute. By default, the fastest kind that JAX finds.
        distributed: Join the other processes of a cluster job, and share the runs with them.
    """
    flagged = "xla_force_host_platform_device_count" in os.environ.get("XLA_FLAGS", "")
    if jax.config.values["jax_num_cpu_devices"] < 0 and not flagged:
        _use_each_core()
    if jax.config.values["jax_compilation_cache_dir"] is None:
        keep_programs_in(user_cache_path("jaxbearing") / "xla")
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
    if distributed and not jax.distributed.is_initialized():
        _join_cluster()
    if device:
        _choose(device)


def _use_each_core() -> None:
    try:
        jax.config.update("jax_num_cpu_devices", cores())
    except RuntimeError:
        raise InputError(
            "JAX has already computed something, which fixed its devices. Call set_up() before "
            "that: in a notebook, restart it and put set_up() in the first cell."
        ) from None


def _join_cluster() -> None:
    try:
        jax.distributed.initialize()
    except ValueError as error:
        raise InputError(
            f"--distributed found no cluster ({error}) Start it with srun or mpirun, or call "
            "jax.distributed.initialize yourself."
        ) from error


def _choose(device: str) -> None:
    jax.config.update("jax_platforms", _PLATFORMS[device])
    try:
        found = jax.default_backend()
    except RuntimeError:
        found = None
    if found != device:
        raise InputError(
            f"JAX finds no {device}. Install jax[cuda13] or jax[tpu], or leave --device out."
        )
