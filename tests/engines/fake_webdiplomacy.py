"""A webDiplomacy site with one game, by its specification and the faults seen in a real one."""

import html
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from urllib.parse import parse_qsl, urlsplit

from diplomacy import Game
from diplomacy.integration.webdiplomacy_net.utils import CACHE

from planner import Position
from planner.orders import Phase
from tests.engines.harness import SECRETS
from tests.engines.servers import Table

GAME = 7
IDS, PLACES, COUNTRIES = (CACHE[1][key] for key in ("loc_to_ix", "ix_to_loc", "power_to_ix"))
KINDS = {"A": "Army", "F": "Fleet"}


class HttpError(Exception):
    pass


def moment(name):
    phase = Phase.parse(name)
    turn = 2 * (phase.year - 1901) + min(phase.season, 1)
    return {"turn": turn, "phase": ("Diplomacy", "Retreats", "Builds")[phase.stage]}


def row_of(order, stage):
    """An order as the site stores it."""
    kind, place, verb, *rest = order.split()
    row = {"terrID": IDS[place], "toTerrID": None, "fromTerrID": None, "viaConvoy": "No"}
    match verb, rest:
        case "H", _:
            return row | {"type": "Hold"}
        case "-" | "R", [to, *via]:
            row |= {"viaConvoy": "Yes" if via else "No", "toTerrID": IDS[to]}
            return row | {"type": "Move" if verb == "-" else "Retreat"}
        case "S", [_, at]:
            return row | {"type": "Support hold", "toTerrID": IDS[at[:3]]}
        case "S" | "C", [_, at, _, to]:
            row |= {"fromTerrID": IDS[at[:3]], "toTerrID": IDS[to[:3]]}
            return row | {"type": "Support move" if verb == "S" else "Convoy"}
        case "B", _:
            return row | {"type": f"Build {KINDS[kind]}", "toTerrID": IDS[place]}
    if stage == "Retreats":
        return row | {"type": "Disband"}
    return row | {"type": "Destroy", "terrID": IDS[place[:3]], "toTerrID": IDS[place[:3]]}


class OlderSite(Table):
    """The key holds England."""

    def __init__(self, folder, deadline=0, rules=(), variant=1):
        super().__init__()
        self.game = Game(rules=["IGNORE_ERRORS"])
        self.variant, self.press = variant, "NoPress" if "NO_PRESS" in rules else "Regular"
        self.messages, self.posts, self.votes = [], [], set()
        self.drops, self.failure = set(), None
        self._saved = self._ready = False
        self._deadline, self._lock = deadline or 86400, threading.RLock()
        self._process_time = time.time() + self._deadline
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.site, self.port = self, self._http.server_address[1]
        self._http.handle_error = lambda *_: None
        threading.Thread(target=self._http.serve_forever, args=[0.02], daemon=True).start()

    def address(self, port=None):
        return f"http://127.0.0.1:{port or self.port}/board.php?gameID={GAME}"

    def say(self, sender, recipient, text, time=1):
        with self._lock:
            countries = {"fromCountryID": COUNTRIES[sender], "toCountryID": COUNTRIES[recipient]}
            stored = html.escape(text).replace("\n", "<br />")
            self.messages.append(
                moment(self.phase) | countries | {"message": stored, "timeSent": time}
            )

    def press_to(self, power):
        sent = [m["message"] for m in self.messages if m["toCountryID"] == COUNTRIES[power]]
        return list(map(html.unescape, sent))

    def is_ready(self, power):
        return self._ready

    def has_orders(self, power):
        return self._saved

    def votes_draw(self, power):
        return "Draw" in self.votes

    def pass_deadline(self):
        with self._lock:
            for power in self.game.powers.keys() - {"ENGLAND"}:
                self.game.set_orders(power, self.orders_of_other(power))
            self.game.process()
            self._saved = self._ready = False
            self._process_time = time.time() + self._deadline

    def close(self):
        self._http.shutdown()
        self._http.server_close()

    def answer(self, path, query, key, body):
        with self._lock:
            if self.failure:
                raise HttpError(*self.failure)
            owes = not self.game.is_game_done and self.game.get_orderable_locations("ENGLAND")
            is_late = time.time() > self._process_time
            if self.others_are_ready and (self._ready or not owes or is_late):
                self.pass_deadline()
            if path != "/api.php":
                assert key is None
                return self.file(path)
            route = getattr(self, query["route"].replace("/", "_"), None)
            if route is None:
                raise HttpError(501, f"API Error: Unknown route {query['route']}.")
            if key is None:
                raise HttpError(401, "API Error: No API key provided.")
            if key != f"Bearer {SECRETS['GBDI_API_KEY']}":
                raise HttpError(200, "")
            if int((body or query).get("gameID", GAME)) != GAME:
                raise HttpError(400, "API Error: Invalid game ID")
            return route(body or query)

    def players_active_games(self, query):
        return {"games": [{"gameID": GAME, "countryID": 1}]}

    def game_members(self, query):
        return {"data": {"members": self._members()}}

    def game_status(self, query):
        pages = self._pages(lambda truth: "Yes" if truth else "No", "unitType")
        for page in pages:
            page["messages"] = [
                {**message, "phaseMarker": message["phase"]}
                for message in self.messages
                if (message["turn"], "Diplomacy") == (page["turn"], page["phase"])
            ]
        standoffs, origins = self._last_battles()
        barred = [{"terrID": territory, "countryID": 0} for territory in standoffs]
        origins = {str(place): str(origin) for place, origin in origins.items()}
        return self._header() | {
            "phases": pages,
            "standoffs": barred,
            "occupiedFrom": origins or [],
        }

    def game_orders(self, body):
        self.posts.append(body)
        if (body["turn"], body["phase"]) != tuple(self._header()[k] for k in ("turn", "phase")):
            raise HttpError(400, f"API Error: Invalid turn, got `{body['turn']}`.")
        position = Position.of(self.game)
        kept = [
            str(order)
            for order in position.legal_orders["ENGLAND"]
            for sent in body["orders"]
            if row_of(str(order), body["phase"]).items() <= sent.items()
            if _has_route(position, order, sent) and str(order) not in self.drops
        ]
        self.game.clear_orders("ENGLAND")
        self.game.set_orders("ENGLAND", kept)
        self._saved, self._ready = True, body["ready"] == "Yes"
        return [row_of(order, body["phase"]) | {"countryID": "1"} for order in kept]

    def game_sendmessage(self, body):
        if self.press == "NoPress":
            raise HttpError(400, "API Error: Message is invalid in NoPress")
        self.say("ENGLAND", CACHE[1]["powers"][body["toCountryID"]], body["message"])
        return {"messages": []}

    def game_setvote(self, body):
        (self.votes.add if body["voteOn"] else self.votes.discard)(body["vote"])
        raise HttpError(200, ",".join(self.votes))

    def _header(self):
        is_over = self.game.is_game_done
        now = moment(str(self.game.state_history.last_key()) if is_over else self.phase)
        now |= {"phase": "Finished"} if is_over else {}
        timing = {"processTime": round(self._process_time)}
        return now | timing | {"variantID": self.variant, "pressType": self.press}

    def _members(self):
        return [
            {"countryID": COUNTRIES[name], "supplyCenterNo": len(power.centers)}
            | {"status": "Won" if self.game.outcome[1:] == [name] else "Playing"}
            for name, power in self.game.powers.items()
        ]

    def _pages(self, flag, kind_key):
        game, pages = self.game, []
        states = [*game.state_history.values(), *([] if game.is_game_done else [game.get_state()])]
        for state in states:
            page = moment(state["name"]) | {"units": [], "centers": [], "orders": []}
            for power, country in COUNTRIES.items():
                owner = {"countryID": country}
                for unit in state["units"].get(power, ()):
                    kind, place = unit.lstrip("*").split()
                    about = {kind_key: KINDS[kind], "retreating": flag(unit[0] == "*")}
                    page["units"].append(owner | about | {"terrID": IDS[place]})
                page["centers"] += [
                    owner | {"terrID": IDS[c]} for c in state["centers"].get(power, ())
                ]
                for order in game.order_history.get(state["name"], {}).get(power) or ():
                    row = row_of(order, page["phase"]) if order != "WAIVE" else None
                    page["orders"] += (
                        [owner | row | {"viaConvoy": flag("VIA" in order)}] if row else []
                    )
            pages.append(page)
        return pages

    def _last_battles(self):
        """Where there were standoffs, and from where each winner came."""
        standoffs, origins = [], {}
        if self.phase.endswith("R"):
            results = self.game.result_history.last_value()
            for orders in self.game.order_history.last_value().values():
                for kind, place, verb, *rest in map(str.split, orders or ()):
                    if verb == "-" and "bounce" in map(str, results[f"{kind} {place}"]):
                        standoffs.append(IDS[rest[0][:3]])
                    elif verb == "-" and "VIA" not in rest:
                        origins[IDS[rest[0][:3]]] = IDS[place[:3]]
        return standoffs, origins


class CurrentSite(OlderSite):
    players_active_games = game_members = game_status = None

    def game_playercontext(self, query):
        if "gameID" not in query:
            return {"schema": 1, "games": [{"gameID": GAME, "countryID": 1}]}
        files = {
            name: {"url": f"cache/games/0/{GAME}/{name}.json", "version": self.phase}
            for name in ("game", "history")
        }
        messages = [message | {"id": number} for number, message in enumerate(self.messages)]
        private = {"member": {"countryID": 1}, "messages": {"messages": messages, "cursor": 0}}
        return {"schema": 1, "game": self._header(), "files": files} | private

    def file(self, path):
        if path.endswith("history.json"):
            return {"schema": 1, "phases": self._pages(bool, "type")}
        standoffs, origins = self._last_battles()
        territories = [
            {"terrID": n, "standoff": n in standoffs, "occupiedFromTerrID": origins.get(n)}
            for n in PLACES
        ]
        return self._header() | {"members": self._members(), "territories": territories}


def _has_route(position, order, sent):
    """The site checks the path of any order that depends on a convoy."""
    mover, board = order.target or order.unit, position.board
    walks = any(place[:3] == order.enters for place in board.steps[mover])
    if not order.enters or (walks and not order.via and sent["type"] != "Convoy"):
        return True
    path = [PLACES[territory] for territory in sent.get("convoyPath", ())]
    is_linked = all(b in board.borders[a] for a, b in pairwise([*path, order.enters]))
    has_fleets = all(f"F {sea}" in position.unit_owners for sea in path[1:])
    is_placed = (order.province in path[1:]) == (sent["type"] == "Convoy")
    return len(path) > 1 and path[0] == mover[2:] and is_linked and has_fleets and is_placed


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        url, body = urlsplit(self.path), self.rfile.read(int(self.headers["Content-Length"] or 0))
        request = url.path, dict(parse_qsl(url.query)), self.headers["Authorization"]
        try:
            status, text = (
                200,
                json.dumps(self.server.site.answer(*request, body and json.loads(body))),
            )
        except HttpError as error:
            status, text = error.args
        self.send_response(status)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    do_POST = do_GET  # noqa: N815

    def log_message(self, *_):
        pass
