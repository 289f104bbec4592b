import time

import grpc
import pytest

from playtell.v1.admin_pb2 import PlayerRecord
from tests.service.scenes import COMBAT, DANGER, DANGER_OPTIONS, Table, as_query, combat_decisions
from tests.stack.calls import admin


def pages(service, method, **fields):
    yield (reply := admin(service, method, **fields))
    while reply.next_page:
        yield (reply := admin(service, method, page=reply.next_page, **fields))


def exported(service, player):
    return [record for page in pages(service, "ExportPlayer", player=player) for record in page.records]


def test_an_exported_player_comes_back_the_same(service, table):
    risky = Table(service, DANGER)
    player, copy = next(table.players), next(table.players)
    table.observe(combat_decisions(player, 300))
    risky.observe([{"player": player, "options": DANGER_OPTIONS, "action": "bold"}] * 40)
    table.flush(), risky.flush()
    table.observe(combat_decisions(copy, 5))
    table.flush()
    records = exported(service, player)
    for record in records:
        admin(service, "ImportPlayer", player=copy, record=record)
    queries = [as_query(row) for row in combat_decisions(player, 50, seed=1)]
    assert table.predict_all([query | {"player": copy} for query in queries]) == table.predict_all(queries)
    assert table.profile(copy) == table.profile(player)

    table.apply(COMBAT | {"actions": [*COMBAT["actions"], "parley"]})
    admin(service, "ImportPlayer", player=copy, record=records[0])
    assert table.accuracy(combat_decisions(copy, 100, seed=1)) > 0.85


def test_an_export_comes_in_pages_and_holds_what_workers_have_yet_to_learn(start_server):
    server = start_server()
    tables = [Table(server) for _ in range(20)]
    for count, table in enumerate(tables, 1):
        table.observe([{"player": "p", "action": "flee"}] * 10 * count)
    assert len(admin(server, "ExportPlayer", player="p").records) < len(tables)
    for record in exported(server, "p"):
        admin(server, "ImportPlayer", player="q", record=record)
    assert [table.predict("q")["observations"] for table in tables] == list(range(10, 201, 10))
    assert tables[-1].predict("q") == tables[-1].predict("p")


def test_a_damaged_or_foreign_record_is_refused(service, table):
    player = next(table.players)
    table.observe(combat_decisions(player, 20))
    (record,) = exported(service, player)
    for game, data, cause in [
        (table.game, record.data[:-9] + b"123456789", "damaged"),
        (table.game, b"", "damaged"),
        (table.game, b"\x02" + record.data[1:], "format 2"),
        (Table(service, DANGER).game, record.data, "no spec version"),
    ]:
        with pytest.raises(grpc.RpcError, match=cause):
            admin(service, "ImportPlayer", player=player, record=PlayerRecord(game=game, data=data))
    assert table.predict(player)["observations"] == 20


def test_an_erased_player_is_gone_and_a_late_upload_does_not_bring_them_back(service, table):
    risky, player = Table(service, DANGER), next(table.players)
    earlier = {"player": player, "action": "flee", "time": time.time() - 1}
    table.observe([earlier] * 30)
    risky.observe([{"player": player, "options": DANGER_OPTIONS, "action": "bold"}] * 30)
    assert table.predict(player)["observations"] == 30

    assert set(admin(service, "ErasePlayer", player=player).games) == {table.game, risky.game}
    reply = table.observe([earlier | {"player": "bystander"}, earlier, earlier])
    assert (reply["accepted"], [(n["code"], n["row"]) for n in reply["notices"]]) == (1, [("erased", 1)])
    table.flush()
    assert (table.predict(player)["observations"], table.profile(player).ByteSize(), exported(service, player)) == (
        0,
        0,
        [],
    )
    status = table.status()
    assert (status.players, status.backlog, status.learned + status.erased) == (1, 0, 31)

    fresh = [{"player": player, "action": "heal"}, earlier | {"time": time.time() + 1}]
    assert table.observe([*fresh, earlier])["accepted"] == 2 == table.predict(player)["observations"]


def test_players_are_found_by_any_part_of_their_id(service, table):
    ids = {f"steam:{n}" for n in range(1500)} | {"a*b", "a[b]", "axb"}
    table.observe([{"player": id_, "action": "flee"} for id_ in ids])

    def found(contains):
        listed = pages(service, "ListPlayers", game=table.game, contains=contains)
        return {player for page in listed for player in page.players}

    assert (found(""), found("*"), found("[b"), found("m:1499")) == (ids, {"a*b"}, {"a[b]"}, {"steam:1499"})
