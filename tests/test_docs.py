"""The examples in the docs run, and the names that they cite exist."""

import json
import pkgutil
import re
import shlex
import subprocess
import sys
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
            # The agents may make peace with the doves too.
            assert "dove" not in text or result.stderr.count("signed: Agree([AUSTRIA, ITALY]") == 1


def extension(number, folder, more=""):
    """In a process of its own, because it registers itself for good."""
    program = blocks("extending.md")[number][1] + more
    command = [sys.executable, "-c", program]
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_the_added_player_plays(tmp_path):
    report = json.loads(extension(0, tmp_path))
    assert (report["powers"]["ITALY"]["player"], report["incidents"]) == ("drifter", [])


def test_the_added_engine_seats_the_agent(tmp_path):
    (seat,) = json.loads(extension(1, tmp_path))["seats"]
    assert seat["centres"]["FRANCE"] > 3
    assert seat["incidents"] == []


def test_the_agent_plans_within_the_added_predicate_and_weighs_another(tmp_path):
    more = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
from tests.agent.table import Table
table = Table(Game(), "AUSTRIA", {{"negotiation.least_gain": 0.0}}).run()
table.sign("FRANCE", "boycott([AUSTRIA, FRANCE], ITALY, until F1901M)").run()
print(*table.agent.blackboard.plans.outlook.constraints.forbidden, sep="\\n")
print(table.answer_to("GERMANY", "boycott([AUSTRIA, GERMANY], RUSSIA)").act)
"""
    *forbidden, answer = extension(2, tmp_path, more).splitlines()
    assert "F TRI S A VEN" in forbidden
    assert answer in ("accept", "reject")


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
