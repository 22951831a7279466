"""Find CWRU's files in the data folder, and download those that are not there."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from jaxbearing.data import formats
from jaxbearing.data.blame import blaming
from jaxbearing.data.cwru.catalogue import Entry, recognise
from jaxbearing.data.reading import Contents, read_contents
from jaxbearing.data.walking import files_under
from jaxbearing.errors import InputError
from jaxbearing.files import as_path, check_writable, partial_in, taking_turns
from jaxbearing.progress import task

BASE_URL = "https://engineering.case.edu/sites/default/files"
_ATTEMPTS = 5


def data_folder() -> Path:
    """The folder that JAXBEARING_DATA names, or else the user's cache folder."""
    if folder := os.environ.get("JAXBEARING_DATA"):
        return as_path(folder)
    import pooch

    return Path(pooch.os_cache("jaxbearing"))


def obtain(entries: Sequence[Entry]) -> dict[Entry, Contents]:
    """Read the file of each entry, from the data folder or else from the network."""
    folder = data_folder()
    found = _find(folder, set(entries))
    if missing := [entry for entry in entries if entry not in found]:
        with taking_turns(_for_downloads(folder)):
            found |= _find(folder, set(missing))  # Another job may have fetched them meanwhile.
            paths = _download([entry for entry in missing if entry not in found], folder / "cwru")
        found |= {entry: read_contents(path) for entry, path in paths.items()}
    return found


def _for_downloads(folder: Path) -> Path:
    with blaming("CWRU's files are not in the data folder, which JAXBEARING_DATA can name"):
        check_writable(folder / "cwru")
    return folder / "cwru"


def _find(folder: Path, missing: set[Entry]) -> dict[Entry, Contents]:
    found = {}
    for path in _candidates(folder, missing):
        try:
            contents = read_contents(path)
        except InputError:
            continue
        for entry in missing.intersection(recognise(contents.channels, contents.checksum)):
            found[entry] = contents
            missing.remove(entry)
        if not missing:
            break
    return found


def _candidates(folder: Path, missing: set[Entry]) -> Iterator[Path]:
    """The files worth reading, the likeliest first. `missing` shrinks as the caller finds them."""
    usual = [folder / "cwru" / entry.file for entry in missing]
    yield from (path for path in usual if path.is_file())
    sizes = {entry.size for entry in missing}
    others = [path for path in files_under(folder) if path not in usual]
    for path in sorted(others, key=lambda path: path.stat().st_size not in sizes):
        if _variables(path) & {entry.channel() for entry in missing}:
            yield path


def _variables(path: Path) -> set[str]:
    """The names in a MATLAB file, read from its headers alone."""
    from jaxbearing.data.formats.matlab import variable_names

    try:
        if formats.format_of(path) is formats.MATLAB:
            return variable_names(path)
    except Exception:  # A damaged file that nobody asked for is no reason to stop.
        pass
    return set()


def _download(entries: Sequence[Entry], folder: Path) -> dict[Entry, Path]:
    base = os.environ.get("JAXBEARING_CWRU_URL", BASE_URL).rstrip("/")
    paths: dict[Entry, Path] = {}
    with task("Downloading from CWRU", sum(entry.size for entry in entries)) as advance:
        for entry in entries:
            path = _free_path(folder, entry)
            if failure := _fetch(f"{base}/{entry.file}", entry.sha256, path):
                left = [entry.file for entry in entries if entry not in paths]
                raise InputError(
                    f"{entry.file} could not be downloaded: {failure}. Try again, or fetch "
                    f"{', '.join(left)} from {base}/ and put them in {folder}. "
                    "JAXBEARING_DATA can name a folder that already has them."
                )
            paths[entry] = path
            advance(entry.size)
    return paths


def _fetch(url: str, sha256: str, path: Path) -> str | None:
    """Download one file whole or not at all, and say why if not."""
    import pooch
    from requests import exceptions

    pooch.get_logger().setLevel("WARNING")
    for _ in range(_ATTEMPTS):
        try:
            Path(pooch.retrieve(url, sha256, path.name, partial_in(path.parent))).replace(path)
        except exceptions.ChunkedEncodingError:
            continue
        except (exceptions.ConnectionError, exceptions.Timeout):
            return "the server cannot be reached"
        except OSError as error:
            return str(error)
        except ValueError:
            return "what arrived has the wrong checksum"
        return None
    return f"the transfer broke off {_ATTEMPTS} times"


def _free_path(folder: Path, entry: Entry) -> Path:
    """The file's usual place, unless something else of the user's lies there."""
    usual = folder / entry.file
    return usual.with_stem(f"{entry.number}-{entry.sha256[:8]}") if usual.exists() else usual
