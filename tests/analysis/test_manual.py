import re
import shlex
import shutil
from pathlib import Path

from bots.analysis.properties import PROPERTIES
from tests.analysis.support import gbdi
from tests.test_docs import ROOT, blocks


def test_the_examples_run(played, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(played.parent, "game7")
    for language, text in blocks("analysis.md"):
        if language != "sh":
            Path(text.split()[1]).write_text(text)
        for command in re.findall(r"^gbdi (a.*)", text, re.MULTILINE):
            haste = ["--effort", "quick"] * command.startswith("advise")
            result = gbdi(*shlex.split(command), *haste)
            assert result.exit_code == 0, result.stderr
    assert Path("analysis.html").exists() and Path("advice.html").exists()


def test_every_property_is_listed():
    text = (ROOT / "docs" / "analysis.md").read_text("utf-8")
    assert [each.__name__ for each in PROPERTIES if f"`{each.__name__}`" not in text] == []
