"""Several seats, in one game or in several, held by one process."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from bots.engines.addresses import Venue
from bots.engines.engine import StaleSeatError, printable
from bots.engines.host import Host
from bots.engines.saving import Folder, default_folders
from bots.engines.sitting import Terms
from bots.lineup import SEAT_ENTRY
from bots.local.referee import News
from bots.local.spectator import gist
from bots.record import Incident
from negotiation.meaning import Agreement
from planner.errors import InputError
from planner.position import Position

MAX_SEATS = 64


class Request(NamedTuple):
    venue: Venue
    power: str | None
    terms: Terms


def parse_seats(text: str) -> list[tuple[str | None, str]]:
    """The power wanted, if any, and the player of each seat in `[POWER=][COUNT ]PLAYER, ...`."""
    seats: list[tuple[str | None, str]] = []
    for entry in filter(None, map(SEAT_ENTRY.fullmatch, map(str.strip, text.split(",")))):
        power, count = entry["power"] and entry["power"].upper(), int(entry["count"] or 1)
        if power and (count != 1 or power in dict(seats)):
            raise InputError(f"{power} can have only one player")
        seats += [(power, entry["player"])] * min(count, MAX_SEATS + 1)
    if not 0 < len(seats) <= MAX_SEATS:
        raise InputError(f"--seats must name from 1 to {MAX_SEATS} seats")
    return seats


async def join_all(
    requests: Sequence[Request], out: Path | None, note: Callable[[str], None]
) -> list[dict[str, Any]]:
    """Each seat's report. A seat that fails says why at once, and the others play on."""

    async def join(number: int, request: Request) -> dict[str, Any]:
        label = f"[{number}] " if len(requests) > 1 else ""
        report = {"server": request.venue.address, "player": request.terms.entrant.name}
        folder = out / f"seat-{number}" if out and label else out
        try:
            return report | await _play(request, folder, lambda line: note(printable(label + line)))
        except (InputError, OSError) as error:
            note(printable(f"{label}Error: {error}"))
            return report | {"error": str(error)}

    return await asyncio.gather(*(join(*each) for each in enumerate(requests, 1)))


async def _play(request: Request, out: Path | None, note: Callable[[str], None]) -> dict[str, Any]:
    def tell(news: News | str) -> None:
        if line := _line(news):
            note(line)

    venue, wanted, terms = request
    folders = _chosen_folder(out, venue) if out else default_folders(venue.address, wanted)
    while True:
        folder = next(folders)
        try:
            engine = venue.engine(wanted, folder.path)
            result = await Host(engine, terms, folder, tell).play()
            break
        except StaleSeatError as error:
            if out:
                raise InputError(f"cannot resume the seat saved in {out}: {error}") from None
            folder.set_aside()
        finally:
            folder.release()
    kept = result.commitments(engine.power)
    return {
        "power": engine.power,
        **result.summary(),
        "deals": len(result.deals),
        "kept": sum(kept) / len(kept) if kept else None,
        "incidents": [incident._asdict() for incident in result.incidents],
        "record": str(folder.record),
    }


def _chosen_folder(out: Path, venue: Venue) -> Iterator[Folder]:
    folder = Folder(out)
    if not folder.claim():
        raise InputError(f"another process is playing in {out}; choose another --out")
    saved = folder.load()
    if saved.address != venue.address if saved else folder.record.exists():
        raise InputError(f"{out} holds another game; remove it or choose another --out")
    yield folder


def _line(news: News | str) -> str:
    match news:
        case Position(phase=phase, centres=centres):
            counts = (f"{power[:3]} {len(own)}" for power, own in centres.items() if own)
            return f"{phase}  {'  '.join(counts)}" if phase.is_movement else ""
        case Incident(phase, power, trouble, detail):
            return f"  {power}, {trouble} in {phase}: {detail}"
        case Agreement():
            return f"  signed: {gist(news)}"
    return news
