"""JAX's cache of compiled programs, made to outlast kills, full disks and read-only folders.

JAX writes an entry in place and never replaces it. One that was cut short would be compiled anew
with a warning by every later process. JAX warns just before it compiles and saves, so an entry
that is removed at that moment is saved whole.
"""

import re
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

import jax

_TROUBLE = r"Error (reading|writing) persistent compilation cache entry for '(.*?)'"


def keep_programs_in(folder: Path) -> None:
    """Use this folder as far as it works. Where it does not, programs are just compiled again."""
    jax.config.update("jax_compilation_cache_dir", str(folder))
    show = warnings.showwarning

    def mend_or_show(message: Warning | str, *args: Any, **kwargs: Any) -> None:
        trouble = re.match(_TROUBLE, str(message))
        if not trouble:
            show(message, *args, **kwargs)
        elif trouble[1] == "reading":
            with suppress(OSError):
                for entry in folder.glob(f"{trouble[2]}-*"):  # The warning names no single entry.
                    entry.unlink(missing_ok=True)

    warnings.filterwarnings("always", _TROUBLE)
    warnings.showwarning = mend_or_show
