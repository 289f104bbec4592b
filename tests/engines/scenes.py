"""A decision that is valid in the `game` fixture, and how many of them the service holds."""

PLAIN = {"player": "p", "action": "heal", "features": {"health": 12.5}}


def count(witness, game, player="p"):
    return witness.predict(game, player).observations
