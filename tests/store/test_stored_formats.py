"""Data that each format version wrote must open whole in every later release.

A new format adds its own file, with `python -m tests.store.test_stored_formats`. An old file is never made again.
"""

import subprocess
import tempfile
from pathlib import Path

import pytest

from playtell_cli.stack import running
from playtell_cli.stack.service import playtell_command
from playtell_core.store import formats
from tests.service.scenes import COMBAT, DANGER, DANGER_OPTIONS, Table, combat_decisions
from tests.stack.calls import admin
from tests.stack.learning import learning

HERE = Path(__file__).parent
PATCHED = COMBAT | {"actions": [*COMBAT["actions"], "parley"]}
UPLOAD = {"producer": "upload", "sequence": 1, "bookmark": "row 400"}
COWARD = [{"player": "coward", "features": {"health": 90}, "action": "flee"}] * 30


def write_sample(path):
    """Simulated players with snapshots, tails under two specs, traits, populations, a receipt and a tombstone."""
    with tempfile.TemporaryDirectory() as folder, running(folder, workers=0) as server:
        combat, risk = Table(server, game="combat"), Table(server, DANGER, game="risk")
        combat.observe(combat_decisions("veteran", 400), **UPLOAD)
        combat.observe(combat_decisions("erased", 5))
        for player, action in (("veteran", "bold"), ("coward", "safe")):
            risk.observe([{"player": player, "options": DANGER_OPTIONS, "action": action}] * 40)
        with learning(server):
            combat.flush(), risk.flush()
        admin(server, "ErasePlayer", player="erased")
        combat.observe(COWARD)
        combat.apply(PATCHED)
        combat.observe(COWARD)
        subprocess.run(playtell_command("backup", str(path), "--data", folder), check=True)


@pytest.mark.parametrize("version", range(1, formats.VERSION + 1))
def test_stored_data_opens_whole(start_server, tmp_path, version):
    subprocess.run(
        playtell_command("restore", str(HERE / f"format-{version}.backup"), "--data", str(tmp_path)), check=True
    )
    server = start_server("--data", tmp_path)
    combat = Table(server, PATCHED, game="combat")
    assert (combat.status().spec_version, combat.status().backlog) == (2, 60)
    assert combat.accuracy(combat_decisions("a stranger", 200, seed=1)) > 0.8
    assert combat.observe(combat_decisions("veteran", 400), **UPLOAD)["duplicate"]
    assert combat.observe([{"player": "erased", "action": "flee", "time": 1}])["accepted"] == 0

    def check_players():
        assert combat.accuracy(combat_decisions("veteran", 200, seed=1)) > 0.9
        coward = combat.predict("coward", features={"health": 90})
        assert (coward["action"], coward["observations"]) == ("flee", 60)
        appetites = [combat.profile(player).traits["risk_appetite"].mean for player in ("veteran", "coward")]
        assert appetites[0] > 0 > appetites[1]

    check_players()
    with learning(server):
        combat.flush()
    check_players()
    assert combat.status().learned == 465


if __name__ == "__main__":
    write_sample(HERE / f"format-{formats.VERSION}.backup")
