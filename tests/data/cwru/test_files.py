"""Made-up files stand in for CWRU's, under a catalogue that lists them."""

import hashlib
import io
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
import scipy.io

from jaxbearing import InputError, read
from jaxbearing.data.cwru import catalogue
from jaxbearing.data.cwru.files import obtain

REAL = {entry.number: entry for entry in catalogue.entries()}


def arrays(number):
    drive, fan = np.random.default_rng(number).normal(size=(2, 5000, 1))
    return {REAL[number].channel(): drive, REAL[number].channel("fan end"): fan}


def mat(variables, **options):
    stream = io.BytesIO()
    scipy.io.savemat(stream, variables, **options)
    return stream.getvalue()


FILES = {n: mat(arrays(n)) for n in (98, 105, 3001)} | {99: mat(arrays(98) | arrays(99))}
ENTRIES = {
    number: REAL[number]._replace(
        size=len(content),
        sha256=hashlib.sha256(content).hexdigest(),
        fingerprint=catalogue.fingerprint(arrays(number)[REAL[number].channel()].ravel()),
    )
    for number, content in FILES.items()
}


@pytest.fixture(autouse=True)
def made_up_catalogue(monkeypatch, tmp_path):
    monkeypatch.setattr(catalogue, "entries", lambda: tuple(ENTRIES.values()))
    monkeypatch.setenv("JAXBEARING_DATA", str(tmp_path))


@pytest.fixture
def server(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            content = FILES[int(self.path.strip("/.mat"))]
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(server.spoil(content))

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.spoil = [], bytes
        monkeypatch.setenv("JAXBEARING_CWRU_URL", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("saved_again", [False, True])
@pytest.mark.parametrize(("number", "fs", "rpm"), [(99, 48_000, 1750), (3001, 12_000, 1797)])
def test_a_file_is_known_by_its_content(tmp_path, number, fs, rpm, saved_again):
    variables = (arrays(98) if number == 99 else {}) | arrays(number)
    content = mat(variables, do_compression=True) if saved_again else FILES[number]
    (tmp_path / "105.mat").write_bytes(content)
    recording = read(tmp_path / "105.mat")
    assert (recording.fs, recording.rpm, recording.mode) == (fs, rpm, None)
    np.testing.assert_array_equal(recording.samples, variables[REAL[number].channel()].ravel())
    assert read(tmp_path / "105.mat", channel="FE").orders.outer == pytest.approx(3.053, abs=1e-3)


def test_the_names_alone_do_not_make_it_cwru(tmp_path):
    (tmp_path / "105.mat").write_bytes(mat({"X105_DE_time": arrays(105)["X105_DE_time"][::4]}))
    with pytest.raises(InputError, match="--fs"):
        read(tmp_path / "105.mat")


def test_files_are_found_under_any_name_and_only_the_rest_downloaded(tmp_path, server):
    (tmp_path / "faults" / "inner").mkdir(parents=True)
    (tmp_path / "faults" / "inner" / "IR007_0").write_bytes(FILES[105])
    (tmp_path / "a copy.mat").write_bytes(mat(arrays(105), do_compression=True))
    (tmp_path / "98.mat").write_bytes(FILES[99])
    (tmp_path / "broken.mat").write_bytes(FILES[98][:200])
    wanted = [ENTRIES[number] for number in (98, 99, 105)]
    for _ in range(2):
        found = obtain(wanted)
        assert [found[entry].checksum for entry in wanted] == [entry.sha256 for entry in wanted]
        assert server.asked == ["/98.mat"]


def test_a_download_never_replaces_a_file_of_the_user(tmp_path, server):
    (tmp_path / "cwru").mkdir()
    (tmp_path / "cwru" / "105.mat").write_bytes(b"mine")
    for _ in range(2):
        assert obtain([ENTRIES[105]])[ENTRIES[105]].checksum == ENTRIES[105].sha256
    assert (tmp_path / "cwru" / "105.mat").read_bytes() == b"mine"
    assert len(server.asked) == 1


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [(lambda content: content[:999], "broke off"), (lambda content: content[::-1], "checksum")],
)
def test_a_bad_download_leaves_nothing_behind(tmp_path, server, spoil, cause):
    server.spoil = spoil
    with pytest.raises(InputError, match=rf"105\.mat could not be downloaded.*{cause}"):
        obtain([ENTRIES[105]])
    assert {path.name for path in (tmp_path / "cwru").iterdir()} <= {".jaxbearing-lock"}


def test_a_download_that_breaks_off_is_tried_again(server):
    server.spoil = lambda content: content[: 999 if len(server.asked) == 1 else None]
    assert obtain([ENTRIES[105]])[ENTRIES[105]].checksum == ENTRIES[105].sha256


def test_jobs_that_start_at_once_download_a_file_once(server):
    with ThreadPoolExecutor(3) as jobs:
        assert all(jobs.map(obtain, [[ENTRIES[105]]] * 3))
    assert server.asked == ["/105.mat"]


def test_a_data_folder_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "cwru").touch()
    with pytest.raises(InputError, match=r"JAXBEARING_DATA.*cwru is not a folder"):
        obtain([ENTRIES[105]])


def test_without_a_network_the_message_says_what_to_fetch(tmp_path):
    with pytest.raises(InputError, match=r"fetch 98\.mat, 105\.mat from http") as caught:
        obtain([ENTRIES[98], ENTRIES[105]])
    assert str(tmp_path / "cwru") in str(caught.value)
