"""Advice as it is printed in the terminal."""

import shutil
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

_GLUE = "\N{NO-BREAK SPACE}"
_VERDICTS = {"accept": "Accept", "reject": "Refuse"}


def briefing(advice: Mapping[str, Any]) -> str:
    """`advice` is the document of `counsel`."""
    units, centres = (_listed(advice[part]) or "none" for part in ("units", "centres"))
    is_movement = advice["phase"].endswith("M")
    sections = {
        f"{advice['power']} in {advice['phase']}": [f"Units: {units}", f"Centres: {centres}"]
        + [f"Out of the game: {', '.join(advice['absent'])}"] * bool(advice["absent"]),
        "Deals in force": [deal["english"] for deal in advice["standing"]],
        "Best orders": advice["orders"] or ["None are due."],
        "Alternatives, and the centres that they cost": [
            f"{each['cost']:.2f}  {_listed(each['changes'])}" for each in advice["alternatives"]
        ],
        "Threats": [f"{each['chance']:4.0%}  {each['english']}" for each in advice["threats"]]
        or ["None is likely."] * is_movement,
        "Deals to propose": list(_proposals(advice["proposals"])) or ["None found."] * is_movement,
        "Deals to give notice on": [each["english"] for each in advice["notices"]],
        "The offer": list(_offer(advice["offer"])) if advice["offer"] else [],
    }
    return "\n\n".join(
        "\n".join([title, *map(_wrapped, lines)]) for title, lines in sections.items() if lines
    )


def _wrapped(line: str) -> str:
    width = min(100, shutil.get_terminal_size().columns)
    text = textwrap.fill(
        line, width, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False
    )
    return text.replace(_GLUE, " ")


def _listed(items: Iterable[str]) -> str:
    """No order or unit is split between lines."""
    return ", ".join(item.replace(" ", _GLUE) for item in items)


def _proposals(proposals: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    for proposal in proposals:
        sides = ("for you", proposal["gain"]), ("for them", proposal["partner_gain"])
        worth = ", ".join(f"{gain:+.2f} {whom}" for whom, gain in sides if gain is not None)
        yield f"To {', '.join(proposal['partners'])}{f' ({worth})' if worth else ''}:"
        yield f"  {proposal['english']}"


def _offer(offer: Mapping[str, Any]) -> Iterator[str]:
    yield offer["english"]
    yield f"If kept:   {offer['if_kept']:+.2f} centres, with {_listed(offer['orders'])}"
    if betrayal := _listed(each["order"] for each in offer["betrayal"]):
        yield f"If broken: {offer['if_broken']:+.2f} centres, against {betrayal}"
        yield f"They would do {'best' if offer['tempting'] else 'no better'} by breaking it."
    else:
        yield "It asks nothing of them in this phase, so they cannot break it yet."
    if offer["answer"]:
        yield f"{_VERDICTS[offer['answer']]}{offer['reason'] and ': '}{offer['reason']}."
