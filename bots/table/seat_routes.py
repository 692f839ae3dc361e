"""What a seat's link lets a person see and do. Its token comes as a bearer, never in a URL."""

import asyncio
from contextlib import suppress
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Header, Request, Response, WebSocket, WebSocketDisconnect
from pydantic import BaseModel, Field

from bots.table.hall import Hall, NoSuchGameError
from bots.table.limits import MAX_REQUEST_TEXT, MAX_STREAMS, MAX_TERMS
from bots.table.records import record_of
from bots.table.table import Table
from bots.table.terms import Term
from bots.table.views import Feed, View, draft
from negotiation.messages import Act

_GREETING_SECONDS = 10.0
_REFUSED = 4000
"""The code that closes a stream which the page should not open again."""

router = APIRouter(prefix="/api/seat")


class Action(BaseModel, str_max_length=MAX_REQUEST_TEXT):
    phase: str


class Orders(Action):
    text: str = ""
    cancel: list[str] = []


class Switch(Action):
    on: bool


class Text(Action):
    to: str
    text: str


class Offer(Action):
    to: str
    terms: list[Term] = Field(min_length=1, max_length=MAX_TERMS)
    instead_of: str = ""


class Answer(Action):
    key: str
    act: Literal["accept", "reject", "withdraw", "why"]


async def bearer(authorization: Annotated[str, Header()] = "") -> str:
    return authorization.removeprefix("Bearer ").strip()


def download(name: str, record: bytes) -> Response:
    disposition = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(record, headers=disposition, media_type="application/json")


async def _seated(request: Request, token: Annotated[str, Depends(bearer)]) -> tuple[Table, str]:
    hall: Hall = request.app.state.hall
    table, person = hall.seat(token)
    table.allowances[person].requests.count()
    return table, person


Seated = Annotated[tuple[Table, str], Depends(_seated)]


async def _speaking(seat: Seated) -> tuple[Table, str]:
    table, person = seat
    table.allowances[person].messages.count()
    return seat


Speaking = Annotated[tuple[Table, str], Depends(_speaking)]


@router.post("/orders")
async def order(orders: Orders, seat: Seated) -> View:
    table, person = seat
    with table.acting(orders.phase):
        return {"refused": table.order(person, orders.text, orders.cancel)}


@router.post("/ready")
async def ready(switch: Switch, seat: Seated) -> None:
    table, person = seat
    with table.acting(switch.phase):
        table.game.update(person, is_ready=switch.on)


@router.post("/draw")
async def vote(switch: Switch, seat: Seated) -> None:
    table, person = seat
    with table.acting(switch.phase):
        table.game.update(person, votes_draw=switch.on)


@router.post("/text")
async def write(text: Text, seat: Speaking) -> View:
    table, person = seat
    with table.acting(text.phase):
        deals = table.press.write(person, text.to, text.text)
        return {"drafts": [draft(table.game, person, deal) for deal in deals]}


@router.post("/offer")
async def propose(offer: Offer, seat: Speaking) -> None:
    table, person = seat
    with table.acting(offer.phase):
        table.press.propose(person, offer.to, offer.terms, offer.instead_of)


@router.post("/answer")
async def reply(answer: Answer, seat: Speaking) -> None:
    table, person = seat
    with table.acting(answer.phase):
        table.press.answer(person, answer.key, Act(answer.act))


@router.get("/record")
async def record(seat: Speaking) -> Response:
    table, person = seat
    name = f"game-{table.game.number}-{person.lower()}.json"
    return download(name, await record_of(table.game, person))


@router.websocket("/stream")
async def stream(socket: WebSocket) -> None:
    """The page sends its token, and from then on only listens."""
    hall: Hall = socket.app.state.hall
    await socket.accept()
    with suppress(WebSocketDisconnect, TimeoutError):
        greeting = await asyncio.wait_for(socket.receive(), _GREETING_SECONDS)
        if greeting["type"] == "websocket.disconnect":
            return
        try:
            await _follow(socket, *hall.seat(greeting.get("text") or ""))
        except NoSuchGameError as error:
            await socket.close(_REFUSED, str(error))


async def _follow(socket: WebSocket, table: Table, person: str) -> None:
    if list(table.watchers.values()).count(person) >= MAX_STREAMS:
        return await socket.close(_REFUSED, f"a seat can be open on {MAX_STREAMS} pages at most")
    feed, changed = Feed(table, person), asyncio.Event()
    leaving = asyncio.ensure_future(socket.receive())
    leaving.add_done_callback(lambda _: changed.set())
    table.watchers[changed] = person
    try:
        table.arrive(person)
        while not (leaving.done() or table.is_closed):
            changed.clear()
            if news := feed.news():
                await socket.send_json(news)
            await changed.wait()
    finally:
        del table.watchers[changed]
        leaving.cancel()
    return None
