"""Explain."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from playtell.columns import pack, unpack
from playtell.v1.decisions_pb2 import PredictionColumns
from playtell.v1.explanations_pb2 import ExplainRequest, ExplainResponse
from playtell.v1.player_models_pb2 import GetProfileRequest
from playtell_core.errors import Invalid
from playtell_core.models.explanation.differences import differences
from playtell_core.models.explanation.parts import shifts
from playtell_core.models.explanation.rules import Rule
from playtell_core.models.explanation.transitions import transitions
from playtell_core.models.player.ring import Recollection
from playtell_core.spec import limits
from playtell_core.spec.encoding import Batch
from playtell_core.spec.findings import InvalidRow, quoted
from playtell_core.spec.game import Game
from playtell_core.spec.replies import prediction_columns
from playtell_server.access.caller import Caller
from playtell_server.cache import Current
from playtell_server.faces.rows import plain_row
from playtell_server.intake import Checked, Intake
from playtell_server.knowledge import Knowledge
from playtell_server.profiles import Profiles
from playtell_server.rulebooks import Rulebooks


class Explaining:
    def __init__(self, intake: Intake, knowledge: Knowledge, profiles: Profiles) -> None:
        self._intake, self._knowledge, self._profiles = intake, knowledge, profiles
        self._rulebooks = Rulebooks()

    async def explain(self, request: ExplainRequest, caller: Caller) -> ExplainResponse:
        player = _player(request)
        registered, _, batch, _ = await self._checked(request, player)
        id_space = registered.game.spec.id_space
        profile = await self._profiles.get_profile(GetProfileRequest(player=player, id_space=id_space), caller)

        current = await self._knowledge.current(registered, [player])
        model, game, state = current.model, current.model.game, current.states[current.slots[0]]
        recent, decisions = _still_in_spec(model.recollect(state), game), batch.decisions.widened(game)
        traits = {name: (trait.mean, trait.stddev) for name, trait in profile.traits.items()}
        taken = np.bincount(recent.actions, minlength=len(game.actions))
        fields: dict[str, Any] = {
            "observations": int(current.observations[0]),
            "recent_decisions": len(recent.actions),
            "transitions": _plain(transitions(game, recent.previous, recent.contexts)),
            "differences": _plain(differences(game, taken, model.action_counts, traits)),
        }
        if decisions.rows:
            fields |= _prediction_fields(current, batch._replace(decisions=decisions))
            situation = decisions.features[0], model.previous_context(state, decisions), decisions.option_actions

        book = await self._rulebooks.of(registered, recent)
        return ExplainResponse(
            **fields,
            rules=map(_plain_rule, book.rules),
            otherwise=_plain_rule(book.otherwise),
            matching_rule=_plain_rule(book.matching(*situation)) if decisions.rows else None,
        )

    async def _checked(self, request: ExplainRequest, player: str) -> Checked:
        try:
            rows = [plain_row(request.query) | {"player": player}] if request.HasField("query") else []
            return await self._intake.check(request.game, pack(rows, observed=False), observed=False)
        except InvalidRow as error:
            raise Invalid(f"query.{error.notice.field}: {error.notice.message}") from None
        except ValueError as error:
            raise Invalid(f"query.{error}") from None


def _player(request: ExplainRequest) -> str:
    player = request.player or request.query.player
    limits.check_id("player", player)
    if request.query.player not in ("", player):
        raise Invalid(f"query.player: expected {quoted(player)} or none, got {quoted(request.query.player)}")
    return player


def _still_in_spec(recent: Recollection, game: Game) -> Recollection:
    """A decision whose context was since removed no longer says which action it was."""
    live = np.isin(recent.contexts, game.contexts.live)
    return Recollection(*(array[live] for array in recent))


def _prediction_fields(current: Current, batch: Batch) -> dict[str, Any]:
    model, states, slots, observations, stale = current
    forecast = model.predict(states, slots, batch.decisions)
    (prediction,) = unpack(PredictionColumns(**prediction_columns(model.game, batch, *forecast, observations, stale)))
    probabilities, contributions = prediction["probabilities"], model.contributions(states, slots, batch.decisions)
    shown = [batch.words[word] in probabilities for word in batch.option_ids]
    moved = shifts(np.array(contributions)[:, shown], np.array(list(probabilities.values())))
    return {
        "prediction": prediction,
        "parts": [
            {"name": name, "shifts": dict(zip(probabilities, row.tolist(), strict=True))}
            for name, row in zip(contributions._fields, moved, strict=True)
        ],
        "notices": _plain(batch.findings.notices),
    }


def _plain(records: Iterable[Any]) -> list[dict[str, Any]]:
    return [record._asdict() for record in records]


def _plain_rule(rule: Rule | None) -> Any:
    return rule and rule._asdict() | {"conditions": _plain(rule.conditions)}
