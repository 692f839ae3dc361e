"""Games on loopback. A test sets each up, plays its other powers, and sees what the server sees."""

import asyncio
import random
import socket
import subprocess
import threading
from functools import partial

import bcrypt
from diplomacy import Message, Server
from diplomacy.daide.connection_handler import ConnectionHandler as DaideHandler
from diplomacy.daide.requests import IAmRequest
from diplomacy.daide.server import Server as DaideServer
from diplomacy.server.connection_handler import ConnectionHandler
from diplomacy.server.notifier import Notifier
from diplomacy.server.server_game import ServerGame
from diplomacy.server.users import Users
from tornado.web import Application

from planner import Position
from planner.board import load_board
from tests.engines.harness import free_port, wait_for


class Table:
    """What is common to the servers that keep a `diplomacy.Game`."""

    def __init__(self):
        self.options = {}
        self.others = {}
        """By phase, the orders of the powers that the test plays; or a function of the position."""
        self.waits_in = set()
        """Phases in which those powers are not ready."""
        self.last_year = 1930

    def arrange(self, units=None, centres=None):
        load_board(self.game.map_name)
        if units:
            self.game.clear_units()
            for power, own in units.items():
                self.game.set_units(power, list(own))
        if centres:
            self.game.clear_centers()
            for power, own in centres.items():
                self.game.set_centers(power, list(own))
        self.game.clear_cache()

    @property
    def phase(self):
        return self.game.get_current_phase()

    @property
    def others_are_ready(self):
        phase = self.phase
        return (
            phase != "COMPLETED"
            and phase not in self.waits_in
            and int(phase[1:5]) <= self.last_year
        )

    def orders_of_other(self, power):
        if callable(self.others):
            return self.others(Position.of(self.game), power)
        return list(self.others.get(self.phase, {}).get(power, ()))

    def played(self, power):
        history = self.game.order_history.items()
        return {str(phase): sorted(orders.get(power) or ()) for phase, orders in history}


def random_orders(position, power):
    """One for each unit, and as many adjustments as are due. They depend only on the position."""
    legal = list(position.legal_orders[power])
    random.Random(f"{position.phase} {power}").shuffle(legal)
    orders = [str(order) for order in {order.province: order for order in legal}.values()]
    return orders[: abs(position.surplus(power))] if position.phase.is_adjustment else orders


class _QuickServer(Server):
    """Loads no maps ahead, and opens no port of its own accord."""

    def _load_available_maps(self):
        pass

    def start_new_daide_server(self, game_id, port=None):
        pass


class DiplomacyServer(Table):
    """The `diplomacy` package's real server, on a thread."""

    def __init__(self, folder, seats=1, deadline=0, rules=("POWER_CHOICE",), **game):
        super().__init__()
        folder.mkdir()
        self.port, self.daide_port = free_port(), free_port()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        game = {"game_id": "trial", "n_controls": seats, "deadline": deadline, **game}
        self.call(partial(self._start, folder, rules=[*rules, "IGNORE_ERRORS"], **game))

    def address(self, port=None):
        return f"ws://127.0.0.1:{port or self.port}"

    def call(self, function):
        async def run():
            return function()

        return asyncio.run_coroutine_threadsafe(run(), self._loop).result()

    def add_game(self, **game):
        self.server.add_new_game(game := ServerGame(server=self.server, **game))
        return game

    def say(self, sender, recipient, text):
        def send():
            message = Message(phase=self.phase, sender=sender, recipient=recipient, message=text)
            message.time_sent = self.game.add_message(message)
            Notifier(self.server).notify_game_message(self.game, message)

        self.call(send)

    def press_to(self, power):
        def read():
            phases = [*self.game.message_history.values(), self.game.messages]
            return [m.message for each in phases for m in each.values() if m.recipient == power]

        return self.call(read)

    def is_ready(self, power):
        return self.call(self.game.powers[power].does_not_wait)

    def has_orders(self, power):
        return self.call(lambda: self.game.powers[power].order_is_set)

    def votes_draw(self, power):
        return self.game.powers[power].vote == "yes"

    def pass_deadline(self):
        self.call(lambda: self.server._process_game(self.game))

    def close(self):
        def stop():
            self._http.stop()
            self._daide.stop()
            for connection in list(self.server.users.connection_handler_to_tokens):
                getattr(connection, "close", lambda: None)()
            for task in asyncio.all_tasks() - {asyncio.current_task()}:
                task.cancel()

        self.call(stop)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()

    def _start(self, folder, **game):
        self.server = server = _QuickServer(str(folder))
        load_board(game.get("map_name", "standard"))
        self.game = self.add_game(**game)
        application = Application([("/", ConnectionHandler, {"server": server})])
        self._http = application.listen(self.port, "127.0.0.1")
        self._daide = DaideServer(server, self.game.game_id)
        self._daide.listen(self.daide_port, "127.0.0.1")
        server._task_send_notifications()
        server.games_scheduler.process_tasks()
        server.games_scheduler.schedule()
        self._play_others()

    def _play_others(self):
        self._loop.call_later(0.01, self._play_others)
        for game in self.server.games.values():
            idle = [p for p in game.get_dummy_power_names() if not game.powers[p].does_not_wait()]
            if idle and game.is_game_active and self.others_are_ready:
                for power in idle:
                    game.set_orders(power, self.orders_of_other(power))
                    game.set_wait(power, False)
                if game.does_not_wait():
                    self.server.force_game_processing(game)


class DaidePort(DiplomacyServer):
    """The same server, by its DAIDE port."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.port = self.daide_port

    def address(self, port=None):
        return f"daide://127.0.0.1:{port or self.port}"


def mend_rejoining(monkeypatch):
    """As released, the DAIDE port fails on IAM, and on closing a connection that sent no NME."""
    parse = IAmRequest.parse_bytes

    def parse_with_numeric_passcode(request, content):
        parse(request, content)
        request.passcode = int(request.passcode)

    monkeypatch.setattr(IAmRequest, "parse_bytes", parse_with_numeric_passcode)
    monkeypatch.setattr(Users, "values", lambda users: users.users.values(), raising=False)
    monkeypatch.setattr(DaideHandler, "release_name_variant", lambda handler: None)


def cheapen_passwords(monkeypatch):
    """The server hashes each with enough rounds of bcrypt to take a second."""
    monkeypatch.setattr(bcrypt, "gensalt", partial(lambda make, *_: make(4), bcrypt.gensalt))


class Parlance:
    """The real Parlance server. Powers go out in alphabetical order, to players as they come."""

    def __init__(self, programs, folder, level=30, years=4000):
        self._programs, self._folder, self._processes = programs, folder, []
        self.port = free_port()
        folder.mkdir()
        (folder / "parlance.cfg").write_text(
            f"[game]\nLVL = {level}\nMTL = 100\nRTL = 100\nBTL = 100\nDSD = no\n"
            f"[network]\nhost = 127.0.0.1\nport = {self.port}\n"
            f"[server]\nshuffle = no\n[judge]\ndraw = {years}\n"
        )
        self._run("parlance-server", "-g1", "standard")
        wait_for(self._is_listening)

    def address(self, port=None):
        return f"daide://127.0.0.1:{port or self.port}"

    def add_bots(self, name, count):
        self._run(name, f"127.0.0.1:{self.port}", str(count))

    def close(self):
        for process in self._processes:
            process.kill()
            process.wait()

    def _is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def _run(self, program, *arguments):
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        command = [self._programs / program, *arguments]
        self._processes.append(subprocess.Popen(command, cwd=self._folder, env={}, **quiet))
