import json
import math
import os
import random
import re
import subprocess

import pytest

from playtell_cli.stack.service import playtell_command
from playtell_core.errors import Invalid
from tests.logs.scenes import as_csv, decisions, playtell, save

ROWS = decisions(1200)


def evaluate(folder, rows, *flags):
    """The figures and the predictions."""
    log, out = save(folder / "raid.csv", as_csv(rows)), folder / "out.jsonl"
    printed = playtell("evaluate", log, "--json", "--predictions", out, *flags).stdout
    return json.loads(printed), [json.loads(line) for line in out.read_text().splitlines()]


def report(folder, rows):
    playtell("evaluate", save(folder / "raid.csv", as_csv(rows)), "--report", folder / "report.html")
    return (folder / "report.html").read_text()


def test_the_figures_are_those_of_the_predictions_and_beat_the_baseline(tmp_path):
    printed, predictions = evaluate(tmp_path, ROWS)
    figures, pairs = printed["games"]["raid"], list(zip(ROWS, predictions, strict=True))
    accuracy = sum(row["action"] == guess["action"] for row, guess in pairs) / len(ROWS)
    log_loss = sum(-math.log(guess["probabilities"][row["action"]]) for row, guess in pairs) / len(ROWS)
    assert figures["model"] == pytest.approx({"accuracy": accuracy, "log_loss": log_loss}, abs=0.01)
    assert (figures["decisions"], figures["players"]) == (1200, 6)
    assert accuracy > figures["most_frequent"]["accuracy"] + 0.2


def test_the_run_that_compiles_the_kernels_predicts_as_later_ones_do(tmp_path):
    log, out = save(tmp_path / "raid.csv", as_csv(ROWS)), tmp_path / "out.jsonl"

    def predictions():
        command = playtell_command("evaluate", str(log), "--predictions", str(out))
        subprocess.run(command, check=True, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "kernels")})
        return out.read_text().splitlines()

    assert predictions() == predictions()


def test_a_prediction_does_not_know_its_own_row_or_later_ones(tmp_path):
    spec = save(tmp_path / "spec.yaml", playtell("game", "init", save(tmp_path / "raid.csv", as_csv(ROWS))).stdout)
    altered = ROWS[:200] + [row | {"action": "heal" if row["action"] == "flee" else "flee"} for row in ROWS[200:300]]
    before, after = (evaluate(tmp_path, rows, "--spec", spec)[1] for rows in (ROWS[:300], altered))
    assert before[:201] == after[:201]
    assert before[201:] != after[201:]


def test_predictions_of_interleaved_games_come_in_file_order(tmp_path):
    rows = [{"game": game, "player": "p", "action": f"{game}{nth % 2}"} for nth, game in enumerate("abbaab")]
    _, predictions = evaluate(tmp_path, rows)
    assert [f"{p['action'][0]}{p['observations']}" for p in predictions] == ["a0", "b0", "b1", "a1", "a2", "b2"]


def test_a_skipped_row_keeps_its_line(tmp_path):
    rows = [*ROWS[:2], ROWS[2] | {"player": ""}, *ROWS[3:9]]
    printed, predictions = evaluate(tmp_path, rows, "--skip-invalid")
    assert [bool(prediction["action"]) for prediction in predictions] == [True, True, False, *[True] * 6]
    assert any("row 4: player: expected an id" in notice for notice in printed["notices"])
    with pytest.raises(Invalid, match="has no valid rows"):
        evaluate(tmp_path, rows[2:3], "--skip-invalid")


def test_a_published_model_takes_its_vigilance(tmp_path):
    loose, strict = (evaluate(tmp_path, ROWS[:300], "--model=fam", f"--vigilance={value}") for value in (0, 0.95))
    assert loose[1] != strict[1]
    assert "population" not in loose[0]["games"]["raid"]


def test_the_log_is_never_overwritten(tmp_path):
    log = save(tmp_path / "raid.csv", as_csv(ROWS))
    with pytest.raises(Invalid, match="would be overwritten"):
        playtell("evaluate", log, "--predictions", log)
    assert log.read_text() == as_csv(ROWS)


def test_the_report_says_yes_only_when_it_should(tmp_path):
    chance = random.Random(0)
    logs = {
        "Yes.": ROWS,
        "Too few decisions to tell.": ROWS[:1],
        "No better than counting.": [row | {"action": chance.choice("abc")} for row in ROWS],
        "Check your features first.": [row | {"animation": row["action"]} for row in ROWS],
    }
    assert [re.search("<strong>(.*?)</strong>", report(tmp_path, rows))[1] for rows in logs.values()] == list(logs)


def test_the_report_loads_nothing_and_keeps_names_as_text(tmp_path):
    html = "<img src=x>"
    page = report(tmp_path, [row | {"game": html, "action": html + row["action"], html: ""} for row in ROWS[:50]])
    assert page.count("<svg") == 3
    assert "&lt;img src=x&gt;flee" in page
    assert not re.search(r"<(img|script|link)|url\(|https?:", page)
