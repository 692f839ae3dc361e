"""DipGame's negoServer, as it was observed, in front of the `diplomacy` server's DAIDE port."""

import json
import threading
from contextlib import suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer

from tests.engines.servers import DaidePort


class DipGameTable(DaidePort):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.clients, self.messages = {}, []
        self._nego = ThreadingTCPServer(("127.0.0.1", 0), _Client)
        self._nego.daemon_threads, self._nego.table = True, self
        self.options = {"nego": f"127.0.0.1:{self._nego.server_address[1]}"}
        threading.Thread(target=self._nego.serve_forever, args=[0.02], daemon=True).start()

    def say(self, sender, recipient, text):
        message = {"from": sender[:3], "to": [recipient[:3]], "content": text}
        self.clients[recipient[:3]].send({"message": message})

    def press_to(self, power):
        return [message["content"] for message in self.messages if power[:3] in message["to"]]

    def close(self):
        self._nego.shutdown()
        self._nego.server_close()
        super().close()


class _Client(StreamRequestHandler):
    name = None

    def handle(self):
        clients = self.server.table.clients
        try:
            for line in self.rfile:
                self._take(json.loads(line), clients)
        except ConnectionResetError:
            # The real server frees a name only here: after an orderly close it stays taken.
            clients.pop(self.name, None)

    def send(self, line):
        with suppress(OSError):
            self.connection.sendall(json.dumps(line).encode() + b"\n")

    def _take(self, line, clients):
        if "hlo" in line:
            self.send({"yes(hlo)": {"id": len(clients)}})
        elif "nme" in line and line["nme"]["name"] in clients:
            self.send({"rej(nme)": "", "content": "The name is in use."})
        elif "nme" in line:
            self.name = line["nme"]["name"]
            self.send({"yes(nme)": self.name})
            self.send({"message": {"type": "NOW", "content": ["NOW", "(", "SPR", "1901", ")"]}})
            clients[self.name] = self
        else:
            message = line["message"] | {"from": self.name}
            self.server.table.messages.append(message)
            if all(name in clients for name in message["to"]):
                for name in message["to"]:
                    clients[name].send({"message": message})
            else:
                self.send({"error": {"content": json.dumps(line), "description": "Not found."}})
