"""Reading a game through either generation of routes, into one shape."""

from abc import ABC, abstractmethod
from collections import Counter
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field

from bots.engines.engine import LostError, RefusedError
from bots.engines.webdiplomacy.site import DeclinedError, Site

# The older routes write nothing as "" or 0, and truth as "Yes".
Flag = Annotated[bool, BeforeValidator(lambda value: value in (True, "Yes"))]
Number = Annotated[int, BeforeValidator(lambda value: value or 0)]


class Holding(BaseModel):
    country: Number = Field(alias="countryID")
    territory: Number = Field(alias="terrID")


class Unit(Holding):
    kind: str = Field(validation_alias=AliasChoices("unitType", "type"))
    retreating: Flag


class SiteOrder(Holding):
    type: str | None
    to: Number = Field(alias="toTerrID")
    source: Number = Field(alias="fromTerrID")
    via: Flag = Field(alias="viaConvoy")


class Page(BaseModel):
    """One phase of the history."""

    turn: int
    phase: str
    units: list[Unit]
    centers: list[Holding]
    orders: list[SiteOrder]


class Note(BaseModel):
    id: int | str
    turn: int
    phase: str | None = Field(validation_alias=AliasChoices("phase", "phaseMarker"))
    sender: int = Field(alias="fromCountryID")
    recipient: int = Field(alias="toCountryID")
    message: str
    time: Number = Field(0, alias="timeSent")


class Member(BaseModel):
    country: int = Field(alias="countryID")
    centres: int = Field(alias="supplyCenterNo")
    status: str


class Snapshot(BaseModel):
    variant: int = Field(alias="variantID")
    turn: int
    phase: str
    press: str = Field(alias="pressType")
    deadline: int | None = Field(alias="processTime")
    country: int = 0
    pages: list[Page] = []
    standoffs: list[int] = []
    attacked_from: dict[int, int] = {}
    notes: list[Note] = []
    members: list[Member] = []
    """Given once the game is finished."""


class Routes(ABC):
    def __init__(self, site: Site) -> None:
        self._site = site

    @abstractmethod
    async def games(self) -> dict[int, int]:
        """The key's games in play, and its country in each."""

    @abstractmethod
    async def read(self, game: int, country: int) -> Snapshot:
        """`country` is the seat's, or 0 if that is not yet known."""


async def routes_of(site: Site) -> Routes:
    try:
        await site.get("game/playercontext")
    except DeclinedError as error:
        if "route" not in error.reason.lower():
            raise
        return OlderRoutes(site)
    return CurrentRoutes(site)


class CurrentRoutes(Routes):
    """`game/playercontext` for what is private, and versioned files for the rest."""

    def __init__(self, site: Site) -> None:
        super().__init__(site)
        self._files: dict[str, tuple[str, Any]] = {}

    async def games(self) -> dict[int, int]:
        return _countries(await self._site.get("game/playercontext"))

    async def read(self, game: int, country: int) -> Snapshot:
        context = await self._site.get(
            "game/playercontext", gameID=game, messages=1, messageTurns=1
        )
        if not context["member"]:
            raise RefusedError(f"this API key has no seat in game {game}")
        now = context["game"]
        if now["phase"] == "Pre-game":
            return Snapshot.model_validate(now)
        board, history = [
            await self._file(**context["files"][name]) for name in ("game", "history")
        ]
        pages = history["phases"]
        moment = now["turn"], now["phase"]
        if now["phase"] != "Finished" and any(
            (each["turn"], each["phase"]) != moment for each in (board, pages[-1])
        ):
            self._files.clear()
            raise LostError("its files are being rewritten")
        territories = board["territories"]
        rest = {
            "country": context["member"]["countryID"],
            "pages": pages,
            "standoffs": [each["terrID"] for each in territories if each["standoff"]],
            "attacked_from": {t["terrID"]: t["occupiedFromTerrID"] or 0 for t in territories},
            "notes": (context.get("messages") or {}).get("messages", []),
            "members": board["members"],
        }
        return Snapshot.model_validate(now | rest)

    async def _file(self, url: str, version: str, **_: object) -> Any:
        if url not in self._files or self._files[url][0] != version:
            try:
                self._files[url] = version, await self._site.file(url, version)
            except DeclinedError as error:
                # The next request for the context writes a file that is missing.
                raise LostError(str(error)) from None
        return self._files[url][1]


class OlderRoutes(Routes):
    """`game/status`, whole each time: asking for messages since a time misses some."""

    async def games(self) -> dict[int, int]:
        return _countries(await self._site.get("players/active_games"))

    async def read(self, game: int, country: int) -> Snapshot:
        country = country or (await self.games()).get(game, 0)
        seat = {"countryID": country} if country else {}
        status = await self._site.get("game/status", gameID=game, **seat)
        if status["phase"] == "Pre-game":
            return Snapshot.model_validate(status)
        if not country:
            if game in await self.games():
                return await self.read(game, 0)
            raise RefusedError(f"this API key has no seat in play in game {game}")
        rest = {
            "country": country,
            "pages": status["phases"],
            "standoffs": [each["terrID"] for each in status["standoffs"]],
            "attacked_from": status["occupiedFrom"] or {},
            "notes": [note for page in status["phases"][-3:] for note in _numbered(page)],
        }
        if status["phase"] == "Finished":
            members = await self._site.get("game/members", gameID=game)
            rest["members"] = members["data"]["members"]
        return Snapshot.model_validate(status | rest)


def _countries(listing: Any) -> dict[int, int]:
    return {int(game["gameID"]): int(game["countryID"]) for game in listing["games"]}


def _numbered(page: dict[str, Any]) -> list[dict[str, Any]]:
    """These routes give messages no ids, so each is known by its place among its sender's."""
    seen: Counter[tuple[int, int]] = Counter()
    notes = []
    for message in page.get("messages", ()):
        pair = message["fromCountryID"], message["toCountryID"]
        seen[pair] += 1
        notes.append(message | {"turn": page["turn"], "id": f"{page['turn']} {pair} {seen[pair]}"})
    return notes
