import json
import subprocess
import sys

import pytest

from jaxbearing.cli import main

QUICK = ["benchmark", "--method", "wpe-svm", "--protocol", "random", "--condition", "1500"]


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True)


def test_json_is_one_document_that_records_how_to_repeat_it():
    found = json.loads(
        python("-m", "jaxbearing", *QUICK, "--splits=2", "--snr=-4", "--json").stdout
    )
    (result,) = found["results"]
    assert (result["method"], result["snr_db"], result["metric"]) == ("wpe-svm", -4, "accuracy")
    assert result["mean"] == pytest.approx(sum(result["per_split"]) / 2)
    assert result["mean"] > 0.3
    assert len(result["seeds"]) == 2
    assert len(found["data"]["recordings"][0]["samples_sha256"]) == 64
    assert "jax" in found["versions"]
    assert "simulated" in found["notes"][0].lower()


def test_bad_input_is_a_message():
    with pytest.raises(SystemExit, match="There is no method named 'svm'"):
        main(["benchmark", "--method", "svm"])


@pytest.mark.parametrize(
    ("program", "heavy"),
    [
        ("import jaxbearing.optim", ["flax", "matplotlib", "pandas"]),
        (
            "from jaxbearing.cli.commands import app\n"
            "app.help_print([]); app.help_print(['benchmark'])",
            ["jax"],
        ),
    ],
)
def test_start_up_loads_nothing_heavy(program, heavy):
    loaded = python("-c", f"{program}; import sys; print(*sys.modules)").stdout.split()
    assert set(heavy).isdisjoint(loaded)
