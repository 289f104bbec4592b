"""Replaying into a real server and Redis."""

import gzip
import json
import subprocess
import sys
import time
import uuid
from pathlib import Path

import pyarrow as pa
import pytest
from pyarrow import parquet

from playtell import Client
from playtell.v1.admin_pb2 import GetStatusRequest
from playtell_cli.logs.replay.sending import Replay
from playtell_cli.logs.source import Source
from playtell_core.errors import FailedPrecondition, Invalid, NotFound
from tests.logs.scenes import as_csv, decisions, playtell, save

ROWS = decisions(300)


class Scene:
    """Two games of a test's own, and a log that interleaves them."""

    def __init__(self, address, folder):
        self.address, self.folder = address, folder
        self.games = [f"replay-{uuid.uuid4().hex[:8]}" for _ in range(2)]
        spec = save(folder / "spec.yaml", playtell("game", "init", self.log(ROWS)).stdout)
        playtell("game", "apply", spec, "--address", address)

    def log(self, rows, name="log.csv"):
        return save(self.folder / name, as_csv([r | {"game": self.games[n % 3 == 2]} for n, r in enumerate(rows)]))

    def replay(self, path, *flags):
        return json.loads(playtell("replay", path, "--address", self.address, "--json", "--no-wait", *flags).stdout)

    def count(self, what="observed"):
        with Client(self.address) as client:
            games = client.admin.GetStatus(GetStatusRequest(), timeout=60).games
        return sum(getattr(game, what) for game in games if game.game in self.games)


@pytest.fixture
def scene(service, tmp_path):
    return Scene(service.address, tmp_path)


def test_a_replayed_log_is_learned_by_the_time_the_command_returns(scene):
    printed = playtell("replay", scene.log(ROWS), "--address", scene.address).stdout
    assert printed == f"{scene.games[0]}: 200 decisions sent\n{scene.games[1]}: 100 decisions sent\n"
    assert scene.count("learned") == 300


def test_a_growing_log_is_counted_once_whatever_it_is_called(scene):
    for rows in (1, 2, 100, 100, 300):
        scene.replay(scene.log(ROWS[:rows], f"up-to-{rows}.csv"))
        assert scene.count() == rows
    archived = gzip.compress(scene.log(ROWS).read_bytes().replace(b"\n", b"\r\n"))
    counts = scene.replay(save(scene.folder / "old.gz", archived))["games"][scene.games[0]]
    assert (counts, scene.count()) == ({"decisions": 200, "already_there": 200, "sent": 0}, 300)


def test_a_log_named_after_its_file_keeps_its_game_when_renamed(scene):
    path = save(scene.folder / f"{scene.games[0]}.csv", as_csv(decisions(50, seed=scene.games[0])))
    scene.replay(path)
    assert scene.replay(path.rename(scene.folder / "archive.csv"))["games"][scene.games[0]]["already_there"] == 50
    with pytest.raises(NotFound, match=r'no game "fresh".*named after its file'):
        scene.replay(save(scene.folder / "fresh.csv", as_csv(decisions(5, seed=scene.games[1]))))


def test_another_log_is_sent_even_if_it_opens_with_the_same_player_and_action(scene):
    scene.replay(scene.log(ROWS))
    scene.replay(scene.log([*(row | {"gold": 1} for row in ROWS[:3]), *decisions(97, seed=1)]))
    assert scene.count() == 400


def test_another_log_that_starts_alike_is_never_skipped_in_silence(scene):
    first, second = scene.log(ROWS, "monday.csv"), scene.log(ROWS[:60] + decisions(340, seed=1), "tuesday.csv")
    scene.replay(first)
    with pytest.raises(FailedPrecondition, match="starts like a log of which 200 rows were replayed, but differs"):
        scene.replay(second)
    assert scene.count() == 300
    scene.replay(second, "--alike", "new")
    for again in (first, second):
        scene.replay(again)
    assert scene.count() == 700


def test_a_log_exported_anew_is_not_counted_twice_in_silence(scene):
    scene.replay(scene.log(ROWS[:150]))
    wider = scene.log([row | {"notes": "new"} for row in ROWS])
    with pytest.raises(FailedPrecondition, match="--alike same"):
        scene.replay(wider)
    scene.replay(wider, "--alike", "same")
    scene.replay(wider)
    assert scene.count() == 300


def test_an_invalid_log_sends_nothing_until_it_is_corrected(scene):
    rows = decisions(9000)
    with pytest.raises(Invalid, match='row 9002: health: expected a finite number, got "high"'):
        scene.replay(scene.log([*rows, rows[0] | {"health": "high"}]))
    assert scene.count() == 0
    scene.replay(scene.log([*rows, rows[0]]))
    assert scene.count() == 9001


def test_invalid_rows_can_be_left_out(scene):
    path = scene.log([row | {"player": ""} if nth % 100 == 9 else row for nth, row in enumerate(ROWS)])
    assert "row 11: player: expected an id" in scene.replay(path, "--skip-invalid")["notices"][0]
    scene.replay(path, "--skip-invalid")
    assert scene.count() == 297


def test_rows_too_wide_for_one_message_are_split(scene):
    options = "|".join(["attack", "heal", "flee", *(f"{n:0200}" for n in range(12))])
    rows = [{"player": row["player"], "action": row["action"], "legal": options} for row in decisions(3000)]
    parquet.write_table(pa.Table.from_pylist(rows), scene.folder / "wide.parquet")
    scene.replay(scene.folder / "wide.parquet", "--game", scene.games[0])
    assert scene.count() == 3000


def test_a_log_may_use_names_that_the_spec_has_since_changed(scene):
    features = "{hp: {min: 0, max: 100, renamed_from: health}}"
    with Client(scene.address) as client:
        client.apply_game(
            f"{{game: {scene.games[0]}, actions: [attack, flee, heal], features: {features}}}", confirm=True
        )
    path = save(scene.folder / "old.csv", "player,action,health\np,flee,130\n")
    [notice] = scene.replay(path, "--game", scene.games[0])["notices"]
    assert "130 is outside 0 to 100" in notice


def test_a_row_that_only_the_service_refuses_is_named_too(scene):
    path = save(scene.folder / "late.csv", "player,action,gold\np,flee,1\n\np,flee,7\n")
    with Client(scene.address) as client:
        replay = Replay(client, Source(path, game=scene.games[0]), alike=None, skip_invalid=False)
        client.apply_game(f"{{game: {scene.games[0]}, actions: [flee], features: {{gold: bool}}}}", confirm=True)
        with pytest.raises(Invalid, match="row 4: gold: expected true, false, 1 or 0, got 7"):
            replay.run()


def test_a_killed_replay_resumes_and_waits_out_a_restart(start_server, tmp_path):
    server = start_server()
    scene = Scene(server.address, tmp_path)
    path = scene.log(decisions(60_000))
    command = [Path(sys.executable).with_name("playtell"), "replay", path, "--no-wait", "--address", scene.address]

    def await_more_than(count, run):
        while scene.count() <= count:
            assert run.poll() is None
            time.sleep(0.005)

    with subprocess.Popen(command) as run:
        await_more_than(0, run)
        run.kill()
    before = scene.count()
    assert before < 60_000
    with subprocess.Popen(command) as run:
        await_more_than(before + 4096, run)
        server.kill()
        server.start()
    assert (run.returncode, scene.count()) == (0, 60_000)


def test_a_shorter_copy_with_other_columns_is_not_counted_twice_in_silence(scene):
    scene.replay(scene.log(ROWS))
    with pytest.raises(FailedPrecondition, match="is shorter"):
        scene.replay(scene.log([row | {"notes": "new"} for row in ROWS[:150]]))
    assert scene.count() == 300
