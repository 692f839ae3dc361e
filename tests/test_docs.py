"""The examples in the docs run, and the names that they cite exist."""

import json
import pkgutil
import re
import shlex
from pathlib import Path

import pytest
from diplomacy import Game
from typer.testing import CliRunner

from bots.cli import app
from negotiation import l1
from negotiation.protocol import Talks
from planner import Position

ROOT = Path(__file__).parents[1]


def blocks(page):
    return re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)


@pytest.mark.parametrize("page", ["adjudication.md", "play.md", "plugins.md", "settings.md"])
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert blocks(page)
    for language, text in blocks(page):
        if name := re.match(r"# (\w+\.(py|toml))\n", text):
            Path(name[1]).write_text(text)
        elif language == "python":
            exec(text, {})
        else:
            result = CliRunner().invoke(app, [*shlex.split(text)[1:], "--json"])
            report = json.loads(result.stdout)
            assert report["incidents"] == []
            assert "dove" not in text or report["powers"]["ITALY"]["deals"] == 1


@pytest.mark.parametrize("example", [0, 1])
def test_the_l1_examples_are_legal_conversations(example):
    talks = Talks(Position.of(Game()))
    for line in blocks("l1.md")[example][1].splitlines():
        message = l1.parse(line, talks.position)
        assert l1.render(message) == line
        talks, _ = talks.after(message)
    assert (len(talks.agreements), talks.open) == (1, ())


def test_the_papers_table_names_real_code():
    text = (ROOT / "docs" / "paper.md").read_text("utf-8")
    names = re.findall(r"`((?:planner|negotiation|gbdi_agent)\.[\w.]+)`", text)
    assert len(names) > 30
    assert all(pkgutil.resolve_name(name) for name in names)


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
