import os
import subprocess
import sys
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from typer.testing import CliRunner

from bots.cli import app

ROOT = Path(__file__).parents[2]


def test_the_wheel_has_every_file_of_the_packages():
    shipped = {Path(file.path) for file in WheelBuilder(str(ROOT)).recurse_included_files()}
    folders = [ROOT / name for name in ("planner", "negotiation", "gbdi_agent", "bots")]
    files = {path for folder in folders for path in folder.rglob("*.*")}
    assert shipped == {path for path in files if "__pycache__" not in path.parts}
    assert {".npz", ".lark", ".toml", ".js", ".html"} <= {path.suffix for path in shipped}


@pytest.mark.parametrize(
    ("command", "module", "extra"),
    [
        ("serve", "fastapi", "web"),
        ("tune", "optuna", "tune"),
        ("train", "optax", "train"),
        ("match --seats hold --scheduler tcp://127.0.0.1:1", "distributed", "cluster"),
    ],
)
def test_a_missing_extra_names_its_install_command(command, module, extra, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    result = CliRunner().invoke(app, command.split())
    assert result.exit_code == 2
    assert f'pip install "gbdi-agent[{extra}]"' in result.stderr


def test_it_imports_where_numba_has_no_folder_for_its_cache():
    nowhere = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": ""}
    subprocess.run(
        [sys.executable, "-c", "import gbdi_agent"], env=os.environ | nowhere, check=True
    )
