"""Showing a game in the terminal: progress and deals on standard error, then the standings."""

from typing import Any, Self

from rich.console import Console
from rich.table import Table
from rich.text import Text

from bots.local.referee import GameResult, GameSpec, News
from bots.record import Incident
from negotiation import l1
from negotiation.meaning import Agreement
from negotiation.messages import And, Commit, Do
from planner.position import Position


class Spectator:
    def __init__(self, spec: GameSpec) -> None:
        self._spec = spec
        self._console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
        self._status = self._console.status("Seating the players")

    def __enter__(self) -> Self:
        self._status.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._status.stop()

    def tell(self, news: News) -> None:
        if isinstance(news, Position):
            self._status.update(f"{news.phase}, playing to the end of {self._spec.until}")
            if news.phase.is_movement:
                counts = (f"{power[:3]} {len(own)}" for power, own in news.centres.items() if own)
                self._console.print(f"{news.phase}  {'  '.join(counts)}", style="bold")
        elif isinstance(news, Incident):
            line = f"  {news.power}, {news.trouble} in {news.phase}: {news.detail}"
            self._console.print(line, style="red")
        else:
            self._console.print(f"  signed: {gist(news)}", style="cyan")

    def show_standings(self, result: GameResult) -> None:
        ending = f"{result.winner} wins" if result.winner else "No solo"
        table = Table(
            "Power", "Player", title=f"{ending}: {result.last_phase}, seed {self._spec.seed}"
        )
        for heading in "Centres", "Share", "Deals", "Kept", "Faults":
            table.add_column(heading, justify="right")
        powers = report(self._spec, result)["powers"]
        for power in sorted(powers, key=lambda power: -result.centres[power]):
            row = powers[power]
            kept = "" if row["kept"] is None else f"{row['kept']:.0%}"
            faults = sum(incident.power == power for incident in result.incidents)
            figures = row["centres"], f"{row['share']:.3f}", row["deals"], kept, faults
            table.add_row(Text(power), Text(row["player"]), *map(str, figures))
        Console().print(table)


def report(spec: GameSpec, result: GameResult) -> dict[str, Any]:
    """The document that `gbdi play --json` prints."""
    powers = {}
    for power, entrant in spec.seats.items():
        kept = result.commitments(power)
        powers[power] = {
            "player": entrant.name,
            "centres": result.centres[power],
            "share": result.shares[power],
            "deals": sum(power in deal.parties for deal in result.deals),
            "kept": sum(kept) / len(kept) if kept else None,
        }
    return {
        "map": spec.map,
        "seed": spec.seed,
        "last_phase": result.last_phase,
        "winner": result.winner,
        "powers": powers,
        "incidents": [incident._asdict() for incident in result.incidents],
    }


def gist(agreement: Agreement) -> str:
    """A plain exchange of orders in brief; any other deal in full."""
    sides = []
    for clause in agreement.deal:
        parts = clause.formula.parts if isinstance(clause.formula, And) else (clause.formula,)
        orders = [str(part.order) for part in parts if isinstance(part, Do)]
        if not isinstance(clause, Commit) or len(orders) < len(parts):
            return l1.render_deal(agreement.deal)
        sides.append(f"{clause.debtor} {', '.join(orders)}")
    return f"{'; '.join(sides)}{f' (for {agreement.deal[0].parties[1]})' * (len(sides) == 1)}"
