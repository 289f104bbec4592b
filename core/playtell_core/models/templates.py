"""Template-based interpretation: names the context behind an action (Stensrud and Gonzalez 2008, section III).

An attribute scores `weight × (1 − |observed − wanted| / range)`, and nothing when its feature is unknown.
With `interpretation.memory`, a template's score is its fading mean over the session so far.
"""

from typing import NamedTuple

import numpy as np

from playtell_core.kernels import Array, kernel
from playtell_core.spec.decisions import PLAYERS_OWN, Decisions
from playtell_core.spec.fields import NUMBER, Field
from playtell_core.spec.game import Game
from playtell_core.spec.schema import Attribute

# A player's memory: a tag of the session, the weight of its decisions so far, then a score for each context id.
_SESSION, _WEIGHT, _SCORES = 0, 1, 2
_ROUNDING = 1e-6


class _Table(NamedTuple):
    """Templates in the spec's order. Template t has the attributes from starts[t] up to starts[t + 1]."""

    contexts: Array
    actions: Array
    action_weights: Array
    starts: Array
    features: Array
    wanted: Array
    weights: Array


class Templates:
    """By default only an action's own templates compete, by weighted mean; below the threshold the plain action wins.

    As `published`, all templates compete by weighted sum, and the action is one more attribute. An action that no
    template names keeps its plain context.
    """

    def __init__(self, game: Game, *, published: bool = False) -> None:
        self._game, self._published = game, published
        self._table = _tabulate(game, published)
        remembers = game.spec.contexts and game.spec.interpretation.memory
        self.width = _SCORES + len(game.contexts) if remembers else 0  # float32s in one player's memory

    def interpret(self, memories: Array, slots: Array, decisions: Decisions, *, learn: bool) -> Array:
        """int32[options]: the context that each option would get.

        `memories` is float32[players, width] and `slots` picks a row of it for each decision. Zeros are a new
        player, and a memory from an earlier version of the game is padded with zeros. Only `learn` changes it.
        """
        game = self._game
        contexts = game.plain_contexts.take(decisions.option_actions)
        if game.spec.contexts:
            fields, settings = game.features, game.spec.interpretation
            _interpret(
                self._table,
                _matches(self._table, decisions.features, fields.kinds, fields.lows, fields.highs, fields.logs),
                decisions,
                memories if self.width else np.empty((0, 0), np.float32),
                slots,
                settings.memory,
                settings.threshold,
                self._published,
                learn,
                contexts,
            )
        return contexts


def _tabulate(game: Game, published: bool) -> _Table:
    templates = game.spec.contexts.values()
    features, wanted, weights = [], [], []
    for template in templates:
        total = 1.0 if published else sum(attribute.weight for attribute in template.attributes.values())
        for name, attribute in template.attributes.items():
            features.append(game.features.names.ids[name])
            wanted.append(wanted_value(attribute, game.features.by_id[features[-1]]))
            weights.append(attribute.weight / total)
    return _Table(
        np.array([game.contexts.ids[name] for name in game.spec.contexts], np.int32),
        np.array([game.actions.ids[template.action] for template in templates], np.int32),
        np.array([template.action_weight * published for template in templates], np.float64),
        np.cumsum([0, *(len(template.attributes) for template in templates)], dtype=np.int32),
        np.array(features, np.int32),
        np.array(wanted, np.float64),
        np.array(weights, np.float64),
    )


def wanted_value(attribute: Attribute, field: Field) -> float:
    if attribute.near is not None:
        return attribute.near
    return field.values.ids[str(attribute.equals)] if field.kind == "category" else attribute.equals in ("true", "1")


@kernel
def scaled(value: float, low: float, high: float, log: bool) -> float:
    """A number's place in its range, from 0 to 1."""
    above = min(max(value, low), high) - low
    return np.log1p(above) / np.log1p(high - low) if log else above / (high - low)


@kernel
def _matches(table: _Table, features: Array, kinds: Array, lows: Array, highs: Array, logs: Array) -> Array:
    """float64[rows, templates]: each template's score, the action aside."""
    matches = np.zeros((len(features), len(table.contexts)))
    for template in range(len(table.contexts)):
        for attribute in range(table.starts[template], table.starts[template + 1]):
            feature, wanted, weight = table.features[attribute], table.wanted[attribute], table.weights[attribute]
            low, high, log = lows[feature], highs[feature], logs[feature]
            place = scaled(wanted, low, high, log)
            for row in range(len(features)):
                value = np.float64(features[row, feature])
                if kinds[feature] != NUMBER:
                    matches[row, template] += weight * (value == wanted)
                elif not np.isnan(value):
                    matches[row, template] += weight * (1 - abs(scaled(value, low, high, log) - place))
    return matches


@kernel
def _interpret(
    table: _Table,
    matches: Array,
    decisions: Decisions,
    memories: Array,
    slots: Array,
    memory: float,
    threshold: float,
    published: bool,
    learn: bool,
    contexts: Array,
) -> None:
    for row in range(len(matches)):
        scores, slot, weight = matches[row], slots[row], 1.0
        tag = np.float32(decisions.sessions[row] >> np.uint64(40))  # 24 bits, which a float32 holds exactly
        if memory and decisions.recent[row, 0] == PLAYERS_OWN and memories[slot, _SESSION] == tag:
            weight += memory * memories[slot, _WEIGHT]
            for template in range(len(scores)):
                scores[template] += memory * memories[slot, _SCORES + table.contexts[template]]

        for option in range(decisions.starts[row], decisions.starts[row + 1]):
            winner, best, named = 0, -1.0, False
            for template in range(len(scores)):
                own = table.actions[template] == decisions.option_actions[option]
                score = (scores[template] + own * table.action_weights[template]) / weight
                named |= own
                if (own or published) and score > best + _ROUNDING:
                    winner, best = template, score
            if named and (published or best >= threshold - _ROUNDING):
                contexts[option] = table.contexts[winner]

        if memory and learn:
            memories[slot, _SESSION], memories[slot, _WEIGHT] = tag, weight
            for template in range(len(scores)):
                own = table.actions[template] == decisions.actions[row]
                memories[slot, _SCORES + table.contexts[template]] = (
                    scores[template] + own * table.action_weights[template]
                )
