"""The web application: its pages, the lobby's routes, and how errors are put to a visitor."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request, Response
from fastapi import Path as InPath
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException as HttpError

from bots import atlas
from bots.local.referee import DEFAULT_YEARS
from bots.table import seat_routes
from bots.table.gate import Gate
from bots.table.hall import Hall, NoSuchGameError
from bots.table.limits import MAX_REQUEST_BYTES, LimitError
from bots.table.records import record_of
from bots.table.seat_routes import bearer, download
from bots.table.setup import Setup
from gbdi_agent.settings import EFFORTS
from planner.board import Board, load_board
from planner.errors import InputError

_STATIC = Path(__file__).with_name("static")

GameNumber = Annotated[int, InPath(ge=1, lt=2**63)]


def create_app(hall: Hall, workers: int, public_origin: str | None) -> FastAPI:
    """With a `public_origin` others can reach the server, so making games takes its secret."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        hall.open(workers)
        yield
        hall.close()

    app = FastAPI(lifespan=lifespan, openapi_url=None, max_body_size=MAX_REQUEST_BYTES)
    app.state.hall = hall
    app.add_middleware(GZipMiddleware, compresslevel=5)
    app.add_middleware(Gate, public_origin=public_origin)
    for kind in InputError, NoSuchGameError, RequestValidationError, HttpError:
        app.add_exception_handler(kind, _refusal)
    app.include_router(_lobby_routes(hall, public_origin))
    app.include_router(seat_routes.router)

    @app.get("/seat")
    async def seat_page() -> Response:
        return FileResponse(_STATIC / "seat.html")

    @app.get("/map.js")
    async def map_script() -> Response:
        return FileResponse(atlas.SCRIPT)

    app.mount("/", StaticFiles(directory=_STATIC, html=True))
    return app


def _lobby_routes(hall: Hall, public_origin: str | None) -> APIRouter:
    router = APIRouter(prefix="/api")
    boards = {name: load_board(name) for name in atlas.charted_maps()}
    players = list(map(hall.roster.describe, hall.roster.labels))

    async def as_host(secret: Annotated[str, Depends(bearer)]) -> None:
        if not secrets.compare_digest(secret.encode(), hall.store.secret.encode()):
            raise HTTPException(401, "this needs the host's secret, which gbdi serve prints")

    @router.get("/choices")
    async def choices() -> dict[str, Any]:
        return {
            "maps": {name: _summary(board) for name, board in boards.items()},
            "players": players,
            "efforts": list(EFFORTS),
            "origin": public_origin,
        }

    @router.get("/charts/{name}")
    async def chart(name: str) -> Response:
        if name not in boards:
            raise HTTPException(404, f"no map {name!r}")
        return JSONResponse(atlas.chart_of(boards[name])._asdict())

    @router.post("/games", dependencies=[Depends(as_host)] if public_origin else [])
    async def create(setup: Setup) -> dict[str, Any]:
        return hall.create(setup)

    @router.get("/games", dependencies=[Depends(as_host)])
    async def games() -> list[dict[str, Any]]:
        return hall.listings()

    @router.delete("/games/{number}", dependencies=[Depends(as_host)])
    async def remove(number: GameNumber) -> None:
        hall.remove(number)

    @router.get("/games/{number}/record", dependencies=[Depends(as_host)])
    async def record(number: GameNumber) -> Response:
        return download(f"game-{number}.json", await record_of(hall.table(number).game, None))

    return router


def _summary(board: Board) -> dict[str, Any]:
    first = board.first_year
    return {"powers": board.powers, "first_year": first, "until": first + DEFAULT_YEARS - 1}


async def _refusal(_: Request, error: Exception) -> Response:
    status, text = 400, str(error)
    if isinstance(error, HttpError):
        status, text = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        problem = error.errors()[0]
        text = f"{'.'.join(map(str, problem['loc'][1:])) or 'the request'}: {problem['msg']}"
    elif isinstance(error, NoSuchGameError | LimitError):
        status = 429 if isinstance(error, LimitError) else 404
    return JSONResponse({"error": text.encode(errors="replace").decode()}, status)
