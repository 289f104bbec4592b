from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.service.scenes import Refused, Table, combat_decisions
from tests.stack.calls import admin


def crowd(table, size=40):
    """Enough players to fall in several partitions."""
    return [{"player": f"{table.game}:{n}", "action": "flee"} for n in range(size)]


def test_a_batch_sent_again_is_not_applied_twice(each_form):
    rows = crowd(each_form)
    first = each_form.observe(rows, producer="match", sequence=12)
    each_form.flush()
    again = each_form.observe(rows, producer="match", sequence=12)
    assert first == {"accepted": 40, "duplicate": False, "notices": []}
    assert again == {"accepted": 0, "duplicate": True, "notices": []}
    status = each_form.status()
    assert (status.observed, status.learned, status.backlog, status.players) == (40, 40, 0, 40)


def test_a_retry_may_take_another_form_and_order_its_keys_otherwise(service, table):
    rows = combat_decisions(next(table.players), 5)
    table.observe(rows, producer="match", sequence=1)
    turned = [{**row, "features": dict(reversed(row["features"].items()))} for row in rows]
    for form in ("rows", "json"):
        assert Table(service, form=form, game=table.game).observe(turned, producer="match", sequence=1)["duplicate"]


def test_copies_that_race_are_stored_once(table):
    rows = crowd(table)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: table.observe(rows, producer="match", sequence=1), range(16)))
    assert table.status().observed == 40


def test_new_sequences_are_taken_in_any_order(table):
    rows = crowd(table, 1)
    for sequence in (2**64 - 1, 500, 0, 499, 128, 127):
        assert table.observe(rows, producer="match", sequence=sequence)["accepted"] == 1
    assert table.observe(rows, producer="another match", sequence=500)["accepted"] == 1
    assert table.predict(rows[0]["player"])["observations"] == 7


def test_a_reused_sequence_with_other_content_is_refused_whichever_players_it_names(each_form):
    rows = crowd(each_form)
    each_form.observe(rows[:1], producer="match", sequence=3)
    for row in [{**rows[0], "action": "heal"}, *rows[1:6]]:
        with pytest.raises(Refused, match="already_exists: sequence 3"):
            each_form.observe([row], producer="match", sequence=3)
    assert each_form.status().observed == 1


def test_batches_without_a_producer_all_count(table):
    assert [table.observe(crowd(table))["accepted"] for _ in range(3)] == [40] * 3
    assert table.status().observed == 120


def test_the_bookmark_of_the_highest_sequence_stands(service, table):
    for sequence in (9, 10, 9):
        table.observe(crowd(table), producer="upload", sequence=sequence, bookmark=f"up to {sequence}")
    assert admin(service, "GetBookmark", game=table.game, producer="upload").bookmark == "up to 10"
    assert admin(service, "GetBookmark", game=table.game, producer="nobody").bookmark == ""


def test_a_long_log_of_one_player_is_learned_whole(table):
    player = next(table.players)
    for _ in range(3):
        table.observe(combat_decisions(player, 16_384))
    table.flush(player)
    assert table.status().learned == 3 * 16_384 == table.predict(player)["observations"]
