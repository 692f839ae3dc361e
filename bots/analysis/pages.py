"""Pages that need no server: their style, scripts and data are all in the one file."""

import base64
import gzip
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

from bots import atlas
from bots.replay import Episode
from negotiation.dialect import conjuncts
from negotiation.messages import Deal, Do, atoms
from planner.board import Board

_WEB = Path(__file__).with_name("web")


def packed(data: object) -> str:
    """Small, and inert: whatever the press says, this is only letters and digits."""
    text = json.dumps(data, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()


def charts(boards: Iterable[Board]) -> dict[str, dict[str, Any]]:
    """By the name of the map. One with no picture still has its colours and names."""
    return {
        board.name: atlas.chart_of(board)._asdict()
        if atlas.has_chart(board)
        else {"colours": atlas.colours(board), "names": atlas.names(board)}
        for board in sorted(boards, key=lambda board: board.name)
    }


def drawn_terms(deal: Deal) -> list[dict[str, Any]]:
    """The orders that a deal names, and whether it plainly asks for each."""
    wanted = conjuncts(*(clause.formula for clause in deal))
    return [
        {"power": atom.power, "order": str(atom.order), "wanted": atom in wanted}
        for clause in deal
        for atom in atoms(clause.formula)
        if isinstance(atom, Do)
    ]


def advice_page(advice: Mapping[str, Any], episode: Episode) -> str:
    board = episode.position.board
    data = {
        **advice,
        "state": episode.saved.state.model_dump(),
        "chart": charts([board])[board.name],
    }
    return page("advice", f"Advice for {advice['power']} in {advice['phase']}", [packed(data)])


def page(kind: str, title: str, data: Sequence[str]) -> str:
    """`kind` names the module that draws the page from its `packed` data."""
    modules = {
        file.stem: f"data:text/javascript;base64,{base64.b64encode(file.read_bytes()).decode()}"
        for file in (atlas.SCRIPT, *sorted(_WEB.glob("*.js")))
    }
    environment = Environment(autoescape=True, undefined=StrictUndefined)
    template = environment.from_string((_WEB / "page.html").read_text("utf-8"))
    style = (_WEB / "style.css").read_text("utf-8")
    return template.render(kind=kind, title=title, style=style, modules=modules, data=data)
