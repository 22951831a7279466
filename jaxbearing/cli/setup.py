"""Process-wide JAX settings, which the command line may make and the library may not."""

import os


def set_up_jax() -> None:
    """Use every core, and keep compiled programs between commands."""
    import jax
    import pooch

    from jaxbearing.training.devices import use_all_cores

    use_all_cores()
    if "JAX_COMPILATION_CACHE_DIR" not in os.environ:
        jax.config.update("jax_compilation_cache_dir", str(pooch.os_cache("jaxbearing") / "xla"))
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
