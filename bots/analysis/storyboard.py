"""A game phase by phase, as the report's replay shows it."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from bots.analysis.pages import drawn_terms
from bots.analysis.study import Study
from bots.replay import Episode, Press
from bots.saved import Line, SavedPhase
from negotiation import l1
from negotiation.english import describe_deal, sentence
from negotiation.meaning import Agreement, Demand
from negotiation.messages import Act


def storyboard(study: Study) -> list[dict[str, Any]]:
    chat = _chat(study.game.gbdi.conversations if study.game.gbdi else {})
    frames = [
        _board(each.saved) | _talks(each) | {"chat": chat[each.saved.name]}
        for each in study.episodes
    ]
    ending = study.game.phases[len(frames) :]
    silence: dict[str, Any] = {"press": [], "chat": [], "deals": [], "thoughts": {}}
    return frames + [_board(last) | silence for last in ending]


def _chat(conversations: Mapping[str, list[Line]]) -> dict[str, list[dict[str, Any]]]:
    """By phase, the words typed at the web table, which the press holds only as understood."""
    chat = defaultdict(list)
    for person, lines in conversations.items():
        for line in lines:
            parties = {person, *line.partners}
            # Words between two people are in the conversations of both.
            if line.kind == "text" and person == min(parties & conversations.keys()):
                recipients = sorted(parties - {line.sender})
                chat[line.phase].append({"from": line.sender, "to": recipients, "text": line.text})
    return chat


def _board(saved: SavedPhase) -> dict[str, Any]:
    state = saved.state.model_dump(include={"units", "centers", "influence"})
    return {"name": saved.name, "state": state, "orders": saved.orders, "results": saved.results}


def _talks(episode: Episode) -> dict[str, Any]:
    return {
        # A file's own spelling of an order is shown, but only a legal one can be drawn.
        "legal": {power: list(map(str, own)) for power, own in episode.orders.items()},
        "press": [_press(press) for press in episode.press],
        "deals": [_deal(episode, agreement) for agreement in episode.closing.agreements],
        "thoughts": {power: each.model_dump() for power, each in episode.trace.thoughts.items()},
    }


def _press(press: Press) -> dict[str, Any]:
    entry: dict[str, Any] = {"from": press.sender, "to": press.recipients, "text": press.text}
    if press.fault:
        entry["fault"] = press.fault
    elif press.message and press.effect:
        entry |= {"act": press.message.act, "effect": press.effect.name.lower()}
        entry["english"] = sentence(press.message, press.talks, "")
        is_bid = press.message.act is Act.PROPOSE
        entry["terms"] = drawn_terms(press.message.deal) if is_bid else []
        entry["grounds"] = press.grounds and press.grounds.model_dump()
    return entry


def _deal(episode: Episode, agreement: Agreement) -> dict[str, Any]:
    return {
        "parties": agreement.parties,
        "signed": str(agreement.signed),
        "text": l1.render_deal(agreement.deal),
        "english": describe_deal(agreement.deal, episode.position, ""),
        "verdicts": {
            verdict.power: [_breach(demand) for demand in verdict.breaches]
            for verdict in episode.verdicts
            if verdict.agreement == agreement
        },
    }


def _breach(demand: Demand) -> str:
    return f"{'did not order' if demand.wanted else 'ordered'} {demand.order}"
