"""What `game check` finds by trying a spec out."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np

from playtell_cli.logs.checker import Checker
from playtell_cli.logs.flags import Reading
from playtell_cli.logs.giveaways import Giveaways
from playtell_cli.logs.log import Log
from playtell_cli.logs.source import Source
from playtell_core.errors import Invalid
from playtell_core.kernels import Array
from playtell_core.models.templates import Templates, wanted_value
from playtell_core.spec import advice
from playtell_core.spec.decisions import PLAYERS_OWN, RECENT, Decisions
from playtell_core.spec.diagram import Diagram
from playtell_core.spec.findings import quoted
from playtell_core.spec.game import Game
from playtell_core.spec.reading import read_spec_file
from playtell_core.spec.schema import Template

_TRIALS = 2000


def read_games(paths: Iterable[Path]) -> dict[str, Game]:
    games: dict[str, Game] = {}
    for path in paths:
        for spec in read_spec_file(path, check=lambda spec: Diagram(Game.first(spec))):
            if spec.game in games:
                raise Invalid(f"{path}: the game {quoted(spec.game)} has a spec in an earlier file; keep one")
            games[spec.game] = Game.first(spec)
    return games


def log_of(games: Mapping[str, Game], source: Source) -> Log:
    """With a single spec at hand, rows that name no game are of that one."""
    return Log(source, next(iter(games)) if len(games) == 1 else None)


def check_specs(spec: Path, log: Path | None, reading: Reading) -> dict[str, list[str]]:
    """Each game's warnings. Raises `Invalid` if the spec or the log is."""
    games = read_games([spec])
    warnings = {name: [*advice.warnings(game.spec), *_losing_templates(game)] for name, game in games.items()}
    if log:
        checker, giveaways = Checker(games), {name: Giveaways(game) for name, game in games.items()}
        for chunk in log_of(games, Source(log, **reading)).chunks():
            for piece in chunk:
                giveaways[piece.game].add(checker.encode(piece).decisions)
        for name, found in warnings.items():
            found += [*checker.notices(name), *giveaways[name].warnings()]
    return warnings


def _losing_templates(game: Game) -> Iterator[str]:
    """Tries each template in situations at and around the one it describes."""
    if not game.spec.contexts:
        return
    templates, random = Templates(game), np.random.default_rng(0)
    for name, template in game.spec.contexts.items():
        decisions = _offering(game, template.action, _situations(game, template, random))
        memory, slots = np.zeros((1, templates.width), np.float32), np.zeros(_TRIALS, np.int32)
        winners = templates.interpret(memory, slots, decisions, learn=False)
        if game.contexts.ids[name] not in winners:
            rival = quoted(game.contexts.by_id[winners[0]])
            yield (
                f"contexts.{name} can never win: wherever it fits, {rival} or another template fits as well, "
                "and the first listed wins a tie; list it earlier, or make them differ"
            )


def _situations(game: Game, template: Template, random: np.random.Generator) -> Array:
    """The first is a perfect match, and each strays further."""
    fields, straying = game.features, np.linspace(0, 1, _TRIALS)
    situations = np.empty((_TRIALS, len(fields)), np.float32)
    for name, id_ in fields.names.ids.items():
        field, attribute = fields.by_id[id_], template.attributes.get(name)
        if field.kind == "number":
            values = (field.low + (field.high - field.low) * random.uniform(-0.2, 1.2, _TRIALS)).clip(
                field.low, field.high
            )
        else:
            values = random.integers(len(field.values) or 2, size=_TRIALS).astype(np.float64)
        if attribute:
            wanted = wanted_value(attribute, field)
            if field.kind == "number":
                values = wanted + (values - wanted) * straying
            values = np.where(random.random(_TRIALS) < straying, values, wanted)
        situations[:, id_] = values
    return situations


def _offering(game: Game, action: str, features: Array) -> Decisions:
    rows = len(features)
    return Decisions(
        sessions=np.zeros(rows, np.uint64),
        times=np.zeros(rows),
        features=features,
        starts=np.arange(rows + 1, dtype=np.int32),
        option_actions=np.full(rows, game.actions.ids[action], np.int32),
        factors=np.zeros((rows, len(game.factors)), np.float32),
        listed=np.ones(rows, np.bool_),
        actions=np.full(rows, -1, np.int32),
        choices=np.full(rows, -1, np.int32),
        recent=np.full((rows, RECENT), PLAYERS_OWN, np.int32),
    )
