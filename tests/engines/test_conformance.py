"""What every client must do, against the real service."""

import json
import random
import time
import uuid
from types import SimpleNamespace

import pytest

import playtell
from playtell.v1 import access_pb2, admin_pb2
from tests.engines.scenes import PLAIN, count
from tests.stack.watching import eventually

STEAM_ID = "76561198000000001"  # the nearest float64 ends in 0
OPTIONS = [
    {"action": "attack", "id": 'e"7\\', "factors": {"damage": 12.25, "enemy": "goblin"}},
    {"action": "attack", "id": "敵9", "factors": {"damage": [[0, 0.75], [90.5, 0.25]], "enemy": None}},
    {"action": "flee"},
]


def varied_decisions(player):
    dice = random.Random(7)
    for step in range(60):
        features = {"health": dice.randrange(400) / 4, "in_cover": dice.random() < 0.5}
        features |= dice.choice([{}, {"weapon": None}, {"weapon": "épée"}, {"weapon": "bow"}])
        row = {"player": player, "session": f"m{step // 25}", "features": features}
        if step % 3:
            yield row | {"action": "heal" if features["health"] < 40 else "attack"}
        else:
            yield row | {"options": OPTIONS, "action": "attack", "choice": OPTIONS[features["in_cover"]]["id"]}


def test_a_client_teaches_and_asks_exactly_as_the_reference_does(client, server, witness, game):
    for row in varied_decisions("twin"):
        witness.observe(game, **row)
    queries = [
        {"features": {"health": 20.75, "weapon": "épée"}, "session": "m2"},
        {"features": {"health": 80, "in_cover": True}, "options": OPTIONS},
        *({"recent": ["flee", "heal"], "seed": str(2**64 - nth)} for nth in range(1, 9)),
    ]
    client.open(server)

    client.observe(game, list(varied_decisions(STEAM_ID)))
    answers = client.predict(game, *(query | {"player": STEAM_ID} for query in queries))

    assert count(witness, game, STEAM_ID) == 60
    for answer, expected in zip(
        answers, witness.predict_many(game, [q | {"player": "twin"} for q in queries]), strict=True
    ):
        for field in ("action", "choice", "probabilities", "context", "contexts", "observations", "stale"):
            assert answer[field] == pytest.approx(getattr(expected, field), abs=1e-4), field
    assert client.drained()["log"] == []


def test_latest_has_the_last_answer_and_its_age_also_when_the_service_is_gone(client, relay, game):
    client.open(relay, timeout=2)
    assert client("latest", game=game, player="p") == {}
    [answer] = eventually(lambda: [a for a in client.predict(game, {"player": "p"}) if "error" not in a])

    relay.become("down")
    [failure] = client.predict(game, {"player": "p"})
    time.sleep(0.1)

    assert failure["error"] in ("unavailable", "deadline_exceeded")
    latest = client("latest", game=game, player="p")
    assert latest["probabilities"] == answer["probabilities"]
    assert 0.1 <= latest["age"] < 100


def test_a_bad_row_costs_only_itself_and_each_notice_is_logged_once(client, server, witness, game):
    bad = [
        PLAIN | {"features": {"health": "<NaN>"}},
        PLAIN | {"options": []},
        PLAIN | {"options": [{"action": "heal", "id": str(nth)} for nth in range(257)]},
        PLAIN | {"action": "é" * 129},
        PLAIN | {"features": {"h" * 257: 1}},
        PLAIN | {"features": {f"f{nth}": 1 for nth in range(513)}},
        PLAIN | {"player": ""},
    ]
    if client.runtime == "cpp":
        bad.append(PLAIN | {"player": "<Latin-1>"})
    if client.runtime == "godot3":
        bad += [PLAIN | {"session": "\x0b"}, PLAIN | {"session": "\x1b"}]
    clamped = PLAIN | {"features": {"health": 130.5}}
    client.open(server)

    for _ in range(2):
        client.observe(game, [PLAIN, *bad, clamped])
        state = client.drained()
    answers = client.predict(
        game, {"player": "p", "features": {"health": "<NaN>"}}, {"player": "p", "options": []}, {"player": "p"}
    )

    assert (count(witness, game), state["dropped"]) == (4, 2 * len(bad))
    assert len(client.logged("130.5 is outside")) == 1
    assert client.logged("invalid: features.health: expected a finite number")
    assert [answer.get("error") for answer in answers] == ["invalid_argument", "invalid_argument", None]
    assert "features.health" in answers[0]["message"]


def strays(prefix, count):
    return {f"{prefix}{nth}": 1 for nth in range(count)}


def offering(*factors):
    return {"options": [{"action": "heal", "id": f"o{nth}", "factors": named} for nth, named in enumerate(factors)]}


def test_rows_with_too_many_names_between_them_travel_apart(client, server, witness, game):
    """The service's limits on names are for a whole message."""
    pairs = [
        [{"features": strays(prefix, 512)} for prefix in "ab"],
        [offering(strays(prefix, 64)) for prefix in "ab"],
        [{"outcomes": strays(prefix, 64)} for prefix in "ab"],
    ]
    client.open(server)

    for pair in pairs:
        client.observe(game, [PLAIN | fields for fields in [{}, *pair, {}]])
        assert client.drained()["dropped"] == 0, list(pair[0])
    answers = client.predict(game, *({"player": "p"} | fields for fields in [{}, *pairs[0], *pairs[1]]))

    assert [answer.get("observations") for answer in answers] == [12] * 5
    assert count(witness, game) == 12


def test_a_row_with_too_many_factors_among_its_options_costs_only_itself(client, server, witness, game):
    client.open(server)

    for wide in (offering(strays("a", 65)), offering(strays("a", 40), strays("b", 40))):
        client.observe(game, [PLAIN, PLAIN | wide | {"choice": "o0"}, PLAIN])
        state = client.drained()

    assert (count(witness, game), state["dropped"]) == (4, 2)


@pytest.mark.parametrize("client", ["cpp"], indirect=True)
def test_an_answer_may_be_larger_than_grpcs_default_limit(client, server, witness):
    """A full batch of questions with 256 options each is answered in 5 MiB."""
    game = f"engines.{uuid.uuid4().hex}"
    witness.apply_game(json.dumps({"game": game, "actions": list(strays("a", 256))}))
    client.open(server, timeout=60)

    # Questions wait for the decisions before them, and so gather into one batch.
    client.observe(game, [{"player": "p", "action": "a0"}] * 2000)
    answers = client.predict(game, *[{"player": "p"}] * 1024)

    assert [answer.get("message") for answer in answers] == [None] * 1024


def test_an_unknown_game_or_spec_version_holds_up_no_other_game(client, server, witness, game, register):
    ahead = register(witness)
    client.open(server, spec_versions={ahead: 9, game: 1})

    for name in ("engines.unheard-of", ahead, game):
        client.observe(name, [PLAIN] * 3)

    assert (client.drained()["dropped"], count(witness, game), count(witness, ahead)) == (6, 3, 0)
    assert client.predict("engines.unheard-of", {"player": "p"})[0]["error"] == "not_found"


def test_a_full_queue_drops_what_does_not_fit_and_says_so(client, relay, witness, game):
    relay.become("down")
    client.open(relay, max_queued=300)

    assert client.observe(game, [PLAIN] * 420) == 300
    assert client.logged("is full")
    relay.become("open")

    assert (client.drained()["dropped"], count(witness, game)) == (120, 300)


def test_a_batch_whose_acknowledgement_was_lost_is_counted_once(client, relay, witness, game):
    client.open(relay)
    client.observe(game, [PLAIN])
    client.drained()

    relay.become("deaf")
    client.observe(game, [PLAIN] * 10)
    eventually(lambda: count(witness, game) > 1)
    assert client("state")["queued"] == 10
    relay.become("open")

    assert (client.drained()["dropped"], count(witness, game)) == (0, 11)


def test_a_silent_service_meets_the_deadline(client, relay, game):
    relay.become("deaf")
    client.open(relay, timeout=0.2)

    client("profile", player="p")

    assert [answer["error"] for answer in client.predict(game, {"player": "p"})] == ["deadline_exceeded"] * 2


def test_closing_with_calls_in_flight_ends_each_of_them(client, relay, witness, game):
    client.open(relay, timeout=600)
    client.observe(game, [PLAIN])
    client.predict(game, {"player": "p"})
    relay.become("deaf")
    client("predict", game=game, rows=[{"player": "p"}] * 3)
    client("profile", player="p")
    client.observe(game, [PLAIN] * 5)
    client("flush", game=game)
    eventually(lambda: count(witness, game) > 1)

    client("close", seconds=0.1)

    assert ["error" in answer for answer in client.answers()] == [True] * 5
    state = client("state")
    assert (state["queued"], state["dropped"]) == (0, 5)
    assert client.observe(game, [PLAIN]) == 0
    assert client.predict(game, {"player": "p"})[0]["error"] == "canceled"


def test_closing_sends_what_is_queued_and_the_next_launch_is_a_new_producer(client, server, witness, game):
    for _ in range(2):
        client.open(server)
        client.observe(game, [PLAIN] * 1100)
        client("close", seconds=50)

    assert count(witness, game) == 2200


def test_decisions_are_stamped_so_a_late_upload_undoes_no_erasure(client, relay, witness, game):
    row = PLAIN | {"player": uuid.uuid4().hex}
    relay.become("down")
    client.open(relay)
    client.observe(game, [row] * 3)
    time.sleep(0.01)

    witness.admin.ErasePlayer(admin_pb2.ErasePlayerRequest(player=row["player"]), timeout=30)
    time.sleep(0.01)
    client.observe(game, [row])
    relay.become("open")

    client.drained()
    assert count(witness, game, row["player"]) == 1


def test_flush_waits_for_the_workers_and_the_profile_shows_it(client, service, register):
    with playtell.Client(service.address) as witness:
        game, player = register(witness), uuid.uuid4().hex
        client.open(service)
        client.observe(game, list(varied_decisions(player)))

        client("flush", game=game)
        assert client.answers() == [{}]

        games = witness.admin.GetStatus(admin_pb2.GetStatusRequest(), timeout=30).games
        assert [status.learned for status in games if status.game == game] == [60]
        client("profile", player=player)
        [profile] = client.answers()
        assert profile["games"] == {game: 60}
        trait = witness.profile(player).traits["risk_appetite"]
        assert profile["traits"] == {
            "risk_appetite": pytest.approx({"mean": trait.mean, "stddev": trait.stddev}, abs=0.1)
        }


def test_a_restart_in_mid_stream_counts_every_decision_once(clients, start_server, register):
    server = start_server()
    with playtell.Client(server.address) as witness:
        game = register(witness)

        def play(frames):
            for _ in range(frames):
                for client in clients:
                    client.observe(game, [PLAIN | {"player": client.runtime}] * 20)

        for client in clients:
            client.open(server)
            client.observe(game, [PLAIN | {"player": client.runtime}])
            client.predict(game, {"player": client.runtime})
        play(20)
        server.kill()
        play(10)
        assert all(client("state")["queued"] >= 200 for client in clients)
        server.start()
        play(10)

        for client in clients:
            assert client.drained()["dropped"] == 0, client.runtime
            assert client.predict(game, {"player": client.runtime})[0]["observations"] == 801, client.runtime


def test_over_tls_decisions_wait_for_a_new_token(clients, start_server, home, register):
    server = start_server("--tls-cert", home / "server.crt", "--tls-key", home / "server.key")
    address, url = (f"https://localhost:{place.rpartition(':')[2]}" for place in (server.address, server.http_url))
    with playtell.Client(address, ca_file=home / "authority.crt") as backend:
        game = register(backend)
        backend.use_key(backend.admin.CreateKey(access_pb2.CreateKeyRequest(scopes=["admin"]), timeout=30).secret)

        def token(seconds):
            return backend.admin.CreateToken(
                access_pb2.CreateTokenRequest(player="p", seconds=seconds), timeout=30
            ).token

        expired = token(1)
        time.sleep(2.1)
        authority = (home / "authority.crt").read_text()
        for client in clients:
            client.open(SimpleNamespace(address=address, http_url=url), credential=expired, authority=authority)
            client.observe(game, [PLAIN] * 5)
            assert client.predict(game, {"player": "p"})[0]["error"] == "unauthenticated", client.runtime

            client("credential", credential=token(600) + "\n")

            state = client.drained()
            assert state["dropped"] == 0, client.runtime
            if client.runtime != "python":  # which has no callback: its caller meets the error
                assert state["refusals"] == 1, client.runtime
            assert expired not in str(state["log"])
        assert count(backend, game) == 5 * len(clients)

        # The certificate does not name this address.
        for client in clients:
            impostor = SimpleNamespace(address=address, http_url=url)
            vars(impostor).update(
                {name: place.replace("localhost", "127.0.0.1") for name, place in vars(impostor).items()}
            )
            client.open(impostor, credential=token(600), authority=authority)
            client("predict", game=game, rows=[{"player": "p"}])
        assert [client.answers()[0].get("error") for client in clients] == ["unavailable"] * len(clients)
