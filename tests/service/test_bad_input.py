import math

import grpc
import pytest

from playtell.v1.player_models_pb2 import ObserveRequest
from tests.service.scenes import COMBAT, DANGER, Refused, Table, combat_decisions, post

GOOD = {"player": "good", "features": {"health": 50}, "action": "attack"}
TWO_ENEMIES = [{"action": "attack", "id": "e7"}, {"action": "attack", "id": "e9"}, {"action": "flee"}]
INVALID = [
    ({"features": {"health": "high"}}, r'features\.health: expected a finite number, got "high"'),
    ({"features": {"health": [1]}}, r"features\.health: expected a number.* got \[1"),
    ({"features": {"in_cover": 2}}, r"features\.in_cover: expected true, false, 1 or 0, got 2"),
    ({"player": ""}, "player: expected an id, got an empty one"),
    ({"player": "é" * 129}, "player: has 258 bytes, over the limit of 256"),
    ({"action": ""}, "action: expected the action taken"),
    ({"options": TWO_ENEMIES, "choice": "e8"}, r'choice: expected an option\'s id \("e7", "e9", "flee"\), got "e8"'),
    ({"options": TWO_ENEMIES, "choice": "flee"}, 'choice: expected an option of "attack", got "flee"'),
    ({"options": [{"action": "flee"}]}, r'action: expected one of the options \("flee"\), got "attack"'),
    ({"options": [{"action": "attack"}] * 2}, r'options\[1\]\.id: expected distinct ids, got "attack" twice'),
]


def notices(reply):
    return [(notice["code"], notice["row"], notice["field"]) for notice in reply["notices"]]


def counted(table):
    return {(notice.code, notice.name): notice.count for notice in table.status().notices}


def test_an_invalid_batch_changes_nothing_and_names_the_cause(each_form):
    for fault, message in INVALID:
        with pytest.raises(Refused, match=rf"invalid_argument: observations\[1\]\.{message}"):
            each_form.observe([GOOD, GOOD | fault], producer="match", sequence=1)
    assert each_form.status().observed == 0
    assert each_form.observe([GOOD], producer="match", sequence=1)["accepted"] == 1


def test_skip_leaves_out_only_the_invalid_rows(each_form):
    rows = [row for fault, _ in INVALID for row in (GOOD, GOOD | fault)]
    reply = each_form.observe(rows, on_invalid="skip")
    assert reply["accepted"] == len(INVALID) == each_form.predict("good")["observations"]
    assert [(code, row) for code, row, _ in notices(reply)] == [("invalid", row) for row in range(1, len(rows), 2)]


def test_a_skipped_query_keeps_its_place(each_form):
    queries = [{"player": ""}, {"player": "a", "options": [{"action": "heal"}]}, {"player": ""}]
    assert [p["action"] for p in each_form.predict_all(queries, on_invalid="skip")] == ["", "heal", ""]


@pytest.mark.parametrize("form", ["columns", "rows"])
def test_nan_and_infinity_are_invalid(service, form):
    table = Table(service, form=form)
    for number in (math.nan, math.inf, -math.inf):
        with pytest.raises(Refused, match=rf"observations\[0\]\.features\.health: .* got {number}"):
            table.observe([GOOD | {"features": {"health": number}}])


def test_a_number_outside_its_range_is_clamped(each_form):
    reply = each_form.observe([GOOD] + [GOOD | {"features": {"health": value}} for value in (130, -1e300)])
    assert (reply["accepted"], notices(reply)) == (3, [("clamped", 1, "features.health")])
    assert counted(each_form) == {("clamped", "health"): 2}
    each_form.flush()
    assert each_form.predict("good", features={"health": 130}) == each_form.predict("good", features={"health": 100})


def test_a_missing_feature_a_null_and_a_strange_value_are_all_unknown(each_form):
    player = next(each_form.players)
    each_form.observe(combat_decisions(player, 300))
    each_form.flush()
    missing = each_form.predict(player, features={"in_cover": True})
    assert each_form.predict(player, features={"in_cover": True, "health": None, "weapon": "spoon"}) == missing
    assert each_form.predict(player, features={"in_cover": True, "health": 0})["action"] == "heal"
    assert missing["action"] == "attack"
    reply = each_form.observe([GOOD | {"features": {"weapon": "spoon"}}])
    assert notices(reply) == [("unknown_value", 0, "features.weapon")]
    assert counted(each_form) == {("unknown_value", "weapon"): 1}


def test_a_misspelt_name_is_pointed_out_and_the_rest_is_learned(service):
    table = Table(service, COMBAT | {"factors": DANGER["factors"]})
    options = [{"action": "flee"}, {"action": "attack", "factors": {"dangr": 1}}]
    reply = table.observe([GOOD | {"features": {"helth": 5}, "options": options}])
    assert reply["accepted"] == 1
    assert notices(reply) == [
        ("unknown_feature", 0, "features.helth"),
        ("unknown_factor", 0, "options[1].factors.dangr"),
    ]
    feature, factor = (notice["message"] for notice in reply["notices"])
    assert 'did you mean "health"' in feature
    assert 'did you mean "danger"' in factor
    assert counted(table) == {("unknown_feature", "helth"): 1, ("unknown_factor", "dangr"): 1}


def test_an_action_outside_the_spec_is_learned_as_other(each_form):
    assert "other" not in each_form.predict("good")["probabilities"]
    reply = each_form.observe([GOOD | {"action": "dance"}] * 60)
    assert notices(reply) == [("unknown_action", 0, "action")]
    assert counted(each_form) == {("unknown_action", "dance"): 60}
    assert each_form.predict("good", features=GOOD["features"])["action"] == "other"


def test_input_past_a_limit_is_refused_by_name(each_form):
    for rows, message in [
        ([{"player": "p", "action": "flee"}] * 16_385, "16,384"),
        ([GOOD | {"options": [{"action": "attack", "id": str(n)} for n in range(257)]}], "limit of 256"),
        ([GOOD | {"options": [{"action": "attack", "factors": {str(n): 1 for n in range(65)}}]}], "limit of 64"),
        ([GOOD | {"action": "x" * 257}], "limit of 256"),
    ]:
        with pytest.raises(Refused, match=f"invalid_argument: .*{message}"):
            each_form.observe(rows)
    assert each_form.status().observed == 0


def test_too_many_features_or_bytes_are_refused(service, table):
    wide = GOOD | {"features": {str(n): 1 for n in range(513)}}
    status, reply = post(service, "PlayerModels/Observe", {"game": table.game, "observations": [wide]})
    assert (status, "limit of 512" in reply["message"]) == (400, True)
    status, reply = post(service, "PlayerModels/Observe", b" " * (5 << 20))
    assert (status, "4 MiB" in reply["message"]) == (413, True)
    with pytest.raises(grpc.RpcError, match="4194304"):
        table.stub.Observe(ObserveRequest(game="x" * (5 << 20)), timeout=60)


def test_columns_that_do_not_fit_together_are_refused(table):
    for columns in [
        {"actions": ["flee", "flee"]},
        {"times": b"123"},
        {"sessions": ["a", "b"]},
        {"option_counts": [2], "option_actions": ["flee"]},
        {"features": {"names": ["health"], "numbers": bytes(7)}},
        {"features": {"names": ["health", "health"], "numbers": bytes(16)}},
        {"features": {"names": ["weapon"], "numbers": bytes(8), "kinds": b"\1"}},
        {"features": {"names": ["health"], "numbers": bytes(8), "kinds": b"\x09"}},
        {"ghosts": [{"row": 1}]},
    ]:
        request = ObserveRequest(game=table.game, columns={"players": ["p"], "actions": ["flee"]} | columns)
        with pytest.raises(grpc.RpcError) as refusal:
            table.stub.Observe(request, timeout=60)
        assert refusal.value.code() == grpc.StatusCode.INVALID_ARGUMENT, columns


def test_an_unknown_game_or_version_is_not_found(each_form):
    with pytest.raises(Refused, match='not_found: no game is called "nothing"'):
        each_form.observe([GOOD], game="nothing")
    with pytest.raises(Refused, match=r"not_found: .* no spec version 2"):
        each_form.predict_all([{"player": "p"}], spec_version=2)


def test_odd_ids_stay_apart(each_form):
    ids = ["76561198000000001", "76561198000000002", "{a}", "a:b", "a", "*", " a", "игрок", "玩家", "a\0b", "x" * 256]
    each_form.observe([{"player": id_, "action": "flee"} for n, id_ in enumerate(ids) for _ in range(n + 1)])
    each_form.flush()
    counts = [prediction["observations"] for prediction in each_form.predict_all([{"player": id_} for id_ in ids])]
    assert counts == list(range(1, len(ids) + 1))
