"""A small simulated log, and ways to read one and to run commands on it."""

import csv
import io
import random

from typer.testing import CliRunner

from playtell_cli.logs.checker import batches
from playtell_cli.logs.drafting import draft_games
from playtell_cli.logs.log import Log
from playtell_cli.logs.source import Source
from playtell_cli.main import app
from playtell_core.spec.game import Game
from playtell_core.spec.reading import read_specs

PLAYERS = ["76561198000000001", "76561198000000002", "00042", "42", "Zoë", "玩家"]


def decisions(count=120, seed=0):
    chance, rows = random.Random(seed), []
    for nth in range(count):
        health, in_cover = round(chance.uniform(0, 100), 2), chance.random() < 0.5
        habit = "flee" if health < 35 else "heal" if in_cover else "attack"
        rows.append(
            {
                "player": chance.choice(PLAYERS),
                "session": f"m{nth // 50}",
                "action": habit if chance.random() < 0.8 else chance.choice(["attack", "heal", "flee"]),
                "health": "" if nth % 17 == 5 else health,
                "gold": chance.randrange(5000),
                "in_cover": int(in_cover),
                "weapon": chance.choice(["none", "NA", "long bow", "épée", "剣"]),
            }
        )
    return rows


def as_csv(rows, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), **{"lineterminator": "\n"} | dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def save(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(path, spec=None, **settings):
    """The log's rows in file order, with each feature by name. Unknown is None."""
    log = Log(Source(path, **settings))
    games = {each.game: Game.first(each) for each in read_specs(spec)} if spec else draft_games(log)
    rows = {}
    for name, batch, positions in (part for chunk in batches(log, games) for part in chunk):
        game, found = games[name], batch.decisions
        for at, position in enumerate(positions):
            offered = slice(found.starts[at], found.starts[at + 1])
            rows[position] = {
                "game": name,
                "player": batch.players[at],
                "action": game.actions.by_id[found.actions[at]],
                "time": found.times[at],
                "options": [batch.words[word] for word in batch.option_ids[offered]],
                "factors": found.factors[offered].tolist(),
                "outcomes": batch.outcomes[at].tolist(),
            } | {
                feature: _value(game.features.by_id[id_], found.features[at, id_].item())
                for feature, id_ in game.features.names.ids.items()
            }
    return [rows[position] for position in range(len(rows))]


def _value(field, number):
    if number != number:
        return None
    return field.values.by_id[int(number)] if field.kind == "category" else round(number, 3)


def playtell(*arguments):
    """Runs a command in this process. An error for the user is raised."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result
