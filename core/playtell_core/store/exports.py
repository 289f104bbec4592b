"""One player's record as a value that can leave the deployment and come back."""

import struct

import numpy as np

from playtell_core.errors import FailedPrecondition, Invalid
from playtell_core.spec.game import Game
from playtell_core.store import formats, tails
from playtell_core.store.catalog import Registered
from playtell_core.store.players import Players, Record


def exported(game: Registered, record: Record) -> bytes:
    """The tail is learned and all is brought to the latest spec, so a record is no larger than a snapshot."""
    states, rows = np.zeros((1, game.model.state_bytes), np.uint8), tails.Rows([record.tail[tails.HEADER_BYTES :]])
    game.restore(states[0], record.snapshot)
    if len(rows.owners):
        game.model.catch_up(states, rows.owners, rows.decode(game.layouts))
    parts = {
        "game": np.frombuffer(game.game.model_dump_json().encode(), np.uint8),
        "folded": np.array(tails.Header.unpack(record.tail).folded + len(rows.owners)),
        "snapshot": game.model.snapshot(states[0]),
    }
    return game.stored(parts)


async def put_back(players: Players, game: Registered, player: str, data: bytes) -> None:
    try:
        parts, _ = formats.unpack_arrays(data)
        source = Game.model_validate_json(parts["game"].tobytes())
    except (KeyError, RuntimeError, ValueError, struct.error) as error:
        raise Invalid("record.data: is damaged, or did not come from an export") from error
    twin = next((v for v in reversed(game.versions) if _shape(v) == _shape(source)), None)
    if twin is None:
        raise FailedPrecondition(
            f'no spec version of "{game.game.name}" matches the one that the record was exported under; '
            "apply that game's specs here in the same order"
        )
    states, slot = np.zeros((1, game.model.state_bytes), np.uint8), np.zeros(1, np.int32)
    game.model.restore(states[0], parts["snapshot"], twin)
    evidence = game.stored_evidence(game.model.evidence(states, slot)[0])
    await players.replace(game, player, int(parts["folded"]), game.snapshot(states[0]), evidence)


def _shape(game: Game) -> tuple[object, ...]:
    """All that the layout of a snapshot depends on."""
    return game.actions, game.contexts, game.features, game.factors, game.spec.interpretation.memory > 0
