"""Process-wide JAX settings, which the package never changes unless asked."""

import os

import jax
from platformdirs import user_cache_path


def set_up() -> None:
    """Make each CPU core a JAX device, and keep compiled programs for the next process.

    The command line does this itself. From Python, call it once before JAX computes anything,
    because the devices are fixed from then on. A device count or cache folder that you have
    already chosen stays as it is.
    """
    flagged = "xla_force_host_platform_device_count" in os.environ.get("XLA_FLAGS", "")
    if jax.config.values["jax_num_cpu_devices"] < 0 and not flagged:
        usable = getattr(os, "sched_getaffinity", None)
        jax.config.update("jax_num_cpu_devices", len(usable(0)) if usable else os.cpu_count())
    if jax.config.values["jax_compilation_cache_dir"] is None:
        jax.config.update("jax_compilation_cache_dir", str(user_cache_path("jaxbearing") / "xla"))
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
