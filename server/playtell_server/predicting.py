"""Predict."""

import numpy as np

from playtell.v1.player_models_pb2 import PredictRequest, PredictResponse
from playtell_core.kernels import Array
from playtell_core.spec.decisions import Decisions
from playtell_core.spec.replies import prediction_columns
from playtell_core.store.catalog import Registered
from playtell_server.access.caller import Caller
from playtell_server.cache import CHUNK
from playtell_server.intake import Intake
from playtell_server.knowledge import Knowledge
from playtell_server.throttle import Throttle

_SMALL_ROWS = 64


class Predicting:
    def __init__(self, intake: Intake, knowledge: Knowledge, throttle: Throttle) -> None:
        self._intake, self._knowledge, self._throttle = intake, knowledge, throttle

    async def predict(self, request: PredictRequest, _: Caller) -> PredictResponse:
        game, spec_version, batch, _tallies = await self._intake.check(
            request.game, request.columns, request.spec_version, request.on_invalid, observed=False
        )
        decisions = batch.decisions if spec_version == game.game.version else batch.decisions.widened(game.game)
        if decisions.rows <= CHUNK:
            arrays = await self._forecast(game, batch.players, decisions)
        else:
            # In chunks, between which other calls get their turn.
            chunks = [
                await self._forecast(game, batch.players[rows[0] : rows[-1] + 1], decisions.take(rows))
                for rows in np.split(np.arange(decisions.rows), range(CHUNK, decisions.rows, CHUNK))
            ]
            arrays = tuple(np.concatenate(parts) for parts in zip(*chunks, strict=True))
        response = PredictResponse(columns=prediction_columns(game.game, batch, *arrays))
        for notice in batch.findings.notices:
            response.notices.add(**notice._asdict())
        if decisions.rows <= _SMALL_ROWS:
            self._throttle.note_prediction()
        return response

    async def _forecast(self, game: Registered, players: list[str], decisions: Decisions) -> tuple[Array, ...]:
        distinct = list(dict.fromkeys(players))
        model, states, slots, observations, stale = await self._knowledge.current(game, distinct)
        if len(distinct) < len(players):
            places = {player: at for at, player in enumerate(distinct)}
            rows = [places[player] for player in players]
            slots, observations, stale = slots[rows], observations[rows], stale[rows]
        return *model.predict(states, slots, decisions), observations, stale
