"""The outbox on disk, which the C# and Godot clients have."""

import pytest

from tests.engines.scenes import PLAIN, count
from tests.stack.watching import eventually

pytestmark = pytest.mark.parametrize("client", ["dotnet", "mono", "godot3"], indirect=True)


def test_offline_play_is_uploaded_at_a_later_launch_once_and_in_order(client, relay, witness, game, tmp_path):
    outbox = str(tmp_path / "Spielstände")
    rows = [PLAIN | {"action": action} for action in ["heal"] * 5 + ["attack"] * 270 + ["flee"] * 5]
    client.open(relay, outbox=outbox)
    client.predict(game, {"player": "p"})
    client.observe(game, [PLAIN | {"player": "other"}])
    client.drained()
    relay.become("deaf")
    client.observe(game, rows[:5])
    eventually(lambda: count(witness, game) > 0)
    client("close", seconds=0)
    relay.become("down")
    for launch in (rows[5:275], rows[275:]):
        client.open(relay, outbox=outbox)
        client.observe(game, launch)
        client("close", seconds=0)
        assert client("state")["dropped"] == 0

    relay.become("open")
    client.open(relay, outbox=outbox)
    [answer] = client.predict(game, {"player": "p"})

    for row in rows:
        witness.observe(game, **row | {"player": "twin"})
    assert answer["observations"] == 280
    assert answer["probabilities"] == pytest.approx(witness.predict(game, "twin").probabilities, abs=1e-4)
    assert not list((tmp_path / "Spielstände").iterdir())


def test_a_wifi_login_page_is_no_acknowledgement(client, relay, witness, game, tmp_path):
    relay.become("portal")
    client.open(relay, outbox=str(tmp_path))

    client.observe(game, [PLAIN] * 3)

    assert client.logged("holding decisions")
    assert list(tmp_path.glob("*.batch")), "it is saved before any close, so a crash would not lose it"
    relay.become("open")
    assert (client.drained()["dropped"], count(witness, game)) == (0, 3)


def test_a_damaged_file_is_named_and_left_alone(client, server, witness, game, tmp_path):
    files = {"000000000001-a.batch": b"", "000000000002-a.batch": b'{"format":2}\n{}', "x.batch": b"\xff\x00[[["}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    client.open(server, outbox=str(tmp_path))

    client.observe(game, [PLAIN])

    assert client.logged("000000000001-a.batch is not a batch of format 1")
    assert (client.drained()["dropped"], count(witness, game)) == (0, 1)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == files


def test_a_folder_that_cannot_be_written_stops_no_decision(client, server, witness, game, tmp_path):
    (tmp_path / "file").touch()
    client.open(server, outbox=str(tmp_path / "file/outbox"))

    client.observe(game, [PLAIN])

    assert client.logged("outbox:")
    assert (client.drained()["dropped"], count(witness, game)) == (0, 1)
