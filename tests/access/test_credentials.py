"""What keys and tokens can and cannot do, on both transports and on open streams."""

import json
import time
from contextlib import closing

import pytest

from playtell import Client
from playtell_cli.stack import Service
from tests.access.calling import (
    ADMIN_KEY,
    METHODS,
    Stream,
    admin,
    decisions,
    new_key,
    new_token,
    over_grpc,
    over_http,
    questions,
    spec,
)
from tests.stack.calls import fetch

UNARY = [name for name, method in METHODS.items() if not method.client_streaming]
ADMIN = [name for name in UNARY if METHODS[name].containing_service.name == "Admin"]
STREAMS = pytest.mark.parametrize("method, body", [("StreamObserve", decisions), ("StreamPredict", questions)])


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("access")
    flags = ["--port", "0", "--http-port", "0", "--workers", "0", "--data", str(folder / "data")]
    with (folder / "log").open("wb") as log:
        server = Service(*flags, env={"PLAYTELL_ADMIN_KEY": ADMIN_KEY}, stderr=log).start()
    server.folder = folder
    try:
        for game, trait in [("sky.combat", "greed"), ("skyline", "greed"), ("unannounced", "stealth")]:
            admin(server, "ApplyGame", spec=spec(game, trait))
        yield server
    finally:
        server.stop()


@pytest.fixture(params=[over_grpc, over_http])
def call(request, server):
    return lambda key, method, **body: request.param(server, key, method, **body)


@pytest.mark.parametrize("key", [None, "ptk_guessed", "ptt_guessed"])
def test_every_method_needs_a_credential(call, key):
    assert {method: call(key, method)[0] for method in UNARY} == dict.fromkeys(UNARY, "unauthenticated")


def test_a_token_serves_its_own_player(server, call, me):
    token = new_token(server, me)
    admin(server, "Observe", **decisions("never learned, since this server has no workers"))
    assert call(token, "Flush", game="sky.combat")[0] == "ok"
    assert call(token, "Observe", **decisions(me))[1]["accepted"] == 1
    assert int(call(token, "Predict", **questions(me))[1]["predictions"][0]["observations"]) == 1
    assert list(call(token, "GetProfile", player=me)[1]["games"]) == ["sky.combat"]


def test_a_token_cannot_read_write_or_erase_another_player(server, call, me):
    token, other = new_token(server, me), f"{me}-other"
    admin(server, "Observe", **decisions(other))
    attempts = [
        ("Observe", decisions(me, other)),
        ("Observe", {"game": "sky.combat", "columns": {"players": [other], "actions": ["a"]}}),
        ("Observe", decisions(me) | {"producer": "p", "bookmark": "kept for good"}),
        ("Predict", questions(me, other)),
        ("GetProfile", {"player": other}),
        ("GetProfile", {"player": me, "id_space": "elsewhere"}),
        ("Flush", {"game": "sky.combat", "player": other}),
        ("Explain", {"game": "sky.combat", "player": other}),
        ("Explain", {"game": "sky.combat", "player": me, "query": {"player": other}}),
        ("ErasePlayer", {"player": other}),
        *((method, {}) for method in ADMIN),
    ]
    assert [(method, body) for method, body in attempts if call(token, method, **body)[0] != "permission_denied"] == []
    assert int(admin(server, "GetProfile", player=other)["games"]["sky.combat"]["observations"]) == 1
    assert not admin(server, "GetProfile", player=me)["games"]


def test_a_token_with_another_tokens_terms_is_no_token(server, call, me):
    mine, theirs = new_token(server, me), new_token(server, "rival")
    spliced = f"{mine.partition('.')[0]}.{theirs.partition('.')[2]}"
    assert call(spliced, "GetProfile", player="rival")[0] == "unauthenticated"


def test_rows_cannot_ride_in_beside_a_tokens_own_columns(server, call, me):
    call(new_token(server, me), "Observe", **decisions(f"{me}-other"), columns={"players": [me], "actions": ["a"]})
    assert not admin(server, "GetProfile", player=f"{me}-other")["games"]


def test_a_ghosts_token_predicts_the_named_players_and_does_nothing_else_to_them(server, call, me):
    token = new_token(server, me, may_predict=["rival"])
    assert call(token, "Predict", **questions(me, "rival"))[0] == "ok"
    assert call(token, "Predict", **questions("stranger"))[0] == "permission_denied"
    assert call(token, "Observe", **decisions("rival"))[0] == "permission_denied"
    assert call(token, "GetProfile", player="rival")[0] == "permission_denied"


def test_a_token_cannot_use_up_another_senders_sequences_and_its_renewal_keeps_its_own(server, call, me):
    batch = {"producer": f"match-{me}", "sequence": 1}
    assert call(new_token(server, me), "Observe", **decisions(me), **batch)[1]["accepted"] == 1
    assert call(new_token(server, me), "Observe", **decisions(me), **batch)[1]["duplicate"]
    assert call(ADMIN_KEY, "Observe", **decisions("someone"), **batch)[1]["accepted"] == 1


def test_each_scope_opens_only_its_own_methods(server, call, me):
    calls = {"observe": ("Observe", decisions(me)), "predict": ("Predict", questions(me))}
    calls["profile"] = ("GetProfile", {"player": me})
    for scope in calls:
        for secret in (new_key(server, scope)[1], new_token(server, me, scopes=[scope])):
            codes = {name: call(secret, method, **body)[0] for name, (method, body) in calls.items()}
            assert codes == dict.fromkeys(calls, "permission_denied") | {scope: "ok"}


def test_a_games_key_cannot_reach_another_game_or_admin(server, call, me):
    _, key = new_key(server, "observe", "predict", "profile", games=["sky"])
    assert call(key, "Observe", **decisions(me))[0] == "ok"
    for game in ("skyline", "unannounced", "never-registered"):
        assert call(key, "Observe", **decisions(me, game=game))[0] == "permission_denied"
        assert call(key, "Predict", **questions(me, game=game))[0] == "permission_denied"
        assert call(key, "Flush", game=game)[0] == "permission_denied"
        assert call(key, "Explain", game=game, player=me)[0] == "permission_denied"
    assert {method: call(key, method)[0] for method in ADMIN} == dict.fromkeys(ADMIN, "permission_denied")


def test_a_games_key_learns_nothing_of_other_games(server, call, me):
    options = [{"action": "a", "factors": {"gain": 9}}, {"action": "b"}]
    for game in ("sky.combat", "skyline", "unannounced"):
        admin(server, "Observe", game=game, observations=[{"player": me, "action": "a", "options": options}] * 5)
    assert "stealth" in admin(server, "GetProfile", player=me)["traits"]
    _, key = new_key(server, "admin", games=["sky"])
    replies = [
        call(key, "GetProfile", player=me),
        call(new_token(server, me, key), "GetProfile", player=me),
        call(key, "Explain", game="sky.combat", player=me),
        call(key, "Explain", game="sky.combat", query={"player": me, "options": options}),
        call(key, "ListGames"),
        call(key, "GetStatus"),
        call(key, "Predict", **questions(me, game="sky.line")),
    ]
    assert [code for code, _ in replies] == ["ok"] * 6 + ["not_found"]
    text = json.dumps(replies)
    assert "sky.combat" in text
    assert [word for word in ("skyline", "unannounced", "stealth") if word in text] == []


def test_an_admin_of_some_games_cannot_widen_its_reach(server, call, me):
    _, key = new_key(server, "admin", games=["sky.*"])
    assert call(key, "ApplyGame", spec=spec("sky.loadout"))[0] == "ok"
    attempts = [
        ("ApplyGame", {"spec": spec("skyline")}),
        ("ImportPlayer", {"player": me, "record": {"game": "skyline"}}),
        ("CreateToken", {"player": me, "games": ["skyline"]}),
        ("CreateKey", {"scopes": ["admin"]}),
        *((method, {"game": "skyline"}) for method in ("GetGame", "GetBookmark", "ListPlayers")),
        *((method, {"player": me}) for method in ("ExportPlayer", "ErasePlayer")),
        *((method, {}) for method in ("ListKeys", "RevokeKey", "ScaleWorkers")),
    ]
    assert [method for method, body in attempts if call(key, method, **body)[0] != "permission_denied"] == []
    assert call(key, "CreateToken", player=me, scopes=["admin"])[0] == "invalid_argument"
    assert call(new_token(server, me, key), "Observe", **decisions(me, game="skyline"))[0] == "permission_denied"


def test_revoking_a_key_ends_it_and_its_tokens(server, call, me):
    id_, key = new_key(server, "admin")
    token = new_token(server, me, key)
    assert [call(secret, "Predict", **questions(me))[0] for secret in (key, token)] == ["ok"] * 2
    admin(server, "RevokeKey", id=id_)
    assert [call(secret, "Predict", **questions(me))[0] for secret in (key, token)] == ["unauthenticated"] * 2


def test_an_expired_token_stops_working_everywhere_and_a_client_resumes_with_a_new_one(server, me):
    admin(server, "Predict", **questions(me))
    token, made = new_token(server, me, seconds=3), time.monotonic()
    with Client(server.address, token) as client, closing(Stream(client, "StreamPredict")) as stream:
        assert stream.send(**questions(me))[0] == "ok"
        time.sleep(max(made + 3 - time.monotonic(), 0))
        assert stream.send(**questions(me)) == ("unauthenticated", "this token has expired")
        for call in (over_grpc, over_http):
            assert call(server, token, "Predict", **questions(me))[0] == "unauthenticated"

        client.observe("sky.combat", me, "a")
        with pytest.raises(Exception, match="expired"):
            client.drain(0.5)
        client.use_key(new_token(server, me))
        assert client.predict("sky.combat", me).observations == 1


@STREAMS
def test_each_message_of_an_open_stream_is_checked(server, me, method, body):
    token = new_token(server, me, games=["sky"])
    for forbidden in (body("stranger"), body(me, game="skyline")):
        with Client(server.address, token) as client, closing(Stream(client, method)) as stream:
            assert stream.send(**body(me))[0] == "ok"
            assert stream.send(**forbidden)[0] == "permission_denied"


def test_revocation_reaches_another_servers_open_streams_within_a_second(server, start_server, me):
    second = start_server("--redis", server.redis_url)
    id_, key = new_key(server, "admin")
    with (
        Client(second.address, key) as by_key,
        Client(second.address, new_token(server, me, key)) as by_token,
        closing(Stream(by_key, "StreamObserve")) as observing,
        closing(Stream(by_token, "StreamPredict")) as predicting,
    ):
        assert observing.send(**decisions(me))[0] == predicting.send(**questions(me))[0] == "ok"
        admin(server, "RevokeKey", id=id_)
        time.sleep(1)
        assert observing.send(**decisions(me))[0] == predicting.send(**questions(me))[0] == "unauthenticated"
    assert over_http(second, key, "Predict", **questions(me))[0] == "unauthenticated"


def test_a_credential_over_its_rate_is_refused_and_others_are_not(server, call, me):
    for limited in (new_key(server, "observe", rate=1)[1], new_token(server, me, rate=1)):
        assert call(limited, "Observe", **decisions(*[me] * 100))[1]["accepted"] == 100
        assert call(limited, "Observe", **decisions(me))[0] == "resource_exhausted"
    assert call(new_token(server, me), "Observe", **decisions(me))[0] == "ok"


def test_a_client_held_to_a_rate_loses_nothing(server, me):
    with Client(server.address, new_token(server, me, rate=1000)) as client:
        for _ in range(2000):
            client.observe("sky.combat", me, "a")
        assert client.profile(me).games["sky.combat"].observations == 2000


def test_a_client_whose_decisions_are_held_up_still_predicts_and_says_stale(server, me):
    token = new_token(server, me, rate=1)
    assert over_grpc(server, token, "Observe", **decisions(*[me] * 300))[0] == "ok"
    with Client(server.address, token) as client:
        client.observe("sky.combat", me, "a")
        prediction = client.predict("sky.combat", me)
        assert (prediction.observations, prediction.stale, client.queued) == (300, True, 1)
        client.close(0)


@pytest.mark.parametrize(
    "method, body, place",
    [
        ("CreateKey", {}, "scopes"),
        ("CreateKey", {"scopes": ["obsrve"]}, "obsrve"),
        ("CreateKey", {"scopes": ["observe"], "games": [""]}, "games[0]"),
        ("CreateKey", {"scopes": ["observe"], "games": ["*"]}, "games"),
        ("CreateToken", {}, "player"),
        ("CreateToken", {"player": "p", "seconds": 86_401}, "86,400"),
        ("CreateToken", {"player": "p", "may_predict": [f"{n:030}" for n in range(200)]}, "4,096"),
    ],
)
def test_a_credential_that_makes_no_sense_is_refused(call, method, body, place):
    code, message = call(ADMIN_KEY, method, **body)
    assert code == "invalid_argument" and place in message


def test_no_secret_reaches_a_log_an_error_or_the_store(server, me):
    id_, key = new_key(server, "admin")
    secrets = [ADMIN_KEY, key, new_token(server, me, key), "ptk_a-mistyped-secret"]
    seen = []
    for call in (over_grpc, over_http):
        for secret in secrets:
            seen += [call(server, secret, "Observe", **decisions(me, game=game)) for game in ("sky.combat", "absent")]
        seen += [call(server, ADMIN_KEY, "RevokeKey", id=key), call(server, ADMIN_KEY, "ListKeys")]
    seen.append(fetch(f"{server.http_url}/metrics", headers={"Authorization": f"Bearer {ADMIN_KEY}"})[2])
    # A header that the HTTP parser refuses is the likeliest to be quoted in a log.
    seen.append(fetch(f"{server.http_url}/healthz", headers={"Authorization": f"Bearer {key}\x01"})[0])
    written = b"".join(path.read_bytes() for path in server.folder.rglob("*") if path.is_file())
    assert id_.encode() in written and b"ready" in written
    assert [secret for secret in secrets if secret in str(seen) or secret.encode() in written] == []
