"""A match's figures, as the JSON document from which the table, the CSV and the page are made."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from statistics import fmean
from typing import Any

from bots.arena.game import SeatResult
from bots.arena.runner import MatchResult
from bots.arena.statistics import Estimate
from bots.arena.store import FORMAT

HEADINGS = ("Seats", "Share", "Centres", "Solos", "Survival", "Deals", "Kept")


def summarise(result: MatchResult) -> dict[str, Any]:
    match, players = result.match, {}
    for player in match.factories if result.scored else ():
        games = [[s for s in scores if s.player == player] for scores in result.scored.values()]
        by_power = {
            power: _figures(held)
            for power in match.lineup.powers
            if (held := [[seat] for seats in games for seat in seats if seat.power == power])
        }
        players[player] = _figures(games) | {"by_power": by_power}
    return {
        "format": FORMAT,
        "map": match.map,
        "effort": match.effort,
        "seed": match.seed,
        "until": match.until,
        "par": 1 / len(match.lineup.powers),
        "games": len(result.scored),
        "players": players,
        "comparison": result.comparison and asdict(result.comparison),
        "failed": [{"game": n, "reason": failure.reason} for n, failure in result.failed.items()],
        "warnings": list(_warnings(result, players)),
    }


def _figures(games: Sequence[Sequence[SeatResult]]) -> dict[str, Any]:
    seats = [*game for game in games]
    share = Estimate.of([fmean(seat.share for seat in game) for game in games])
    commitments = sum(seat.commitments for seat in seats)
    return {
        "seats": len(seats),
        "share": share.mean,
        "share_se": share.se,
        "centres": fmean(seat.centres for seat in seats),
        "solo_rate": fmean(seat.solo for seat in seats),
        "survival": fmean(seat.centres > 0 for seat in seats),
        "deals": fmean(seat.deals for seat in seats),
        "kept": sum(seat.kept for seat in seats) / commitments if commitments else None,
        "faults": sum(seat.faults for seat in seats),
    }


def _warnings(result: MatchResult, players: Mapping[str, Any]) -> Iterator[str]:
    failed, rotation = len(result.failed), result.match.rotation
    games = len(result.scored) + failed
    if failed:
        yield (
            f"{failed} of {games} games failed and are not scored, which may bias the figures. "
            "The same command tries them again."
        )
    if games % rotation and len(set(result.match.lineup.rotating)) > 1:
        yield f"Players held the powers unequally often; play a multiple of {rotation} games."
    for player, figures in players.items():
        if count := figures["faults"]:
            yield f"{player} had {count} illegal orders, protocol violations or missed phases."


def cells(figures: Mapping[str, Any]) -> list[str]:
    """The figures under `HEADINGS`."""
    return [
        str(figures["seats"]),
        share_text(figures),
        f"{figures['centres']:.1f}",
        f"{figures['solo_rate']:.0%}",
        f"{figures['survival']:.0%}",
        f"{figures['deals']:.1f}",
        "-" if figures["kept"] is None else f"{figures['kept']:.1%}",
    ]


def share_text(figures: Mapping[str, Any] | None) -> str:
    if not figures:
        return "-"
    se = figures["share_se"]
    return f"{figures['share']:.3f}" + ("" if se is None else f" ± {se:.3f}")


def power_table(summary: Mapping[str, Any]) -> list[list[str]]:
    """A row for each power, with each player's share when holding it."""
    columns = [figures["by_power"] for figures in summary["players"].values()]
    powers = sorted(set().union(*columns))
    return [[power, *(share_text(column.get(power)) for column in columns)] for power in powers]


def player_rows(summary: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    for player, figures in summary["players"].items():
        overall = {key: value for key, value in figures.items() if key != "by_power"}
        for power, own in {"ALL": overall, **figures["by_power"]}.items():
            yield {"player": player, "power": power, **own}


def game_rows(result: MatchResult) -> Iterator[dict[str, Any]]:
    for number, scores in result.scored.items():
        for seat in scores:
            game = {"game": number, "seed": result.match.seed_of(number)}
            yield game | seat._asdict() | {"solo": int(seat.solo)}


def csv_text(rows: Iterable[Mapping[str, Any]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    for index, row in enumerate(rows):
        if index == 0:
            writer.writerow(row)
        writer.writerow(map(_inert, row.values()))
    return text.getvalue()


def _inert(cell: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell
