"""The Python clients against a real service."""

import asyncio
import math
import socket
import subprocess
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import grpc
import numpy as np
import pytest

from playtell import AsyncClient, Client
from tests.stack.watching import eventually

SPEC = """
game: {}
actions: [attack, flee, heal]
features: {{health: {{min: 0, max: 100}}, weapon: [bow, knife]}}
factors: {{damage: {{traits: {{risk_appetite: 1}}}}}}
"""


@pytest.fixture
def game(client):
    return client.apply_game(SPEC.format(f"client.{uuid.uuid4().hex}")).game.name


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held


def address_of(held):
    return f"127.0.0.1:{held.getsockname()[1]}"


def test_a_prediction_knows_what_was_just_observed(client, game, me):
    for count in range(1, 31):
        client.observe(game, me, "heal", features={"health": np.float32(10), "weapon": "bow"})
        prediction = client.predict(game, me, features={"health": 10})
        assert (prediction.observations, prediction.stale) == (count, False)
    assert prediction.action == "heal"
    assert sum(prediction.probabilities.values()) == pytest.approx(1)
    assert client.latest(game, me) is prediction


def test_the_async_client_does_the_same(service, game, me):
    client = AsyncClient(service.address, timeout=120)

    async def play():
        async with client:
            assert (await client.apply_game(SPEC.format(game))).game.version == 1
            for count in range(1, 21):
                client.observe(game, me, "heal")
                assert (await client.predict(game, me)).observations == count
            known, unknown = await client.predict_many(game, [{"player": me}, {"player": "nobody"}])
            assert (known.action, unknown.observations) == ("heal", 0)
            client.observe(game, me, "flee")
            assert (await client.profile(me)).games[game].observations == 21
            await client.flush()
            with pytest.raises(grpc.RpcError, match="NOT_FOUND"):
                await client.predict("client.absent", me)

    asyncio.run(play())


def test_a_frame_loop_asks_and_reads_the_answer_later(client, game, me):
    assert client.latest(game, me) is None
    client.observe(game, me, "flee")
    client.ask(game, "broken", features={"health": math.nan})
    client.ask(game, me, options=["flee", "heal"])
    answer = eventually(lambda: client.latest(game, me))
    assert (answer.observations, set(answer.probabilities)) == (1, {"flee", "heal"})
    age = answer.age
    time.sleep(0.05)
    assert 0 <= age <= answer.age - 0.05 < 60
    assert client.latest(game, "broken") is None


def test_a_question_that_no_message_can_hold_does_not_cost_the_others_their_answers(client, game, me):
    client.ask(game, "wide", features={f"f{n}": n for n in range(600)})
    client.ask(game, me)
    assert eventually(lambda: client.latest(game, me)).observations == 0


def test_values_changed_after_observe_are_sent_as_they_were(client, game, me, caplog):
    features, odds = {"health": 10}, [[0, 0.5], [10, 0.5]]
    options = [{"action": "attack", "factors": {"damage": odds}}, {"action": "flee", "factors": {}}]
    client.observe(game, me, "attack", features=features, options=options)
    features["health"] = odds[0][0] = options[1]["factors"]["damage"] = math.nan
    options[0]["action"] = "heal"
    assert client.predict(game, me).observations == 1
    assert not caplog.records


def test_decisions_from_many_threads_are_each_learned_once(client, game, me):
    def play(thread):
        for _ in range(10):
            for _ in range(50):
                client.observe(game, f"{me}{thread}", "flee")
            answer = client.predict(game, f"{me}{thread}")
        return answer.observations

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(play, range(4))) == [500] * 4


def test_a_bad_row_is_reported_and_costs_no_other(client, game, me, caplog):
    bad = [
        {"features": {"health": math.nan}},
        {"features": {"health": object()}},
        {"features": {f"f{n}": n for n in range(600)}},
        {"features": {"weapon": "x" * (5 << 20)}},
        {"features": {"weapon": "\ud800"}},
        {"options": [{"action": "flee", "id": str(n)} for n in range(300)]},
        {"session": "s" * 300},
        {"time": "yesterday"},
    ]
    for fields in bad:
        client.observe(game, me, "flee")
        client.observe(game, me, "flee", **fields)
    assert client.predict(game, me).observations == len(bad)
    client.close()
    assert (client.dropped, client.queued) == (len(bad), 0)
    assert "features.health" in caplog.text and "4 MiB" in caplog.text


def test_a_notice_is_logged_once(client, game, me, caplog):
    for _ in range(3):
        client.observe(game, me, "flee", features={"helth": 10})
        client.drain()
    assert caplog.text.count("unknown_feature") == 1


def test_a_notice_is_logged_once_whichever_option_it_is_about(client, game, me, caplog):
    for place in range(3):
        options = ["attack", "heal"]
        options.insert(place, {"action": "flee", "factors": {"damge": 1}})
        client.observe(game, me, "flee", options=options)
        client.drain()
    assert caplog.text.count("unknown_factor") == 1


def test_an_unknown_game_is_reported_and_holds_up_no_other(client, game, me, caplog):
    client.observe("client.absent", me, "flee")
    client.observe(game, me, "flee")
    assert client.predict(game, me).observations == 1
    with pytest.raises(grpc.RpcError, match="NOT_FOUND"):
        client.flush()
    client.close()
    assert client.dropped == 1 and "client.absent" in caplog.text


def test_more_queries_than_a_message_holds_come_back_in_order(client, game, me):
    client.observe(game, me, "flee")
    queries = [{"player": me if n % 1000 == 999 else "x" * 250} for n in range(17_000)]
    answers = client.predict_many(game, queries)
    assert [n for n, answer in enumerate(answers) if answer.observations] == list(range(999, 17_000, 1000))
    assert client.predict_many(game, []) == []


def test_an_empty_list_of_options_is_refused(client, game, me):
    for attempt in (
        lambda: client.observe(game, me, "flee", options=[]),
        lambda: client.predict(game, me, options=[]),
        lambda: client.predict_many(game, [{"player": me, "options": []}]),
    ):
        with pytest.raises(ValueError, match="at least one"):
            attempt()


def test_a_script_that_never_closes_loses_nothing_and_ignores_a_proxy(service, client, game, me, closed_port):
    script = f"import playtell; playtell.Client({service.address!r}).observe({game!r}, {me!r}, 'flee')"
    proxies = dict.fromkeys(["grpc_proxy", "https_proxy", "http_proxy"], f"http://{address_of(closed_port)}")
    subprocess.run([sys.executable, "-c", script], env=proxies, check=True)
    assert client.predict(game, me).observations == 1


def test_a_full_queue_and_a_close_with_the_service_down_are_counted_and_logged(closed_port, caplog):
    client = Client(address_of(closed_port), max_queued=3)
    assert [client.observe("g", "p", "a") for _ in range(5)] == [True] * 3 + [False] * 2
    client.ask("g", "p")
    with pytest.raises(grpc.RpcError, match="UNAVAILABLE"):
        client.drain(0.3)
    client.close(0.1)
    assert (client.dropped, client.queued) == (5, 0)
    assert "is full" in caplog.text and "dropped 3 decisions: the client closed" in caplog.text
    with pytest.raises(RuntimeError, match="closed"):
        client.observe("g", "p", "a")


def test_closing_ends_calls_to_a_service_that_never_answers(closed_port):
    closed_port.listen()
    client = Client(address_of(closed_port), timeout=1000)
    client.observe("g", "p", "a")
    with closed_port.accept()[0]:
        client.close(0.1)
    assert client.dropped == 1


def test_decisions_outlive_a_killed_service_in_order(start_server):
    server = start_server()
    actions = np.random.default_rng(0).choice(["attack", "flee", "heal"], 200).tolist()
    with Client(server.address, timeout=120) as client:
        client.apply_game(SPEC.format("duel"))
        for step, action in enumerate(actions):
            if step == 80:
                server.kill()
            client.observe("duel", "interrupted", action, time=1e9 + step)
            time.sleep(0.001)
        server.start()
        interrupted = client.predict("duel", "interrupted")
        for step, action in enumerate(actions):
            client.observe("duel", "steady", action, time=1e9 + step)
            client.observe("duel", "backwards", actions[-1 - step], time=1e9 + step)
        steady, backwards = client.predict_many("duel", [{"player": "steady"}, {"player": "backwards"}])
    assert (interrupted.observations, interrupted.stale, client.dropped) == (200, False, 0)
    assert interrupted.probabilities == pytest.approx(steady.probabilities, abs=1e-4)
    assert backwards.probabilities != pytest.approx(steady.probabilities, abs=1e-4)


@pytest.mark.parametrize("address", ["", "localhost:port", "ftp://localhost:1", "http://localhost:1/path"])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(ValueError, match="HOST:PORT"):
        Client(address)


def test_a_malformed_key_is_refused_without_being_quoted(closed_port):
    with pytest.raises(ValueError, match=r"^key: expected printable ASCII$"):
        Client(address_of(closed_port), "secret\nsecret")
