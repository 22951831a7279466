import subprocess
import sys

PROGRAM = """
import pathlib, sys, warnings
import jax
from jax.experimental.compilation_cache.compilation_cache import reset_cache
from jaxbearing.api.compile_cache import keep_programs_in

def compute():
    jax.clear_caches()
    assert jax.jit(lambda x: x + 1)(1) == 2

folder = pathlib.Path(sys.argv[1])
jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
keep_programs_in(folder)
compute()
entries = list(folder.iterdir())
for entry in entries:
    entry.write_bytes(entry.read_bytes()[:10])
compute()
assert entries and all(entry.stat().st_size > 10 for entry in entries)

reset_cache()
keep_programs_in(entries[0] / "no folder can be here")
compute()
warnings.warn("another matter")
"""


def test_an_entry_cut_short_is_mended_and_an_unusable_folder_is_no_trouble(tmp_path):
    done = subprocess.run([sys.executable, "-c", PROGRAM, tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "another matter" in done.stderr
    assert "cache" not in done.stderr
