"""Works a client in another process, so that one scenario serves every language.

A driver connects to DRIVER_PORT, and answers each line of JSON with a line of JSON. The feature value "<NaN>" stands
for its language's NaN. `predict`, `profile` and `flush` only start calls, and `answers` waits for them.
"""

import json
import socket
import subprocess
from pathlib import Path

from tests.stack.watching import eventually

PATIENCE = 60


class Remote:
    def __init__(self, runtime, command, env, output: Path):
        self.runtime, self.output = runtime, output
        with socket.create_server(("127.0.0.1", 0)) as listener, output.open("wb") as written:
            listener.settimeout(PATIENCE)
            env = env | {"DRIVER_PORT": str(listener.getsockname()[1])}
            self._process = subprocess.Popen(command, env=env, stdout=written, stderr=written)
            self._peer, _ = listener.accept()
        self._peer.settimeout(PATIENCE)
        self._lines = self._peer.makefile("rb")
        self.is_german = self._reply()["german"]

    def __call__(self, verb, **fields):
        self._peer.sendall(json.dumps({"do": verb, **fields}, ensure_ascii=False).encode() + b"\n")
        return self._reply()

    def open(self, service, **settings):
        secure = service.http_url.startswith("https")
        address = f"https://{service.address.removeprefix('https://')}" if secure else service.address
        defaults = {"credential": "", "max_queued": 10_000, "timeout": 30, "outbox": "", "authority": ""}
        self("open", address=address, url=service.http_url, **({"spec_versions": {}} | defaults | settings))

    def observe(self, game, rows):
        return self("observe", game=game, rows=rows)["taken"]

    def predict(self, game, *rows):
        self("predict", game=game, rows=rows)
        return self.answers()

    def answers(self):
        return self("answers")["results"]

    def drained(self):
        """The client's state, once its queue is empty."""
        return eventually(lambda: (state := self("state"))["queued"] == 0 and state)

    def logged(self, text):
        return eventually(lambda: [line for line in self("state")["log"] if text in line])

    def quit(self):
        try:
            self("quit")
            assert self._process.wait(PATIENCE) == 0, self.output.read_text()
        finally:
            self._process.kill()
            self._lines.close()
            self._peer.close()

    def _reply(self):
        line = self._lines.readline()
        assert line, f"the {self.runtime} driver ended:\n{self.output.read_text()}"
        return json.loads(line)
