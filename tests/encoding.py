"""Specs as games and rows as batches, as the service would make them."""

from playtell.columns import pack
from playtell_core.spec.encoding import Encoder
from playtell_core.spec.game import Game
from playtell_core.spec.reading import read_specs
from playtell_core.spec.schema import Spec


def game_of(written, after=None):
    """From a spec's text or its dict. `after` is the version before it."""
    spec = read_specs(written)[0] if isinstance(written, str) else Spec.model_validate(written)
    return after.succeeded_by(spec) if after else Game.first(spec)


def batch_of(game, rows, **options):
    """Rows without an action are queries, and rows without a player are p0's."""
    observed = all("action" in row for row in rows)
    columns = pack([{"player": "p0"} | row for row in rows], observed=observed)
    return Encoder(game).encode(columns, observed=observed, **options)
