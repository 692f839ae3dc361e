"""Files at and past each limit, given to the command that reads them, with little to spend."""

import gzip
import json
import multiprocessing
import resource
import threading
import zipfile
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice, product
from pathlib import Path
from string import ascii_uppercase

import psutil
import pytest
from diplomacy import Game
from typer.testing import CliRunner

from bots.cli import app
from planner import Position, table
from planner.errors import InputError

SPARE_BYTES, CPU_SECONDS = 1_500_000_000, 30
NAMES = ["".join(letters) for letters in islice(product(ascii_uppercase, repeat=3), 1000)]


def land_map(places, reach):
    """A ring, with each province next to those within `reach`."""
    names = NAMES[:places]
    lines = ["BEGIN SPRING 1901 MOVEMENT"]
    for power, homes in ("EAST", names[:3]), ("WEST", names[3:6]):
        lines += [f"{power}LAND ({power}ERN) {' '.join(homes)}", *(f"A {home}" for home in homes)]
    lines += [f"Place{name} = {name.lower()}" for name in names]
    for index, name in enumerate(names):
        near = {names[(index + step) % places] for step in range(-reach, reach + 1)} - {name}
        lines.append(f"LAND {name} ABUTS {' '.join(sorted(near))}")
    return "\n".join(lines)


def ocean_map(side):
    """A grid of seas along one coast."""
    names = {(x, y): NAMES[x * side + y] for x, y in product(range(side), repeat=2)}
    lines = ["BEGIN SPRING 1901 MOVEMENT", "EASTLAND (EASTERN) AAA", "A AAA"]
    lines += ["WESTLAND (WESTERN) AAB", "A AAB"]
    lines += [f"Place{name} = {name.lower()}" for name in names.values()]
    for (x, y), name in names.items():
        around = product(range(x - 1, x + 2), range(y - 1, y + 2))
        near = [names[place] for place in around if place in names and place != (x, y)]
        lines.append(f"{'WATER' if x else 'COAST'} {name} ABUTS {' '.join(near)}")
    return "\n".join(lines)


def write_bomb(path):
    with gzip.open(path, "wt", compresslevel=1) as file:
        file.writelines(['{"phases": [', *[" " * 10**6] * 200])


def write_heavy_weights(path):
    with zipfile.ZipFile(path.with_name("w.npz"), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("units.npy", bytes(6_000_000))
    path.write_text('[value]\nweights = "w.npz"')


def endless(path):
    path.symlink_to("/dev/zero")


PLAY, ON_MAP = "play --seats", "play --seats hold --until 1901 --map"
ADVISE = "advise --power FRANCE"
CASES = {
    "endless settings": (PLAY, "a.toml", endless, "limit of 20,000 characters"),
    "deep settings": (PLAY, "a.toml", "a = " + "[" * 9000, "not valid TOML"),
    "one long key": (PLAY, "a.toml", "a." * 900 + "a = 1", "unknown setting"),
    "one longer key": (PLAY, "a.toml", "a." * 9000 + "a = 1", "more than the allowed"),
    "endless scenario": ("match", "a.toml", endless, "limit of 20,000 characters"),
    "many games": ("match", "a.toml", 'seats = "hold"\ngames = 1000001', "1000000"),
    "heavy weights": (PLAY, "a.toml", write_heavy_weights, "limit of 5,000,000 bytes"),
    "long map": (ON_MAP, "a.map", "#" * 200_001, "limit of 200,000 characters"),
    "many provinces": (ON_MAP, "a.map", land_map(501, 1), "limit of 500 provinces"),
    "dense map": (ON_MAP, "a.map", land_map(200, 100), "limit of 40,000 pairs"),
    "many routes": (ON_MAP, "a.map", ocean_map(14), "limit of 300,000 sea routes"),
    "map that uses a file": (ON_MAP, "a.map", "USE /dev/./zero", "only the engine's own"),
    "endless game": ("analyse", "a.json", endless, "limit of 50,000,000 characters"),
    "packed game": ("analyse", "a.json.gz", write_bomb, "limit of 50,000,000 characters"),
    "deep game": ("analyse", "a.json", '{"a":' * 10**5 + "}", "not a saved game"),
    "many phases": ("analyse", "a.json", json.dumps({"phases": [{}] * 1001}), "1 to 1,000"),
    "endless position": (ADVISE, "a.txt", endless, "20,000 characters"),
    "heavy plug-in": ("match --seats", "a.py:f", "#" * 20_000_001, "limit of 20,000,000 bytes"),
}


def capped(arguments):
    """The exit code and the messages of a command, run in a copy of this process."""

    def run():
        memory = psutil.Process().memory_info().vms + SPARE_BYTES
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
        result = CliRunner().invoke(app, arguments)
        sender.send((result.exit_code, result.stderr or repr(result.exception)))

    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    (process := context.Process(target=run)).start()
    sender.close()
    outcome = receiver.recv()
    process.join()
    return outcome


@pytest.mark.parametrize("case", CASES)
def test_input_past_a_limit_is_refused_by_name(case, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command, name, content, cause = CASES[case]
    path = Path(name.partition(":")[0])
    content(path) if callable(content) else path.write_text(content)
    code, message = capped([*command.split(), name])
    assert (code, cause in message) == (2, True), message


class EndlessSite(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        with suppress(OSError):
            while True:
                self.wfile.write(b" " * 2**20)


def test_an_endless_reply_and_an_oversized_saved_seat_are_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("GBDI_API_KEY", "key")
    with ThreadingHTTPServer(("127.0.0.1", 0), EndlessSite) as site:
        threading.Thread(target=site.serve_forever).start()
        join = ["join", f"http://127.0.0.1:{site.server_port}", "--game=1", f"--out={tmp_path}"]
        reply = capped(join)
        (tmp_path / "seat.json").write_bytes(bytes(10_000_001))
        seat = capped(join)
        site.shutdown()
    assert (reply[0], "over 67,108,864 bytes" in reply[1]) == (2, True), reply
    assert (seat[0], "limit of 10,000,000 bytes" in seat[1]) == (2, True), seat


def test_a_position_with_more_orders_than_a_gene_can_name_is_refused(monkeypatch):
    monkeypatch.setattr(table, "MAX_ORDERS", 200)
    with pytest.raises(InputError, match="limit of 200 legal orders"):
        table.OrderTable(Position.of(Game()))


def test_the_agent_plays_on_the_largest_map(tmp_path):
    (path := tmp_path / "ring.map").write_text(land_map(500, 4))
    code, message = capped(
        ["play", "--seats=silent", "--until=1901", "--lockstep", f"--map={path}"]
    )
    assert (code, "crash" in message) == (0, False), message
