"""A seat on a DAIDE server."""

import asyncio
from contextlib import suppress
from importlib.metadata import version
from itertools import takewhile
from pathlib import Path
from typing import Any

from bots.engines.daide.framing import GREETING, Frame, Lexicon, pack, read_frame
from bots.engines.daide.game import DaideGame, seconds_of
from bots.engines.daide.maps import board_of
from bots.engines.engine import Engine, LostError, Press, RefusedError, Slate, Stage, StaleSeatError
from bots.engines.sockets import Endpoint, Listener, open_stream, reaching
from bots.lineup import find_power
from negotiation.daide.expressions import Expression, parse, quote, render, unquote
from negotiation.daide.press import Daide
from negotiation.daide.spelling import phases_between, write_phase
from negotiation.dialect import DialectError, Letter
from negotiation.predicates import Names
from planner.errors import MapError
from planner.orders import Phase

_REPLIES = "YES", "REJ", "HUH", "PRN", "THX", "TME", "MDF", "ORD", "NOW"
_LONGEST_CATCH_UP = 20
"""Phases whose orders are asked for after an absence."""


class DaideEngine(Engine):
    def __init__(
        self, server: Endpoint, wanted_power: str | None, folder: Path, passcode: int | None = None
    ) -> None:
        super().__init__(wanted_power)
        self._server, self._folder, self._passcode = server, folder, passcode
        self._game: DaideGame | None = None
        self._listener: Listener | None = None
        self._writer: asyncio.StreamWriter | None = None
        self._replies: list[Any] = []
        self._answered: asyncio.Future[Any] = asyncio.Future()
        self._held: Slate | None = None
        self._is_catching_up = self._has_played = False
        self._names_turn = True
        """Parlance refuses press with a turn; the `diplomacy` server hangs on press without."""

    async def connect(self, since: Phase | None) -> None:
        reader, self._writer = await open_stream(self._server)
        self._writer.write(pack(Frame.INITIAL, GREETING))
        try:
            async with reaching(self._server):
                kind, names = await read_frame(reader)
            if kind is not Frame.REPRESENTATION:
                raise DialectError("it refused the greeting")
            self._lexicon, self._held = Lexicon(names), None
        except DialectError as error:
            raise RefusedError(f"cannot play at {self._server}: {error}") from None
        self._listener = Listener(self._listen(reader), self.tell)
        if self._passcode is not None and not self.ticket:
            if not self.wanted_power:
                raise RefusedError("a passcode needs its power, as in --seats FRANCE=gbdi")
            await self._take_over(self.wanted_power, self._passcode, since)
        elif self.ticket:
            await self._take_over(self.ticket["power"], self.ticket["passcode"], since)
        else:
            await self._enter()

    async def submit(self, slate: Slate) -> list[str] | None:
        position, power, game = slate.position, self.power, self._known_game
        if not self._is_in_play(position.phase):
            return None
        every = (*slate.expected, *slate.orders)
        orders = [game.spelling.write_order(position, power, o, every) for o in slate.orders]
        if position.phase.is_adjustment:
            orders += [(power[:3], "WVE")] * (position.surplus(power) - len(orders))
        held = self._held if self._held and self._held.position is position else None
        requests: list[Expression] = []
        has_choice = bool(position.legal_orders[power])
        if is_new := bool(orders) and (held is None or held.orders != slate.orders):
            # A complete set of orders is played at once, unless the seat has asked to wait.
            wait: list[Expression] = [("NOT", ("SUB",)), ("NOT", ("GOF",))] if has_choice else []
            requests += *wait, ("SUB", *orders)
        if has_choice:
            requests.append(("GOF",) if slate.is_ready else ("NOT", ("GOF",)))
        replies = await self._ask(*requests) if requests else []
        self._held = slate
        timely = list(takewhile(lambda reply: reply[0] not in ("ORD", "NOW"), replies))
        if timely != replies and is_new and not any(reply[0] == "THX" for reply in timely):
            return None
        return [
            f"the server answered {render(reply)}"
            for reply in timely
            if (reply[0] == "THX" and reply[-1] != ("MBV",) and "WVE" not in reply[1])
            or (reply[0] in ("REJ", "HUH") and "SUB" in reply[1] and not game.is_over)
        ]

    async def send(self, phase: Phase, recipients: Names, text: str) -> bool:
        if not self._is_in_play(phase):
            return False
        powers = self._known_game.spelling.write_powers(*recipients)
        turn = (write_phase(phase),) if self._names_turn else ()
        try:
            replies = await self._ask(("SND", *turn, powers, parse(text)))
        except DialectError:
            return False
        match [reply[1] for reply in replies if reply[0] == "HUH"]:
            case [("SND", ("ERR", *_), *_)] if turn:
                self._names_turn = False
                return await self.send(phase, recipients, text)
            case [_] if text.startswith("CCL"):
                # Parlance's syntax has no CCL. Rejecting one's own proposal is the nearest.
                return await self.send(phase, recipients, text.replace("CCL", "REJ", 1))
        return any(reply[0] == "YES" for reply in replies)

    async def vote(self, phase: Phase, draw: bool) -> None:
        await self._ask(("DRW",) if draw else ("NOT", ("DRW",)))

    async def close(self) -> None:
        if self._listener:
            self._listener.stop()
        if self._writer and not self._writer.is_closing():
            self._writer.write(pack(Frame.FINAL))
            self._writer.close()

    def _greeted(self, level: int) -> None:
        """The game has started, and the seat's power is known."""
        if not self.dialects and (press := Daide(level)).terms:
            self.dialects = (press,)

    @property
    def _known_game(self) -> DaideGame:
        assert self._game
        return self._game

    def _is_in_play(self, phase: Phase) -> bool:
        game = self._known_game
        return not game.is_over and game.position is not None and game.position.phase == phase

    async def _enter(self) -> None:
        # The `diplomacy` server gives the power that a name starts with; others ignore that.
        name = f"{self.wanted_power[:3]}:gbdi" if self.wanted_power else "gbdi"
        self._answered = asyncio.Future()
        self._replies = []
        self._write(("NME", (quote(name),), (quote(version("gbdi-agent")),)))
        assert self._listener
        async with reaching(self._server):
            await self._listener.until(self._answered)
        if self._answered.result()[0] != "MAP":
            raise RefusedError(f"the game at {self._server} has no free seat")
        await self._learn_map()
        if self.wanted_power:
            find_power(self.wanted_power[:3], [p[:3] for p in self._known_game.board.powers])
        self._write(("YES", self._answered.result()))

    async def _take_over(self, power: str, passcode: int, since: Phase | None) -> None:
        self._is_catching_up = True
        request = "IAM", (power[:3],), (passcode,)
        try:
            is_seated = any(reply[0] == "YES" for reply in await self._ask(request))
        except DialectError, RefusedError, LostError:
            # Before its game starts Parlance hangs up on IAM; the `diplomacy` server falls silent.
            is_seated = False
        if not is_seated and self._has_played:
            raise LostError(f"{self._server} does not give the seat back")
        if not is_seated:
            refusal = StaleSeatError if self.ticket else RefusedError
            raise refusal(f"{self._server} does not give {power} for this passcode")
        await self._learn_map()
        game = self._known_game
        await self._ask(("HLO",), ("NOW",))
        if since and game.position:
            missed = phases_between(since, game.position.phase)[:_LONGEST_CATCH_UP]
            await self._ask(*(("HST", write_phase(phase)) for phase in missed))
        # History comes with its own positions, so the present one is asked for last.
        replies = await self._ask(("SCO",), ("NOW",), ("TME",))
        self._is_catching_up = False
        if game.position and not game.is_over:
            times = [seconds_of(reply[1]) for reply in replies if reply[0] == "TME"]
            self._tell_stage(times[-1] if times else game.time_limit / 2)

    async def _learn_map(self) -> None:
        if self._game:
            return
        replies = await self._ask(("MDF",))
        definitions = [reply[1:] for reply in replies if reply[0] == "MDF"]
        if not definitions:
            raise MapError(f"{self._server} does not define its map")
        name = unquote(self._answered.result()[1][0]).lower()
        self._game = DaideGame(board_of(name, definitions[0], self._folder))

    async def _ask(self, *requests: Expression) -> list[Any]:
        """The replies to some requests. A server answers in order, so the reply to a request for
        the map's name marks their end."""
        assert self._listener
        self._replies, self._answered = [], asyncio.Future()
        self._write(*requests, ("MAP",))
        async with reaching(self._server):
            await self._listener.until(self._answered)
        return self._replies

    def _write(self, *messages: Expression) -> None:
        assert self._writer
        frames = [pack(Frame.DIPLOMACY, self._lexicon.encode(message)) for message in messages]
        self._writer.write(b"".join(frames))

    async def _listen(self, reader: asyncio.StreamReader) -> None:
        try:
            async with reaching(self._server, seconds=None):
                while (frame := await read_frame(reader))[0] is Frame.DIPLOMACY:
                    message: Expression = ()
                    with suppress(DialectError):
                        message = self._lexicon.decode(frame[1])
                    self._take(message)
                raise EOFError
        except DialectError as error:
            raise LostError(f"{self._server}: {error}") from None
        except LostError:
            if not (self._game and self._game.is_over):
                raise
            self.tell(self._game.ended())

    def _take(self, message: Any) -> None:
        match message:
            case (word, tuple(), *_) if word in _REPLIES and not self._answered.done():
                self._replies.append(message)
        match message:
            case ("MAP", (str(),)) | ("REJ", ("MAP" | "NME", *_)):
                if not self._answered.done():
                    self._answered.set_result(message)
            case ("OFF",) if not self._has_played:
                raise RefusedError(f"{self._server} sent this seat away")
            case _ if self._game:
                try:
                    self._follow(self._game, message)
                except (ValueError, TypeError, LookupError) as error:
                    if message[0] != "FRM":
                        problem = f"{self._server} sent a faulty {message[0]}: {error}"
                        raise RefusedError(problem) from None

    def _follow(self, game: DaideGame, message: Any) -> None:
        game.take(message)
        match message:
            case ("HLO", (power,), (int(passcode),), _):
                self.power = game.spelling.read_power(power)
                self.ticket = {"power": self.power, "passcode": passcode}
                self._greeted(next(iter(game.options.get("LVL", ())), 0))
            case ("NOW", *_) if not (game.is_over or self._is_catching_up):
                self._tell_stage(game.time_limit)
            case ("FRM", (sender, *_), tuple(recipients), tuple(press)):
                sender, *readers = map(game.spelling.read_power, (sender, *recipients))
                self.tell(Press(Letter(sender, tuple(readers), render(press))))
            case ("SMR" | "OFF", *_):
                self.tell(game.ended())

    def _tell_stage(self, seconds: float) -> None:
        if self.ticket:
            self._has_played = True
            self.tell(self._stage(seconds))

    def _stage(self, seconds: float) -> Stage:
        return self._known_game.stage(seconds)
