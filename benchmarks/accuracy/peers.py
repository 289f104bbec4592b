"""Other online learners. Each predicts and then learns every row of one game, and gives each action's probability."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from playtell_core.models.inputs import Inputs
from playtell_core.spec.decisions import Decisions
from playtell_core.spec.game import Game


class Table(NamedTuple):
    """A game's rows as a peer sees them. Features are scaled by the same spec as Playtell's. Factors are left out."""

    players: np.ndarray  # int[rows]
    values: np.ndarray  # float[rows, features]: a number from 0 to 1, a category's value, or NaN
    numeric: np.ndarray  # bool[features]
    offered: np.ndarray  # bool[rows, actions]
    actions: np.ndarray  # int[rows]

    @classmethod
    def of(cls, game: Game, players: list[str], decisions: Decisions) -> "Table":
        inputs = Inputs(game)
        values = np.hstack([np.zeros((decisions.rows, inputs.history)), decisions.features[:, inputs.features]])
        values = np.where(inputs.numeric, inputs.shares(values), values)[:, inputs.history :]
        offered = np.zeros((decisions.rows, len(game.actions)), bool)
        offered[np.arange(decisions.rows).repeat(np.diff(decisions.starts)), decisions.option_actions] = True
        offered[:, 0] &= decisions.listed | (0 in decisions.actions)
        codes = np.unique(players, return_inverse=True)[1]
        return cls(codes, values, inputs.numeric[inputs.history :], offered, decisions.actions)

    def rows(self) -> Iterator[tuple[int, dict[str, float], dict[str, int], int]]:
        """The player, their known numbers and categories, and the action. The set of actions on offer is a category."""
        offers = np.unique(self.offered, axis=0, return_inverse=True)[1].tolist()
        for player, values, offer, action in zip(self.players, self.values, offers, self.actions.tolist(), strict=True):
            known = [(at, value) for at, value in enumerate(values.tolist()) if not np.isnan(value)]
            numbers = {f"x{at}": value for at, value in known if self.numeric[at]}
            categories = {f"x{at}": int(value) for at, value in known if not self.numeric[at]} | {"offer": offer}
            yield player, numbers, categories, action

    def among_offered(self, shares: np.ndarray) -> np.ndarray:
        shares = (shares + 1e-12) * self.offered
        return shares / shares.sum(axis=1, keepdims=True)


def vowpal_wabbit(table: Table) -> np.ndarray:
    """With the player crossed with every feature, and the rate that did best on this very log."""
    from benchmarks import wabbit

    lines = []
    for player, numbers, categories, action in table.rows():
        binned = categories | {name: min(int(value * 10), 9) for name, value in numbers.items()}
        bins = " ".join(f"{name}={value}" for name, value in binned.items())
        scaled = " ".join(f"{name}:{value:.4f}" for name, value in numbers.items())
        lines.append(f"{action + 1} |p p{player} |f {bins} |n {scaled}")

    def play(rate: float) -> np.ndarray:
        workspace, shares = wabbit.workspace(table.offered.shape[1], rate), []
        for line in lines:
            shares.append(workspace.predict(line[line.index("|") :]))
            workspace.learn(line)
        return table.among_offered(np.array(shares))

    return max(
        map(play, wabbit.RATES), key=lambda shares: np.log(shares[np.arange(len(lines)), table.actions] + 1e-3).sum()
    )


def river(table: Table) -> np.ndarray:
    """One adaptive random forest for the game, with the player as a feature."""
    from river.forest import ARFClassifier

    nominal = ["player", "offer", *(f"x{at}" for at in np.flatnonzero(~table.numeric))]
    forest, shares = ARFClassifier(nominal_attributes=nominal, seed=0), np.zeros(table.offered.shape)
    for row, (player, numbers, categories, action) in enumerate(table.rows()):
        seen = numbers | categories | {"player": player}
        for candidate, share in forest.predict_proba_one(seen).items():
            shares[row, candidate] = share
        forest.learn_one(seen, action)
    return table.among_offered(shares)


def artlib(table: Table) -> np.ndarray:
    """A fuzzy ARTMAP for each player. It gives only a label, which gets the probability of its record so far."""
    from artlib import FuzzyART, SimpleARTMAP

    columns = [
        np.nan_to_num(column, nan=0.5)[:, None] if numeric else column[:, None] == np.unique(column[~np.isnan(column)])
        for column, numeric in zip(table.values.T, table.numeric, strict=True)
    ]
    fields = np.hstack([*columns, table.offered], dtype=float)
    patterns, shares = np.hstack([fields, 1 - fields]), np.ones(table.offered.shape)
    maps, right, made = {}, 1, 2
    for row, (player, action) in enumerate(zip(table.players, table.actions, strict=True)):
        if player in maps:
            (label,) = maps[player].predict(patterns[row : row + 1])
            shares[row, label] = right / (made - right) * max(table.offered[row].sum() - 1, 1)
            right, made = right + (label == action), made + 1
        else:
            maps[player] = SimpleARTMAP(FuzzyART(rho=0.0, alpha=0.001, beta=1.0))
        maps[player].partial_fit(patterns[row : row + 1], table.actions[row : row + 1])
    return table.among_offered(shares)


PEERS: dict[str, Callable[[Table], np.ndarray]] = {"vw": vowpal_wabbit, "river": river, "artlib": artlib}
