"""Noriega's audit: what a record says happened, against what the engine and the governor make of
its orders and press."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bots.local.engine import game_at
from bots.replay import Episode
from bots.saved import COMPLETED, SavedDeal, SavedGame, SavedPhase, State


class Finding(NamedTuple):
    phase: str
    kind: str
    """`order`, `result`, `position`, `press`, `deal` or `score`."""
    detail: str
    message: int | None = None
    """The place of the offending message in its phase's press, from 1."""


@dataclass
class Audit:
    findings: list[Finding] = field(default_factory=list)
    phases: int = 0
    messages: int = 0
    """How many of each were checked."""
    unchecked: list[str] = field(default_factory=list)
    """The phases whose outcome a record made at a server does not show."""


def audit(game: SavedGame, episodes: Sequence[Episode], deals: Sequence[SavedDeal]) -> Audit:
    """`deals` are those that the episodes' press signs, with the verdicts on their orders."""
    result = Audit()
    for episode, following in zip(episodes, [*game.phases[1:], None], strict=False):
        name = episode.saved.name
        for number, press in enumerate(episode.press, 1):
            result.messages += press.message is not None
            if press.fault:
                result.findings.append(
                    Finding(name, "press", f"{press.sender}: {press.fault}", number)
                )
        if following is None or _is_draw(episode.saved, following):
            continue
        findings = None if episode.unseen else _replayed(game, episode, following)
        if findings is None:
            result.unchecked.append(name)
        else:
            result.phases += 1
            result.findings += findings
    if game.gbdi:
        result.findings += _deals(game.gbdi.deals, deals, game.witness)
        result.findings += _score(game)
    return result


def _is_draw(phase: SavedPhase, following: SavedPhase) -> bool:
    """The engine ends a drawn game without processing its last phase."""
    is_unprocessed = following.name == COMPLETED and not phase.results
    return is_unprocessed and not any(_differences(phase.state, following.state))


def _replayed(game: SavedGame, episode: Episode, following: SavedPhase) -> list[Finding] | None:
    """`None` if a seat at a server was away for the next phase."""
    saved, engine = episode.saved, game_at(episode.position, game.rules)
    found: list[tuple[str, str]] = []
    for power, orders in saved.orders.items():
        found += [("order", f"{power}: {error}") for error in _order(engine, power, orders or [])]
    results = engine.process().results
    state = engine.get_state()
    if state["name"] != following.name:
        if game.witness:
            return None
        found.append(("position", f"{following.name} follows, and the engine has {state['name']}"))
    # The engine's remarks on retreats and adjustments depend on memory that it does not save.
    for unit, recorded in saved.results.items() if episode.position.phase.is_movement else ():
        ours, theirs = _remarks(results.get(unit, ())), _remarks(recorded)
        if ours != theirs:
            found.append(("result", f"{unit}: the record has {theirs}, and the engine {ours}"))
    found += [("position", text) for text in _differences(State(**state), following.state)]
    return [Finding(saved.name, kind, detail) for kind, detail in found]


def _order(engine: Any, power: str, orders: list[str]) -> Iterator[str]:
    """Give the engine the orders. Yields what it objects to."""
    engine.error = []
    try:
        engine.set_orders(power, orders, expand=False)
    except LookupError, ValueError, TypeError, AttributeError:
        yield f"the engine cannot read {', '.join(orders)[:200]!r}"
    yield from map(str, engine.error)


def _remarks(results: Iterable[object]) -> str:
    """Not `disband`, which the engine may carry over from the phase before."""
    return ", ".join(sorted(set(map(str, results)) - {"", "disband"})) or "success"


def _differences(engine: State, record: State) -> Iterator[str]:
    ours, theirs = _holdings(engine), _holdings(record)
    for power, holding in sorted(ours ^ theirs):
        has, lacks = ("engine", "record") if (power, holding) in ours else ("record", "engine")
        yield f"the {has} leaves {power} {holding}, and the {lacks} does not"


def _holdings(state: State) -> set[tuple[str, str]]:
    return {
        (power, f"the {kind} {name}")
        for kind, owned in (("unit", state.units), ("centre", state.centers))
        for power, own in owned.items()
        for name in own
    }


def _deals(
    recorded: Sequence[SavedDeal], replayed: Sequence[SavedDeal], witness: str | None
) -> Iterator[Finding]:
    theirs, ours = (
        {(d.phase, d.parties, d.deal): d for d in each} for each in (recorded, replayed)
    )
    for key in ours | theirs:
        phase, _, text = key
        if key not in ours:
            yield Finding(phase, "deal", f"the record lists a deal that was not signed: {text}")
        elif key not in theirs:
            yield Finding(phase, "deal", f"the record omits a deal that was signed: {text}")
        else:
            yield from _verdicts(theirs[key], ours[key], witness)


def _verdicts(recorded: SavedDeal, replayed: SavedDeal, witness: str | None) -> Iterator[Finding]:
    words = {True: "kept", False: "broken", None: "not at stake"}
    theirs, ours = (
        {(each.phase, each.power): each.kept for each in deal.verdicts}
        for deal in (recorded, replayed)
    )
    for key in sorted(ours | theirs):
        # A seat at a server gives its partners a benefit of the doubt that its press cannot show.
        if ours.get(key) != theirs.get(key) and witness in (None, key[1]):
            claim = f"the record has {words[theirs.get(key)]} by {key[1]}"
            detail = f"{claim}, and the orders show {words[ours.get(key)]}: {recorded.deal}"
            yield Finding(key[0], "deal", detail)


def _score(game: SavedGame) -> Iterator[Finding]:
    last, result = game.phases[-1], game.gbdi and game.gbdi.result
    if not result or game.witness:
        return
    for power, claimed in result.centres.items():
        if claimed != (count := game.centres.get(power, 0)):
            detail = f"the result gives {power} {claimed} centres, and the board {count}"
            yield Finding(last.name, "score", detail)
    if result.winner and result.winner != game.solo:
        yield Finding(last.name, "score", f"the result has {result.winner} win without a solo")
