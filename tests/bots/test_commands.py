import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from bots.cli import app


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["--map", "atlantis"], "no map 'atlantis'"),
        (["--seats", "2 gbdi"], "seats 2"),
        (["--until", "1800"], "starts in 1901"),
    ],
)
def test_a_mistake_gives_one_line_and_no_traceback(arguments, problem):
    result = CliRunner().invoke(app, ["play", *arguments])
    assert result.exit_code == 2
    assert problem in result.stderr
    assert len(result.stderr.strip().splitlines()) == 1


def test_a_map_is_named_in_any_letter_case():
    arguments = ["play", "--map", " Pure", "--seats", "hold", "--until", "1901", "--json"]
    assert json.loads(CliRunner().invoke(app, arguments).stdout)["map"] == "pure"


def test_a_record_is_never_overwritten(tmp_path):
    arguments = ["play", "--seats", "hold", "--until", "1901", "--out", str(tmp_path)]
    assert "AUSTRIA" in CliRunner().invoke(app, arguments).stdout
    before = (tmp_path / "game.json").read_bytes()
    assert CliRunner().invoke(app, arguments).exit_code == 2
    assert (tmp_path / "game.json").read_bytes() == before


def test_bench_reports_rates():
    arguments = ["bench", "--map", "standard_france_austria", "--seconds", "0.01", "--json"]
    figures = json.loads(CliRunner().invoke(app, arguments).stdout)
    assert all(figures[f"{name}_per_s"] > 0 for name in ("engine", "kernel", "search", "plans"))


def test_help_imports_nothing_heavy():
    check = "import sys, bots.cli; assert not {'numpy', 'diplomacy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
