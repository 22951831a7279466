import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from jaxbearing import files
from jaxbearing.errors import InputError
from jaxbearing.report import folder
from jaxbearing.report.folder import check_folder, write_folder

NAMES = ["a.txt", "figures/b.png", "c.txt"]


def everywhere(content):
    return dict.fromkeys(NAMES, content)


def contents(path):
    return [(path / name).read_text("utf-8") for name in NAMES]


def raising(code):
    def fail(*args, **kwargs):
        raise OSError(code, os.strerror(code))

    return fail


def test_a_rerun_replaces_its_own_files_even_after_a_move(tmp_path):
    write_folder(tmp_path / "new/out", everywhere(b"first"))
    out = (tmp_path / "new/out").rename(tmp_path / "moved")
    (out / "notes.txt").write_text("mine")
    write_folder(out, {"other.txt": "another command's"})
    write_folder(str(out), everywhere("轴承"))
    assert contents(out) == ["轴承"] * 3
    assert (out / "notes.txt").read_text() == "mine"
    assert (out / "other.txt").read_text() == "another command's"


@pytest.mark.parametrize("attempt", [check_folder, write_folder])
def test_a_clash_changes_nothing_at_all(tmp_path, attempt):
    (tmp_path / "c.txt").write_text("mine")
    with pytest.raises(InputError, match=r"already holds c\.txt"):
        attempt(tmp_path, everywhere("new"))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_file_edited_or_copied_since_is_the_users(tmp_path):
    write_folder(tmp_path, {"a.txt": "first"})
    (tmp_path / "c.txt").write_text("first")
    (tmp_path / "a.txt").write_text("edited")
    with pytest.raises(InputError, match=r"holds a\.txt, c\.txt"):
        write_folder(tmp_path, everywhere("second"))


def test_a_folder_or_a_file_in_the_way_is_refused(tmp_path):
    (tmp_path / "a.txt").mkdir()
    (tmp_path / "figures").touch()
    with pytest.raises(InputError, match="already holds"):
        check_folder(tmp_path, ["a.txt"])
    with pytest.raises(InputError, match="figures is not a folder"):
        check_folder(tmp_path, ["figures/b.png"])
    with pytest.raises(InputError, match="figures is not a folder"):
        check_folder(tmp_path / "figures/deeper")


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_link_is_the_users_even_if_it_leads_nowhere(tmp_path):
    (tmp_path / "a.txt").symlink_to(tmp_path / "nowhere")
    with pytest.raises(InputError, match="already holds"):
        write_folder(tmp_path, everywhere("new"))


@pytest.mark.parametrize("names", [["../a"], ["/a"], [r"..\a"], ["C:a"], ["a", "A"]])
def test_names_stay_inside_and_apart(tmp_path, names):
    with pytest.raises(ValueError, match="Names must"):
        check_folder(tmp_path, names)


def test_checking_creates_nothing(tmp_path):
    check_folder(tmp_path / "new/out", NAMES)
    assert not list(tmp_path.iterdir())


def test_a_read_only_folder_is_found_before_the_work(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "TemporaryFile", raising(errno.EROFS))  # no mode stops root
    with pytest.raises(InputError, match=r"Cannot write to .*Read-only"):
        check_folder(tmp_path / "out")


def test_a_full_disk_is_found_before_the_work(tmp_path):
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (files.ROOM // 2, usual[1]))
    try:
        with pytest.raises(InputError, match=r"Cannot write to .* 10 MB"):
            check_folder(tmp_path / "out")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def test_another_jobs_new_files_are_no_clash(tmp_path, monkeypatch):
    def overtaken(*arguments):
        monkeypatch.undo()
        write_folder(tmp_path, everywhere("second"))
        return folder._occupant(*arguments)

    write_folder(tmp_path, everywhere("first"))
    monkeypatch.setattr(folder, "_occupant", overtaken)
    check_folder(tmp_path, NAMES)


def test_a_full_disk_keeps_the_old_files(tmp_path, monkeypatch):
    write_folder(tmp_path, everywhere("first"))
    monkeypatch.setattr(os, "fsync", raising(errno.ENOSPC))
    with pytest.raises(InputError, match="No space"):
        write_folder(tmp_path, everywhere("second"))
    assert contents(tmp_path) == ["first"] * 3


def test_a_job_killed_half_way_blocks_no_rerun(tmp_path):
    job = f"""
import os, pathlib, sys
from jaxbearing.report.folder import write_folder
replace = pathlib.Path.replace
pathlib.Path.replace = lambda old, new: os._exit(9) if new.name == "c.txt" else replace(old, new)
write_folder(sys.argv[1], {everywhere("second")})
"""
    write_folder(tmp_path, everywhere("first"))
    assert subprocess.run([sys.executable, "-c", job, tmp_path]).returncode == 9
    assert contents(tmp_path) == ["second", "second", "first"]
    write_folder(tmp_path, everywhere("third"))
    assert not list(tmp_path.rglob("*.partial"))
    assert contents(tmp_path) == ["third"] * 3


def test_jobs_on_one_folder_do_not_mix_their_files(tmp_path):
    with ThreadPoolExecutor(6) as jobs:
        list(jobs.map(lambda job: write_folder(tmp_path, everywhere(job)), "uvwxyz"))
    assert len(set(contents(tmp_path))) == 1
