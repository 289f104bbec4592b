"""Simulated players, and producers that send their decisions until each batch is acknowledged."""

import contextlib
import itertools
import json
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import grpc

from playtell.columns import pack, unpack
from tests.stack.calls import admin, call

ACTIONS = ["attack", "flank", "heal", "flee"]
RETRYABLE = {grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.RESOURCE_EXHAUSTED, grpc.StatusCode.DEADLINE_EXCEEDED}
# Each decision gets a time of its own, by which it can be found in Redis.
_TIMES = itertools.count(1_700_000_000)


def register(service, game):
    spec = {
        "game": game,
        "actions": ACTIONS,
        "features": {name: {"min": 0, "max": 1} for name in ("health", "ammo", "range")},
        "factors": {"danger": {"traits": {"risk_appetite": 1}}},
    }
    admin(service, "ApplyGame", spec=json.dumps(spec))


def situation(player, rng):
    return {
        "player": player,
        "features": {"health": rng.random(), "ammo": rng.random(), "range": rng.random()},
        "options": [{"action": action, "factors": {"danger": rng.random()}} for action in ACTIONS],
    }


def decision(player, rng):
    row = situation(player, rng)
    action = rng.choice(ACTIONS) if rng.random() < 0.2 else ACTIONS[int(4 * row["features"]["health"])]
    return row | {"action": action, "time": float(next(_TIMES))}


def batch(game, players, rng=random, **identity):
    return {"game": game, "columns": pack([decision(player, rng) for player in players], observed=True), **identity}


def predict(service, game, player):
    columns = pack([situation(player, random.Random(0))], observed=False)
    return unpack(call(service, "Predict", game=game, columns=columns).columns)[0]


def status(service, game):
    return next(each for each in admin(service, "GetStatus").games if each.game == game)


def despite_outages(attempt, seconds=240):
    deadline = time.monotonic() + seconds
    while True:
        try:
            return attempt()
        except grpc.RpcError as error:
            if error.code() not in RETRYABLE or time.monotonic() > deadline:
                raise
        time.sleep(0.05)


@dataclass
class Sent:
    request: dict
    sent: float
    acknowledged: float = float("inf")
    attempts: int = 0

    @property
    def players(self):
        return self.request["columns"].players


class Producers:
    """Threads that share their players, and send each batch to one server after another until it is taken."""

    def __init__(self, servers, game, *, count=3, players=100, rows=32, pause=0.1, seed=0):
        self._servers, self._game, self._rows, self._pause = servers, game, rows, pause
        self._rngs = [random.Random(f"{seed}:{number}") for number in range(count)]
        self.players = [f"player-{number}" for number in range(players)]
        self.batches = []

    @property
    def acknowledged(self):
        return sum(len(each.players) for each in self.batches if each.acknowledged < float("inf"))

    @contextlib.contextmanager
    def running(self):
        stop = threading.Event()
        with ThreadPoolExecutor(len(self._rngs)) as threads:
            results = [threads.submit(self._produce, rng, stop) for rng in self._rngs]
            try:
                yield self
            finally:
                stop.set()
        for result in results:
            result.result()

    def begin(self, request):
        self.batches.append(sent := Sent(request, time.monotonic()))
        return sent

    def deliver(self, sent, rng):
        def attempt():
            sent.attempts += 1
            # Shorter than a stall, so that batches are sent again while the first copy is still on its way.
            call(rng.choice(self._servers), "Observe", timeout=4, **sent.request)

        despite_outages(attempt)
        sent.acknowledged = time.monotonic()

    def _produce(self, rng, stop):
        producer = f"producer-{rng.getrandbits(64)}"
        for sequence in itertools.count():
            players = rng.choices(self.players, k=self._rows)
            self.deliver(self.begin(batch(self._game, players, rng, producer=producer, sequence=sequence)), rng)
            if stop.wait(self._pause):
                return
