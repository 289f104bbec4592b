"""Drafts a spec for each game in a log."""

import json
from collections import defaultdict
from collections.abc import Mapping
from itertools import chain
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from playtell_cli.logs.ahead import ahead
from playtell_cli.logs.entries import Entry, as_list, as_name, entry_for, fits, twins
from playtell_cli.logs.log import Log
from playtell_cli.logs.source import Source, key
from playtell_cli.logs.survey import Survey
from playtell_cli.progress import progress
from playtell_core.errors import Invalid
from playtell_core.spec import limits
from playtell_core.spec.findings import quoted
from playtell_core.spec.game import Game
from playtell_core.spec.parts import did_you_mean
from playtell_core.spec.reading import read_specs

Influence = Mapping[str, Mapping[str, Mapping[str, Literal[-1, 0, 1]]]]  # by game, factor and trait

_MOST_GAMES = 256


class Draft:
    def __init__(self, source: Source, rows: int) -> None:
        self._source, self.rows = source, rows
        self._lines: list[str] = []
        self.remarks: list[str] = []  # what its comments say of particular columns

    @property
    def text(self) -> str:
        return "".join(f"{line}\n" for line in self._lines)

    def games(self) -> dict[str, Game]:
        specs = read_specs(self.text, f"the spec drafted from {self._source.path}")
        return {spec.game: Game.first(spec) for spec in specs}

    def add(self, game: str, found: Survey, traits: Mapping[str, Mapping[str, int]]) -> None:
        actions = [name for name, _ in found.actions.most_common() if fits(name)]
        if found.first_malformed and not actions:
            raise Invalid(self._source.about(*found.first_malformed))
        if not actions:
            raise self._source.error(f"no row of {quoted(game)} has an action; name it with --column action=NAME")
        self._lines += ["---"] * bool(self._lines)
        self._lines += [
            f"# Drafted from {found.rows:,} decisions. Keep only features that the player could see before choosing.",
            f"game: {as_name(game)}",
        ]
        crowded = len(actions) > limits.ACTIONS
        remark = f'the commonest of {len(actions):,}; the rest count as "other"' if crowded else twins(actions)
        self._write("", "actions", as_list(actions[: limits.ACTIONS]), remark)
        features = {name: entry_for(tally, name, is_feature=True) for name, tally in found.features.items()}
        self._add_section("features", features, limits.FEATURES)
        factors = {name: entry_for(tally, name, is_feature=False) for name, tally in found.factors.items()}
        for name, signs in traits.items():
            written = ", ".join(f"{as_name(trait)}: {sign}" for trait, sign in signs.items())
            settings = {**factors[name].settings, "traits": f"{{{written}}}"}
            factors[name] = Entry({setting: text for setting, text in settings.items() if text != "linear"})
        if factors and not traits:
            self._lines.append("# For profiles, say which traits care about a factor, as in {traits: {greed: 1}}.")
        self._add_section("factors", factors, limits.FACTORS)

    def _add_section(self, title: str, entries: Mapping[str, Entry], room: int) -> None:
        """By name, so that the order of a log's columns changes nothing."""
        self._lines += [f"{title}:"] * bool(entries)
        for name in sorted(entries, key=lambda name: (key(name), name)):
            settings, remark = entries[name]
            if not fits(name):
                settings, remark = {}, f"its name is empty or over the limit of {limits.ID_BYTES} bytes"
            elif settings and (room := room - 1) < 0:
                settings, remark = {}, f"a game cannot have so many {title}"
            if not settings:
                self.remarks.append(f"{as_name(name[:64])} is left out: {remark}")
                self._lines.append(f"  # {self.remarks[-1]}")
            elif set(settings) in ({"type"}, {"values"}):
                self._write("  ", name, "".join(settings.values()), remark)
            else:
                self._write("  ", name, "{" + ", ".join(map(": ".join, settings.items())) + "}", remark)

    def _write(self, indent: str, name: str, value: str, remark: str) -> None:
        self._lines.append(f"{indent}{as_name(name)}: {value}" + (f"  # {remark}" if remark else ""))
        self.remarks += [f"{as_name(name)}: {remark}"] * bool(remark)


def survey(log: Log) -> dict[str, Survey]:
    surveys: defaultdict[str, Survey] = defaultdict(Survey)
    with progress("Drafting") as advance:
        for game, rows, _ in chain.from_iterable(ahead(log.chunks())):
            rows.describe(surveys[game])
            advance(len(rows))
            if len(surveys) > _MOST_GAMES:
                fix = "if its game column tells matches apart, read it with --column session=game"
                raise log.source.error(f"names over {_MOST_GAMES} games; {fix}")
            if len(surveys[game].actions) > 16 * limits.ACTIONS:
                fix = "an action is a kind of move, and its target belongs in `choice`"
                raise log.source.error(f"has thousands of actions, over the limit of {limits.ACTIONS}; {fix}")
            if max(len(surveys[game].features), len(surveys[game].factors)) > 16 * limits.FEATURES:
                raise log.source.error(f"has thousands of features or factors, over the limit of {limits.FEATURES}")
    return surveys


def draft(log: Log, influence: Influence | None = None) -> str:
    """YAML, with a document for each game."""
    return drafted(log, influence).text


def draft_games(log: Log, influence: Influence | None = None) -> dict[str, Game]:
    return drafted(log, influence).games()


def drafted(log: Log, influence: Influence | None = None) -> Draft:
    surveys, influence = survey(log), influence or {}
    for game, factors in influence.items():
        for factor in factors if game in surveys else ():
            if factor not in surveys[game].factors:
                hint = did_you_mean(factor, surveys[game].factors)
                raise log.source.error(f"{quoted(game)} has no factor {quoted(factor)} to give traits to{hint}")
    if influence and not influence.keys() & surveys.keys():
        raise log.source.error(f"has none of the games that traits are given for, only {as_list(surveys)}")
    result = Draft(log.source, sum(found.rows for found in surveys.values()))
    for game in sorted(surveys):
        result.add(game, surveys[game], influence.get(game, {}))
    return result


def read_influence(path: Path) -> Influence:
    try:
        return TypeAdapter(Influence).validate_python(json.loads(path.read_bytes()))
    except (OSError, ValueError) as error:
        cause = str(error)
        if isinstance(error, ValidationError):
            cause = f"{'.'.join(map(str, error.errors()[0]['loc']))}: {error.errors()[0]['msg']}"
        raise Invalid(f'{path}: expected {{"game": {{"factor": {{"trait": 1}}}}}}, but {cause}') from None
