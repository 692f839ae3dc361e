"""A seat on a webDiplomacy site. The site pushes nothing to bots, so this asks at intervals."""

import asyncio
import html
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pydantic import ValidationError

from bots.engines.engine import Ended, Engine, Press, Slate, Stage
from bots.engines.press import text_dialects
from bots.engines.sockets import Listener
from bots.engines.webdiplomacy.routes import Routes, SiteOrder, Snapshot, routes_of
from bots.engines.webdiplomacy.site import DeclinedError, GarbledError, Site
from bots.engines.webdiplomacy.variants import STAGES, Variant
from negotiation.dialect import Letter
from negotiation.predicates import Names
from planner.orders import Phase

_POLLS_PER_PHASE, _SHORTEST_POLL, _LONGEST_POLL = 100, 2.0, 20.0
_PRIVATE_PRESS = "Regular", "RulebookPress"


async def games_of(url: str, key: str) -> list[int]:
    """The games in play in which the key has a seat."""
    site = Site(url, key)
    try:
        with _expecting_webdiplomacy(url):
            return sorted(await (await routes_of(site)).games())
    finally:
        await site.close()


class WebDiplomacyEngine(Engine):
    pace = 5.0

    def __init__(
        self,
        url: str,
        key: str,
        game: int,
        wanted_power: str | None,
        poll_seconds: float | None,
        opens_in_english: bool,
    ) -> None:
        super().__init__(wanted_power)
        self._site, self._game, self._poll_seconds = Site(url, key), game, poll_seconds
        self._routes: Routes | None = None
        self._listener: Listener | None = None
        self._phase: Phase | None = None
        self._told: set[int | str] = set()
        self._interval = _SHORTEST_POLL
        self._dialects = text_dialects(opens_in_english)

    async def connect(self, since: Phase | None) -> None:
        self._routes = self._routes or await routes_of(self._site)
        self._phase, self._since = None, since
        await self._poll()
        self._listener = Listener(self._keep_polling(), self.tell)

    async def submit(self, slate: Slate) -> list[str] | None:
        """An illegal order is dropped without a word, so the reply is compared with the request."""
        position, variant = slate.position, self._variant
        if not position.legal_orders[self.power]:
            return []
        orders = variant.write_orders(slate, self.power)
        try:
            reply = await self._site.post(
                "game/orders",
                **self._seat,
                **variant.write_phase(position.phase),
                orders=orders,
                ready="Yes" if slate.is_ready else "No",
            )
        except DeclinedError as error:
            is_late = error.reason.startswith(("Invalid turn", "Invalid phase", "Cannot submit"))
            return None if is_late else [str(error)]
        with _expecting_webdiplomacy(self._site.url):
            sent, held = (
                variant.spell(SiteOrder.model_validate({"countryID": 0} | order) for order in each)
                for each in (orders, reply)
            )
        return [f"the site dropped {order}" for order in sent if order not in held]

    async def send(self, phase: Phase, recipients: Names, text: str) -> bool:
        try:
            for recipient in recipients if phase == self._phase else ():
                country = self._variant.countries[recipient]
                await self._site.post(
                    "game/sendmessage", **self._seat, toCountryID=country, message=text
                )
        except DeclinedError:
            return False
        return phase == self._phase

    async def vote(self, phase: Phase, draw: bool) -> None:
        with suppress(DeclinedError):
            await self._site.post("game/setvote", **self._seat, vote="Draw", voteOn=draw)

    async def close(self) -> None:
        if self._listener:
            self._listener.stop()

    async def leave(self) -> None:
        await self.close()
        await self._site.close()

    @property
    def _seat(self) -> dict[str, int]:
        return {"gameID": self._game, "countryID": self.ticket["country"]}

    async def _keep_polling(self) -> None:
        while True:
            await asyncio.sleep(self._poll_seconds or self._interval)
            await self._poll()

    async def _poll(self) -> None:
        assert self._routes
        with _expecting_webdiplomacy(self._site.url):
            snapshot = await self._routes.read(self._game, self.ticket.get("country", 0))
            self._variant = Variant(snapshot.variant)
            if snapshot.country:
                self.ticket = {"country": snapshot.country}
                self.power = self._variant.powers[snapshot.country]
                self.dialects = self._dialects if snapshot.press in _PRIVATE_PRESS else ()
                self._tell_news(snapshot)

    def _tell_news(self, snapshot: Snapshot) -> None:
        variant = self._variant
        if snapshot.phase not in STAGES:
            members = {variant.powers[each.country]: each for each in snapshot.members}
            winner = next((power for power, each in members.items() if each.status == "Won"), None)
            centres = {power: each.centres for power, each in members.items()}
            return self.tell(Ended(centres, winner, self._past_orders(snapshot)))
        if (phase := variant.read_phase(snapshot.turn, snapshot.phase)) != self._phase:
            seconds = snapshot.deadline and max(0.1, snapshot.deadline - self._site.now())
            self.tell(Stage(variant.position(snapshot), seconds, self._past_orders(snapshot)))
            self._phase, self._since, self._told = phase, phase, set()
            interval = (seconds or _LONGEST_POLL * _POLLS_PER_PHASE) / _POLLS_PER_PHASE
            self._interval = min(max(interval, _SHORTEST_POLL), _LONGEST_POLL)
        for note in snapshot.notes:
            is_current = note.turn == snapshot.turn and note.phase in (None, snapshot.phase)
            is_for_seat = note.recipient == snapshot.country and note.sender in variant.powers
            if is_current and is_for_seat and note.id not in self._told:
                self._told.add(note.id)
                text = html.unescape(note.message.replace("<br />", "\n"))
                letter = Letter(variant.powers[note.sender], (self.power,), text)
                own = (each for each in snapshot.notes if each.sender == snapshot.country)
                has_crossed = any(n.recipient == note.sender and n.time > note.time for n in own)
                self.tell(Press(letter, phase, str(note.id), has_crossed))
        return None

    def _past_orders(self, snapshot: Snapshot) -> dict[Phase, dict[str, list[str]]]:
        now = snapshot.turn, snapshot.phase
        # A phase that a draw cut short has a page, but no orders.
        played = (p for p in snapshot.pages if p.orders and (p.turn, p.phase) != now)
        return {
            phase: self._variant.read_orders(page)
            for page in played
            if self._since
            and (phase := self._variant.read_phase(page.turn, page.phase)) >= self._since
        }


@contextmanager
def _expecting_webdiplomacy(url: str) -> Iterator[None]:
    try:
        yield
    except (ValidationError, LookupError, TypeError) as error:
        problem = " ".join(repr(error).split())[:120]
        raise GarbledError(f"{url} does not answer as webDiplomacy does: {problem}") from None
