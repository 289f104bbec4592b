"""The console's pages in Chromium, from a new address until their content shows."""

import shutil
from dataclasses import replace
from functools import partial
from urllib.parse import urlencode

from playwright.sync_api import Page, sync_playwright

from benchmarks.speed.play import Play
from benchmarks.speed.systems import System
from benchmarks.wide.measures import USUAL, learn, milliseconds, show
from playtell.v1.player_models_pb2_grpc import PlayerModelsStub
from tests.console.conftest import OFFLINE
from tests.stack.calls import admin

_CONTENTS = {"games": ".tile", "players": ".people a", "player": ".graph .name", "what-if": ".verdict", "workers": "td"}


def console(system: System, stub: PlayerModelsStub) -> None:
    for name, shape in (("usual", USUAL), ("300 features", replace(USUAL, game="wide", features=300))):
        play = Play(replace(shape, players=100))
        admin(system, "ApplyGame", spec=shape.spec())
        learn(stub, [play], batches=100)
        who = urlencode({"game": shape.game, "player": play.queries(1).columns.players[0]})
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE).new_page()
            visits = {
                route: partial(_visit, page, f"{system.http_url}/console/#/{route}?{who}", content)
                for route, content in _CONTENTS.items()
            }
            show(f"console, {name}, ms", {route: milliseconds(visit, 3) for route, visit in visits.items()})


def _visit(page: Page, address: str, content: str) -> None:
    page.goto("about:blank")
    page.goto(address)
    page.wait_for_selector(content)
