"""What the command line does to its process, seen from outside."""

import os
import signal
import subprocess
import sys

import pytest

from jaxbearing.cli import main

STUCK = """
import signal, sys, threading
signal.signal(signal.SIGINT, signal.default_int_handler)  # as in a terminal

class Stuck:
    def find_spec(self, name, *_):
        if name == "cyclopts":
            threading.Thread(target=threading.Event().wait).start()
            print("stuck", flush=True)
            threading.Event().wait()

sys.meta_path.insert(0, Stuck())
from jaxbearing.cli import main
main()
"""


@pytest.mark.skipif(os.name == "nt", reason="Ctrl-C cannot be sent to one process")
def test_ctrl_c_waits_for_no_import_and_no_thread():
    job = subprocess.Popen(
        [sys.executable, "-c", STUCK], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    try:
        assert job.stdout.readline() == b"stuck\n"
        job.send_signal(signal.SIGINT)
        assert job.communicate(timeout=60) == (b"", b"")
    finally:
        job.kill()


def test_a_console_that_lacks_a_character_gets_its_number():
    program = (
        "import jaxbearing.cli.commands as c; c.app = lambda _: print('\\u00e9\\u8f74');"
        "from jaxbearing.cli import main; main()"
    )
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output([sys.executable, "-c", program], env=windows)
    assert printed.strip() == b"\xe9\\u8f74"


def test_an_error_cannot_steer_the_terminal(capsys):
    with pytest.raises(SystemExit, match=r"Error: \\x1b\[2J\.wav: there is no such file"):
        main(["inspect", "\x1b[2J.wav"])
    with pytest.raises(SystemExit):
        main(["inspect", "--\x1b[2J.wav"])
    assert r"--\x1b[2J.wav" in capsys.readouterr().err
