import errno
import os

import pytest

from jaxbearing.files import write_atomically


def test_the_file_is_like_any_other_the_user_makes(tmp_path):
    (tmp_path / "plain").touch()
    long_name = tmp_path / ("a" * 250)
    write_atomically(long_name, b"new")
    assert long_name.read_bytes() == b"new"
    assert long_name.stat().st_mode == (tmp_path / "plain").stat().st_mode


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "Full"), KeyboardInterrupt()])
def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch, failure):
    def fail(descriptor):
        raise failure

    (tmp_path / "a").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(type(failure)):
        write_atomically(tmp_path / "a", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
