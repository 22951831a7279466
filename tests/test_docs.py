import ast
import inspect
import re
import shlex
import shutil
from importlib.util import find_spec
from operator import attrgetter
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pytest
import soundfile
from scipy.io import savemat

import jaxbearing
from jaxbearing.cli.commands import app
from jaxbearing.methods.table import METHODS
from jaxbearing.physics.geometry import fault_orders
from jaxbearing.physics.simulator import Fault, Machine, simulate

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
API = (ROOT / "docs" / "api.md").read_text("utf-8")
PUBLIC_DATA = re.compile(r"cwru|hit_sm|OR5_900")  # commands that name it are only parsed


def blocks(page, language):
    fenced = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)
    return [text for tag, text in fenced if re.fullmatch(language, tag)]


def shell_lines(page):
    return [line for block in blocks(page, "sh|") for line in re.split(r"\n|&&", block)]


def commands(page):
    """The arguments of each call of `jaxbearing`, but not a synopsis with [options]."""
    calls = (re.match(r"\s*(?:srun |\S*/)?jaxbearing ([^[]*)$", line) for line in shell_lines(page))
    return [shlex.split(call[1], comments=True) for call in calls if call]


def pages_with(find):
    return pytest.mark.parametrize("page", list(filter(find, PAGES)), ids=attrgetter("name"))


@pytest.fixture
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(jaxbearing, "set_up", lambda *_, **__: None)  # the tests chose the devices


def run_python(page, language):
    names = {"__name__": "__main__"}
    for example in blocks(page, language):
        exec(compile(example, page.name, "exec"), names)


@pages_with(lambda page: blocks(page, "python"))
def test_examples_run(page, in_an_empty_folder):
    run_python(page, "python")


@pytest.mark.real_data
@pages_with(lambda page: blocks(page, "py"))
def test_examples_that_need_cwru_run(page, in_an_empty_folder):
    run_python(page, "py")


def test_the_table_of_bearings_is_read(in_an_empty_folder, monkeypatch):
    (table,) = blocks(ROOT / "docs" / "diagnosis.md", "toml")
    Path("bearings.toml").write_text(table)
    monkeypatch.setenv("JAXBEARING_BEARINGS", "bearings.toml")
    assert all(map(fault_orders, re.findall(r"\[(.+)\]", table)))


@pytest.fixture(scope="module")
def users_files(tmp_path_factory):
    """A folder with every file that the commands in the docs name."""
    folder = tmp_path_factory.mktemp("user")
    seeds = iter(range(100))

    def record(mode, fs=12_000, rpm=1480, seconds=1):
        rig = {"fs": fs, "rpm": rpm, "orders": fault_orders("6205"), "seconds": seconds}
        faults = [] if mode == "healthy" else [Fault(mode, 6)]
        return simulate(Machine.random(fs), *faults, **rig, seed=next(seeds)) / 100

    for name in "exports", "my", "recordings", "rig":
        (folder / name).mkdir()
    for name in "pump", "monday", "tuesday":
        soundfile.write(folder / f"{name}.wav", record("outer"), 12_000)
    for name in "pump", "exports/2024-03-01":
        np.savetxt(folder / f"{name}.csv", record("outer", 25_600, 2960, seconds=0.5))
    for name, mode in ("Normal", "healthy"), ("IR2", "inner"):
        savemat(folder / "rig" / f"{name}_600.mat", {"x": record(mode, 51_200, 600)})
    rows = ["file,mode,bearing_id,rpm,bearing"]
    for index, mode in enumerate(["healthy", "inner"] * 2):
        soundfile.write(file := folder / f"{index}.wav", record(mode), 12_000)
        rows.append(f"{file},{mode},{index},1480,6205")
    for name in "manifest.csv", "my/manifest.csv", "recordings/manifest.csv":
        (folder / name).write_text("\n".join(rows))
    (folder / "plant.csv").write_text("\n".join(rows[:2]))
    return folder


@pages_with(commands)
def test_commands_parse_and_run(page, in_an_empty_folder, users_files, capsys):
    """Those that train get the quickest method, and one split."""
    shutil.copytree(users_files, ".", dirs_exist_ok=True)
    for words in commands(page):
        words, saved = (words[:-2], words[-1]) if ">" in words else (words, None)
        command, bound, _ = app.parse_args(words, exit_on_error=False)
        methods = np.ravel(bound.arguments.get("method", []))
        assert set(methods) <= set(METHODS)
        if PUBLIC_DATA.search(" ".join(words)):
            continue
        quick = {"benchmark": {"method": ["wpe-svm"], "splits": 1}, "train": {"method": "wpe-svm"}}
        command(*bound.args, **bound.kwargs | quick.get(words[0], {}))
        printed = capsys.readouterr().out
        assert printed
        if saved:
            Path(saved).write_text(printed)


def test_the_modules_to_run_exist():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    modules = set(re.findall(r"python -m\s+([\w.]*\w)", text))
    assert "experiments.diagnosis" in modules
    assert [module for module in modules if not find_spec(module)] == []


def test_links_lead_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
        return [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]

    link = re.compile(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)")
    targets = [
        ((page.parent / to).resolve() if to else page, anchor)
        for page in PAGES
        for to, anchor in link.findall(page.read_text("utf-8"))
    ]
    assert [target for target, _ in targets if not target.exists()] == []
    assert [(to, anchor) for to, anchor in targets if anchor and anchor not in anchors(to)] == []
    assert set(ROOT.resolve().glob("docs/*.md")) <= {target for target, _ in targets}


def test_the_table_of_methods_is_whole():
    rows = re.findall(r"^\|(.*?)\|", (ROOT / "docs" / "benchmark.md").read_text("utf-8"), re.M)
    assert set(METHODS) <= set(re.findall(r"`([\w-]+)`", "".join(rows)))


def signature(function):
    """With no types and no `self`. A default that is a function goes by its name."""
    parameters = inspect.signature(function).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
    text = re.sub(r"<function (\w+) .*?>", r"\1", str(inspect.Signature(bare)))
    return text.replace("<factory>", "...")


def test_the_api_reference_has_every_name_with_its_signature():
    entries = dict(re.findall(r"^- `([\w.]+)([^`]*)`", API, re.MULTILINE))
    assert {name.partition(".")[0] for name in entries} == set(dir(jaxbearing))
    for name in filter(entries.get, entries):
        documented = ast.parse(f"def {name.replace('.', '_')}{entries[name]}: ...").body[0].args
        assert f"({ast.unparse(documented)})" == signature(attrgetter(name)(jaxbearing)), name


def test_what_comes_back_has_the_attributes_listed():
    rows = re.findall(r"^\| `(\w+)` \| `(.+?)` \| (.+) \|", API, re.MULTILINE)
    assert rows
    for name, module, attributes in rows:
        kind = resolve_name(f"jaxbearing.{module}:{name}")
        has = {*dir(kind), *inspect.signature(kind).parameters}
        assert set(re.findall(r"\w+", attributes)) <= has, name
