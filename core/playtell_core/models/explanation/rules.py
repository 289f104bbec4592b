"""A player's rules, with the counts behind them."""

from typing import NamedTuple

import numpy as np

from playtell_core.kernels import Array
from playtell_core.models.explanation.facts import Condition, Facts, spoken
from playtell_core.models.explanation.induction import LEAST_FOLLOWED, LEAST_SHARE, MOST_CUTS, Clause, holds, induce
from playtell_core.spec.game import Game


class Rule(NamedTuple):
    """As the wire's `Rule`."""

    text: str
    action: str
    conditions: list[Condition]
    unless: list[int]
    times: int
    followed: int


class Rulebook:
    """The rules in some decisions. `offered` is bool[rows, actions]; `previous` is negative where a session opens."""

    def __init__(self, game: Game, features: Array, previous: Array, actions: Array, offered: Array) -> None:
        free = offered.sum(axis=1) > 1  # a forced move says nothing about the player
        # Actions that were never on offer would only slow the search.
        self._ids = np.flatnonzero(offered[free].any(axis=0))
        self._names = [game.actions.by_id[id_] for id_ in self._ids]
        self._facts = Facts(game, features[free], previous[free])
        self._values = self._facts.columns(features[free], previous[free])
        self._actions = np.searchsorted(self._ids, actions[free])
        self._offered = np.ascontiguousarray(offered[free][:, self._ids].T)
        self._taken_by = np.zeros(len(self._actions), np.int64)  # the number of the first rule that fits

        self._clauses: list[Clause] = []
        for clause in induce(self._values, self._actions, self._offered):
            self._clauses.append(self._standing_alone(clause))
        self.rules = [self._counted(clause, number) for number, clause in enumerate(self._clauses, 1)]
        self.otherwise: Rule | None = None
        if self.rules:
            usual = Clause(int(np.bincount(self._actions[self._taken_by == 0], minlength=1).argmax()), ())
            rule = self._counted(usual, len(self.rules) + 1)
            if rule.followed >= max(LEAST_FOLLOWED, LEAST_SHARE * rule.times):
                self.otherwise = rule
                self._clauses.append(usual)

    def matching(self, features: Array, previous: int, offered: Array) -> Rule | None:
        """The rule for one situation, in which the actions with the ids in `offered` could be taken."""
        values = self._facts.columns(features[None], np.array([previous]))
        for (action, cuts), rule in zip(self._clauses, [*self.rules, self.otherwise], strict=False):
            if self._ids[action] in offered and holds(values, cuts)[0]:
                return rule
        return None

    def _standing_alone(self, clause: Clause) -> Clause:
        """Where it says the same, "and not in cover" reads better than "unless rule 1 applies"."""
        for earlier in self._clauses:
            fits = holds(self._values, clause.cuts)
            taken = fits & self._offered[earlier.action] & holds(self._values, earlier.cuts)
            if taken.any() and len(earlier.cuts) > 1 and len(clause.cuts) < MOST_CUTS:
                for cut in earlier.cuts:
                    opposite = cut._replace(below=not cut.below, limit=0.5, closed=False)
                    same = np.array_equal(fits & holds(self._values, [opposite]), fits & ~taken)
                    if same and self._facts.is_yes_or_no(cut.column):
                        clause = clause._replace(cuts=(*clause.cuts, opposite))
                        break
        return clause

    def _counted(self, clause: Clause, number: int) -> Rule:
        met = holds(self._values, clause.cuts)
        fits = self._offered[clause.action] & met
        when = " it was on offer" if (met & ~fits & (self._taken_by == 0)).any() else ""
        unless = [int(earlier) for earlier in np.unique(self._taken_by[fits]) if earlier]
        fits &= self._taken_by == 0
        self._taken_by[fits] = number
        times, followed = int(fits.sum()), int((self._actions[fits] == clause.action).sum())
        name, conditions = self._names[clause.action], self._facts.conditions(clause.cuts)
        text = f"otherwise chooses {spoken(name)}"
        if conditions:
            text = f"chooses {spoken(name)} when {self._facts.phrase(conditions)}{_exceptions(unless)}"
        return Rule(f"{text} ({followed} of {times} times{when})", name, conditions, unless, times, followed)


def _exceptions(numbers: list[int]) -> str:
    """
    >>> _exceptions([1, 2, 4])
    ', unless rule 1, 2 or 4 applies'
    """
    return f", unless rule {' or '.join(', '.join(map(str, numbers)).rsplit(', ', 1))} applies" if numbers else ""
