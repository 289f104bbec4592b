"""The trait stage by itself, with no earlier parts."""

import json

import numpy as np
import pytest

from playtell_core.models.traits import fitting
from playtell_core.models.traits.layout import Layout
from playtell_core.models.traits.model import Source, TraitModel, profile
from tests.encoding import batch_of, game_of
from tests.traits.scenes import option

RAID = """
game: raid
actions: [attack, flee]
factors:
  danger: {traits: {risk_appetite: 1}}
  loot: {traits: {greed: 1}}
  enemy: [goblin, troll, wolf]
"""
HEIST = "{game: heist, actions: [attack], factors: {alarm: {traits: {risk_appetite: 1}}}}"
ENEMIES = ["goblin", "troll", "wolf"]


class Table:
    """One game's stage, and its players' states."""

    def __init__(self, spec, players=1):
        self.game = game_of(spec)
        self.model, self.slots = TraitModel(self.game), np.arange(players, dtype=np.int32)
        self.states = np.zeros((players, self.model.state_bytes), np.uint8)

    def play(self, rows, player=0):
        """Learns observations, or predicts queries."""
        decisions = batch_of(self.game, rows).decisions
        verb = self.model.learn if "action" in rows[0] else self.model.predict
        offsets = np.zeros(len(decisions.option_actions), np.float32)
        return verb(self.states, np.full(len(rows), player, np.int32), decisions, offsets)

    def lean(self, player=0, **factors):
        """The log-odds of an option with these factors against one without."""
        utilities = self.play([{"options": [option("attack", "a", **factors), option("attack", "b")]}], player)
        return float((utilities.average + utilities.shift) @ [1, -1])

    def source(self, players=None):
        slots = self.slots if players is None else np.array(players, np.int32)
        return Source(self.model, np.arange(len(slots), dtype=np.int32), self.model.evidence(self.states, slots))

    def traits(self, player=0):
        return profile([self.source([player])])

    def fit(self, *others):
        fitted = fitting.fit(self.game, self.source().evidence, [other.source() for other in others])
        self.model = TraitModel(self.game, fitted)

    def change_spec(self, spec):
        game = game_of(spec, after=self.game)
        model = TraitModel(game, self.model.population.arrays(), self.game)
        states = np.zeros((len(self.slots), model.state_bytes), np.uint8)
        for state, evidence in zip(states, self.source().evidence, strict=True):
            state[: model.kept_bytes] = model.widened(evidence, self.game).view(np.uint8)
        self.game, self.model, self.states = game, model, states


def choices(seed, count, *, options=3, unit=1.0, tastes=None, **weights):
    """A logit player's attacks."""
    random, rows = np.random.default_rng(seed), []
    for _ in range(count):
        values, enemies = random.normal(size=(options, len(weights))), random.choice(ENEMIES, options).tolist()
        liking = [(tastes or {}).get(enemy, 0) for enemy in enemies]
        chosen = np.argmax(values @ list(weights.values()) + liking + random.gumbel(size=options))
        offered = [
            option(
                "attack", f"e{n}", **dict(zip(weights, row, strict=True)), **({"enemy": enemies[n]} if tastes else {})
            )
            for n, row in enumerate((unit * values).tolist())
        ]
        rows.append({"options": offered, "action": "attack", "choice": f"e{chosen}"})
    return rows


def test_a_game_without_factors_keeps_nothing():
    table = Table("{game: bare, actions: [a, b]}")
    assert table.model.state_bytes == 0
    assert not np.any(table.play([{"action": "a"}] * 3))
    assert fitting.fit(table.game, table.source().evidence, []) == {}
    assert table.traits() == {}


@pytest.mark.parametrize("options", [2, 8, 100])
def test_it_learns_the_weights_behind_a_choice_among_options_of_one_action(options):
    table = Table(RAID)
    table.play(choices(0, 600 if options < 100 else 300, options=options, tastes={"troll": 1.5}, danger=-1, loot=0.5))
    assert table.lean(danger=1) == pytest.approx(-1, abs=0.25)
    assert table.lean(loot=1) == pytest.approx(0.5, abs=0.25)
    assert table.lean(enemy="troll") - table.lean(enemy="wolf") == pytest.approx(1.5, abs=0.5)


def test_predicting_changes_nothing_and_batches_do_not_matter():
    rows, whole, stepwise = choices(1, 30, tastes={"wolf": 1}, danger=1), Table(RAID), Table(RAID)
    shifts = whole.play(rows).shift.reshape(30, 3)
    for row, shift in zip(rows, shifts, strict=True):
        assert np.array_equal(stepwise.play([{"options": row["options"]}]).shift, shift)
        stepwise.play([row])
    assert np.array_equal(whole.states, stepwise.states)


def test_the_order_of_options_does_not_matter():
    rows = choices(2, 40, tastes={"wolf": 1}, danger=1, loot=-1)
    backwards = Table(RAID).play([row | {"options": row["options"][::-1]} for row in rows]).shift
    assert Table(RAID).play(rows).shift.reshape(40, 3) == pytest.approx(backwards.reshape(40, 3)[:, ::-1], abs=1e-4)


@pytest.mark.parametrize("unit", [1e-9, 1e12])
def test_a_factors_unit_does_not_matter(unit):
    plain, rescaled = (Table(RAID).play(choices(3, 50, unit=u, danger=1, loot=-1)).shift for u in (1, unit))
    assert rescaled == pytest.approx(plain, abs=1e-3)


def test_a_log_scale_reads_ratios():
    table = Table(RAID.replace("loot: {", "loot: {scale: log, "))
    table.play(choices(4, 100, loot=2))
    assert table.lean(loot=-np.expm1(0.2)) == pytest.approx(-2 * table.lean(loot=np.expm1(0.1)), rel=0.02)


def test_an_unknown_factor_counts_as_the_average_of_the_known():
    table = Table(RAID)
    table.play(choices(5, 50, danger=2))
    offered = [option("attack", f"e{n}", danger=danger) for n, danger in enumerate([10, None, 12])]
    low, unknown, high = table.play([{"options": offered}]).shift
    assert low < 0 < high
    assert unknown == 0


def test_an_action_without_its_choice_teaches_only_what_sets_the_action_apart():
    table = Table(RAID)
    offered = [option("attack", "a", danger=5, loot=1), option("attack", "b", danger=5, loot=-1), option("flee")]
    table.play([{"options": offered, "action": "attack"}] * 30)
    assert table.traits()["risk_appetite"][0] > 0.5
    assert table.traits()["greed"] == pytest.approx((0, 1), abs=1e-3)


def test_one_wild_value_does_not_undo_what_was_learned():
    table = Table(RAID)
    table.play(choices(6, 100, danger=2))
    table.play([{"options": [option("attack", danger=1e30), option("flee")], "action": "flee"}])
    table.play(choices(7, 10, danger=2))
    assert table.lean(danger=1) > 0.7


@pytest.mark.parametrize("seed", range(10))
def test_any_values_leave_everything_finite(seed):
    random, raid, other = np.random.default_rng(seed), Table(RAID, 6), Table(RAID.replace("raid", "other"), 6)
    for turn in range(60):
        table, player, rows = (raid, other)[turn % 2], random.integers(6), []
        values = random.choice([0, 1, -1, 3.3, 1e-30, 1e-12, 1e9, -1e30, 1e300, None], 3)
        for _ in range(random.integers(1, 20)):
            dangers = random.choice(values, random.integers(1, 5))
            offered = [
                option("attack", f"e{n}", danger=x, loot=x if seed % 2 else 1 - n) for n, x in enumerate(dangers)
            ]
            rows.append({"options": offered, "action": "attack", "choice": "e0"})
        table.model.inherit(table.states, table.slots, [(other, raid)[turn % 2].source()])
        assert np.isfinite(table.play(rows, player)).all()
        assert np.isfinite(list(table.traits(player).values())).all()
        if turn > 4 * seed:
            table.fit((other, raid)[turn % 2])


def test_the_largest_game_has_a_small_state():
    values = [f"v{n}" for n in range(1024)]
    for numbers in (0, 32, 64):
        factors = {f"f{n}": {"traits": {f"t{n}": 1}} if n < numbers else values for n in range(64)}
        table = Table(json.dumps({"game": "huge", "actions": ["attack"], "factors": factors}))
        liked = {"f63": 1 if numbers == 64 else "v1023"}
        table.play(
            [{"options": [option("attack", "a", **liked), option("attack", "b")], "choice": "a", "action": ""}] * 9
        )
        assert table.lean(**liked) > 1
        assert table.model.state_bytes < 48 << 10


def crowd(table, dangers, count=60, seed=0, **others):
    for player, danger in enumerate(dangers):
        table.play(choices([seed, player], count, danger=danger, **others), player)


def test_the_population_is_fitted_and_serves_a_newcomer():
    table, dangers = Table(RAID, 81), np.random.default_rng(0).normal(-1, 0.5, 80)
    crowd(table, dangers, loot=1, tastes={"troll": 1})
    table.fit()
    population = table.model.population
    assert population.mean[:2] / population.scales[:2] == pytest.approx([dangers.mean(), 1], rel=0.2)
    assert np.sqrt(population.covariance[0, 0]) / population.scales[0] == pytest.approx(dangers.std(), abs=0.15)
    assert table.lean(80, enemy="troll") - table.lean(80, enemy="wolf") == pytest.approx(1, abs=0.4)
    assert not table.play([{"options": [option("attack", danger=1), option("flee")]}], 80).shift.any()


def test_a_refit_moves_the_average_but_not_what_is_known_of_a_player():
    table = Table(RAID, 21)
    table.play(choices(8, 400, danger=1), 20)
    lean, trait = table.lean(20, danger=1), table.traits(20)["risk_appetite"][0]
    crowd(table, np.linspace(1.5, 3.5, 20), unit=1.5)
    table.fit()
    assert table.lean(20, danger=1) == pytest.approx(lean, abs=0.05)
    assert table.traits(20)["risk_appetite"][0] < 0 < trait


@pytest.mark.parametrize("shares", [True, False])
def test_a_game_that_does_not_share_still_reads(shares):
    raid, heist = Table(RAID + f"share_traits: {json.dumps(shares)}"), Table(HEIST[:-1] + ", share_traits: false}")
    raid.play(choices(9, 80, danger=2))
    heist.model.inherit(heist.states, heist.slots, [raid.source()])
    assert (heist.lean(alarm=1) > 0.5) == shares
    assert (raid.traits()["risk_appetite"] == (0, 1)) != shares


def test_what_is_inherited_is_replaced_and_never_becomes_evidence():
    raid, heist, alone = Table(RAID), Table(HEIST), Table(HEIST)
    raid.play(choices(10, 80, danger=2))
    for _ in range(2):
        heist.model.inherit(heist.states, heist.slots, [raid.source()])
    informed, uninformed = (table.play(choices(11, 20, alarm=1)) for table in (heist, alone))
    assert informed.own_shift == pytest.approx(uninformed.shift)
    assert informed.shift != pytest.approx(uninformed.shift)
    heist.model.inherit(heist.states, heist.slots, [])
    assert np.array_equal(heist.states, alone.states)


def test_a_changed_spec_keeps_what_was_learned():
    table = Table(RAID, 3)
    crowd(table, [2, 1, 0], 150, loot=-1, tastes={"wolf": 2})
    table.fit()
    before = table.lean(danger=1), table.lean(enemy="wolf")
    table.change_spec("""
    game: raid
    actions: [attack, flee]
    factors:
      weather: [rain, sun]
      noise: {traits: {patience: -1}}
      enemy: [dragon, {name: warg, renamed_from: wolf}, troll, goblin]
      threat: {renamed_from: danger, traits: {risk_appetite: 1}}
    """)
    assert (table.lean(threat=1), table.lean(enemy="warg")) == pytest.approx(before, rel=0.1)
    assert table.lean(noise=1, weather="sun") == 0
    assert table.traits()["patience"] == pytest.approx((0, 1))
    table.play(choices(12, 50, noise=-2))
    assert table.traits()["patience"][0] > 0.5


def test_evidence_is_dropped_when_its_factor_changes_scale():
    table = Table(RAID)
    table.play(choices(13, 100, danger=1, loot=1))
    table.change_spec(RAID.replace("loot: {", "loot: {scale: log, "))
    assert table.lean(loot=1) == 0
    assert table.lean(danger=1) > 0.5


def test_factors_may_come_and_go():
    table = Table("{game: raid, actions: [attack]}")
    table.change_spec(RAID)
    table.play(choices(14, 20, danger=1))
    table.change_spec("{game: raid, actions: [attack]}")
    assert Layout(table.game).width == table.states.size == 0


def test_choices_that_were_thought_impossible_do_not_break_the_fit():
    """Such a choice leaves a pull with next to no precision, on which EM alone would run away."""
    game = game_of(RAID)
    layout, random = Layout(game), np.random.default_rng(0)
    evidence = np.zeros((50, layout.width), np.float32)
    evidence[:, fitting.DECISIONS] = 1
    parts = layout.parts(evidence)
    parts.varied[:], parts.squares[:], parts.pulls[:] = 1, 0.25, random.normal(size=parts.pulls.shape)
    fitted = fitting.fit(game, evidence, [])
    assert all(np.isfinite(array).all() for array in fitted.values())
    assert np.linalg.eigvalsh(fitted["traits.covariance"]).min() > 0
