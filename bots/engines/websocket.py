"""A seat on the `diplomacy` package's server.

Its own client keeps a copy of the game that drifts from the server's, and cannot tell a lost
connection from a slow one, so this speaks the server's JSON directly.
"""

import asyncio
import json
import secrets
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple

from diplomacy import Game
from tornado.httpclient import HTTPClientError
from tornado.websocket import WebSocketClientConnection, WebSocketError, websocket_connect

from bots.engines.engine import (
    Ended,
    Engine,
    LostError,
    Press,
    RefusedError,
    Slate,
    Stage,
    StaleSeatError,
)
from bots.engines.press import text_dialects
from bots.engines.sockets import Listener, reaching
from bots.lineup import find_power
from negotiation.daide.press import Daide
from negotiation.dialect import Dialect, Letter
from negotiation.predicates import Names
from planner.board import load_board, map_names
from planner.errors import MapError
from planner.orders import Phase
from planner.position import Position

MAX_MESSAGE_BYTES = 64 * 2**20
_PING_SECONDS = 20
_GARBLED = json.JSONDecodeError, RecursionError, LookupError, TypeError, AttributeError
_FINISHED = "completed", "canceled"


class Account(NamedTuple):
    user: str | None
    password: str
    game_password: str | None

    def __repr__(self) -> str:
        return f"Account({self.user!r})"


class _DeclinedError(RefusedError):
    def __init__(self, url: str, reply: dict[str, Any]) -> None:
        super().__init__(f"{url} refuses: {reply.get('message')}")
        self.kind = reply.get("error_type")


class WebsocketEngine(Engine):
    def __init__(
        self,
        url: str,
        game_id: str | None,
        account: Account,
        wanted_power: str | None,
        opens_in_english: bool,
    ) -> None:
        super().__init__(wanted_power)
        self._url, self._game_id, self._account = url, game_id, account
        self._socket: WebSocketClientConnection | None = None
        self._listener: Listener | None = None
        self._numbers = count()
        self._awaited: tuple[str, asyncio.Future[Any]] = "", asyncio.Future()
        self._token: str | None = None
        self._backlog: list[dict[str, Any]] | None = None
        self._orders: dict[Phase, dict[str, list[str]]] = {}
        self._daide = Daide()
        self._dialects = (*text_dialects(opens_in_english), self._daide)

    async def connect(self, since: Phase | None) -> None:
        try:
            async with reaching(self._url):
                self._socket = await websocket_connect(
                    self._url, ping_interval=_PING_SECONDS, max_message_size=MAX_MESSAGE_BYTES
                )
        except (HTTPClientError, WebSocketError) as error:
            raise LostError(f"cannot reach {self._url}: {error}") from None
        # What happens while the seat is being taken is dealt with after what the game was then.
        self._backlog = []
        self._listener = Listener(self._listen(self._socket), self.tell)
        try:
            await self._take_game(await self._join())
        except LostError:
            # The server drops a token that it still takes to be in use on the old connection.
            self._token = None
            raise
        except (LookupError, TypeError) as error:
            raise RefusedError(f"{self._url} is not a diplomacy server: {error!r}") from None
        backlog, self._backlog = self._backlog, None
        for notification in backlog:
            self._take(notification)

    async def submit(self, slate: Slate) -> list[str] | None:
        if not slate.position.legal_orders[self.power]:
            return []
        orders, phase = list(map(str, slate.orders)), slate.position.phase
        try:
            await self._ask_game("set_orders", phase, orders=orders, wait=not slate.is_ready)
        except _DeclinedError as error:
            is_late = "phase" in str(error) or error.kind == "GameFinishedException"
            return None if is_late else [str(error)]
        return []

    async def send(self, phase: Phase, recipients: Names, text: str) -> bool:
        letter = {"sender": self.power, "phase": str(phase), "message": text}
        try:
            for recipient in recipients:
                await self._ask_game(
                    "send_game_message", phase, message=letter | {"recipient": recipient}
                )
        except _DeclinedError:
            return False
        return True

    async def vote(self, phase: Phase, draw: bool) -> None:
        with suppress(_DeclinedError):
            await self._ask_game("vote", phase, vote="yes" if draw else "neutral")

    async def close(self) -> None:
        if self._listener:
            self._listener.stop()
        if self._socket:
            self._socket.close()

    def dialect_of(self, power: str) -> Dialect:
        """The server names the accounts of those who come by its DAIDE port."""
        is_daide = self._controllers.get(power, "").startswith("DAIDE")
        return self._daide if is_daide else super().dialect_of(power)

    async def _join(self) -> dict[str, Any]:
        games = await self._sign_in()
        if self.ticket:
            self._game_id = self.ticket["game"]
        info = self._choose(games)
        if info["map_name"] not in map_names():
            raise MapError(f"the game is on the map {info['map_name']!r}, which is unknown here")
        powers = load_board(info["map_name"]).powers
        if wanted := self.ticket.get("power") or self.wanted_power:
            choices = [find_power(wanted, powers)]
        elif info["controlled_powers"]:
            choices = info["controlled_powers"]
        else:
            choices = sorted(await self._ask("get_playable_powers", game_id=self._game_id))
        refusal = RefusedError(f"the game {self._game_id} has no free seat")
        for power in choices:
            try:
                return await self._join_as(power)
            except _DeclinedError as error:
                refusal = RefusedError(f"cannot play {power}: {error}")
        if not self.ticket:
            raise refusal
        # The power was eliminated, or the game ended, while the seat was away.
        self._token = None
        await self._sign_in()
        game = await self._join_as(None)
        own = game["powers"][self.ticket["power"]]
        if game["status"] not in _FINISHED and (own["units"] or own["centers"]):
            raise refusal
        return game

    async def _sign_in(self) -> list[dict[str, Any]]:
        """Returns the server's games."""
        user, password, _ = self._account
        # A server gives an account one power, so by default each seat has its own.
        user = user or self.ticket.get("user")
        self._user = user or f"gbdi-{(self.wanted_power or secrets.token_hex(3)).lower()}"
        self._account = self._account._replace(user=self._user)
        games: list[dict[str, Any]] | None = None
        with suppress(_DeclinedError):
            games = await self._ask("list_games", game_id=self._game_id) if self._token else None
        if games is not None:
            return games
        self._token = None
        try:
            self._token = await self._ask("sign_in", username=self._user, password=password)
        except _DeclinedError:
            raise RefusedError(f"{self._url} refuses the password of {self._user}") from None
        return list(await self._ask("list_games", game_id=self._game_id))

    def _choose(self, games: list[dict[str, Any]]) -> dict[str, Any]:
        if self._game_id:
            games = [game for game in games if game["game_id"] == self._game_id]
        else:
            games = [game for game in games if game["status"] not in _FINISHED]
        if self.ticket and [g["timestamp_created"] for g in games] != [self.ticket["created"]]:
            raise StaleSeatError(f"{self._url} no longer has the game {self._game_id}")
        if not games:
            raise RefusedError(f"{self._url} has no game {self._game_id or 'in play'}")
        if len(games) > 1:
            some = ", ".join(sorted(repr(game["game_id"]) for game in games)[:10])
            raise RefusedError(f"choose a game with --game, such as one of {some}")
        self._game_id = games[0]["game_id"]
        return games[0]

    async def _join_as(self, power: str | None) -> dict[str, Any]:
        password = self._account.game_password
        game: dict[str, Any] = await self._ask(
            "join_game", game_id=self._game_id, power_name=power, registration_password=password
        )
        return game

    async def _take_game(self, game: dict[str, Any]) -> None:
        if not self.ticket:
            self.ticket = {"game": self._game_id, "created": game["timestamp_created"]}
            self.ticket |= {"user": self._user, "power": game["role"]}
            self.tell(f"Joined {self._game_id} as {self._user}")
        self.power, self._deadline = self.ticket["power"], game["deadline"]
        has_press = not {"NO_PRESS", "PUBLIC_PRESS"} & set(game["rules"])
        self.dialects = self._dialects if has_press else ()
        self._controllers = {
            name: power["controller"][max(power["controller"], key=int)]
            for name, power in game["powers"].items()
        }
        load_board(game["map_name"])
        self._game = Game.from_dict(game | {"message_history": {}, "messages": []})
        for name, orders in game["order_history"].items():
            self._note_orders(name, orders, game["result_history"].get(name))
        seconds = self._deadline
        if seconds and game["status"] == "active":
            with suppress(_DeclinedError):
                timer = await self._ask_game("query_schedule", self._game.get_current_phase())
                seconds = timer["time_added"] + timer["delay"] - timer["current_time"]
        self._tell_state(game["status"], seconds)
        for message in game["messages"]:
            self._tell_message(message)

    def _take(self, notification: dict[str, Any]) -> None:
        match notification:
            case {"name": "game_processed", "previous_phase_data": past}:
                self._note_orders(past["name"], past["orders"], past["results"])
                self._show(notification["current_phase_data"]["state"])
            case {"name": "game_status_update", "status": status}:
                self._tell_state(status, self._deadline)
            case {"name": "game_message_received", "message": message}:
                self._tell_message(message)
            case {"name": "powers_controllers", "powers": controllers}:
                self._controllers = controllers
                if controllers[self.power] != self._user:
                    raise LostError("the server took the seat back")
            case {"name": "game_deleted" | "account_deleted"}:
                raise RefusedError(f"{self._url} has deleted the game or the account")

    def _show(self, state: dict[str, Any]) -> None:
        self._game.clear_units()
        if is_over := state["name"] == "COMPLETED":
            state = state | {"name": self._game.get_current_phase()}
        self._game.set_state(state)
        self._tell_state("completed" if is_over else "active", self._deadline)

    def _tell_state(self, status: str, seconds: float) -> None:
        game = self._game
        if status in _FINISHED:
            centres = {name: len(power.centers) for name, power in game.powers.items()}
            self.tell(Ended.with_centres(centres, load_board(game.map_name), self._orders))
        elif status == "active":
            # The server's clock ticks in whole seconds, and the first may be all but gone.
            left = max(0.1, seconds - 1) if self._deadline else None
            self.tell(Stage(Position.of(game), left, dict(self._orders)))

    def _tell_message(self, message: dict[str, Any]) -> None:
        if message["recipient"] == self.power and message["sender"] in self._controllers:
            letter = Letter(message["sender"], (self.power,), message["message"])
            self.tell(Press(letter, Phase.parse(message["phase"]), str(message["time_sent"])))

    def _note_orders(self, name: str, orders: dict[str, list[str] | None], results: Any) -> None:
        """A phase in which a draw was agreed has no results, and was never played."""
        if results or name[-1] != "M":
            self._orders[Phase.parse(name)] = {power: own or [] for power, own in orders.items()}

    async def _ask_game(self, name: str, phase: object, **fields: Any) -> Any:
        where = {"game_id": self._game_id, "game_role": self.power, "phase": str(phase)}
        return await self._ask(name, **where, **fields)

    async def _ask(self, name: str, **fields: Any) -> Any:
        assert self._socket and self._listener
        self._awaited = str(next(self._numbers)), asyncio.Future()
        number, answer = self._awaited
        token = {"token": self._token} if self._token else {}
        async with reaching(self._url):
            try:
                request = {"name": name, "request_id": number, **token, **fields}
                await self._socket.write_message(json.dumps(request))
            except WebSocketError:
                raise EOFError from None
            await self._listener.until(answer)
        reply = answer.result()
        if reply["name"] == "error":
            raise _DeclinedError(self._url, reply)
        return reply.get("data", reply.get("schedule"))

    async def _listen(self, socket: WebSocketClientConnection) -> None:
        while (text := await socket.read_message()) is not None:
            try:
                item = json.loads(text)
                if item.get("request_id") == self._awaited[0]:
                    self._awaited[1].set_result(item)
                elif self._backlog is None:
                    self._take(item)
                else:
                    self._backlog.append(item)
            except _GARBLED as error:
                raise RefusedError(f"{self._url} is not a diplomacy server: {error!r}") from None
        raise LostError(f"{self._url} closed the connection")
