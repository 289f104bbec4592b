"""Tells the demo's story."""

import threading
import webbrowser
from contextlib import suppress
from statistics import correlation, fmean

from playtell_cli.progress import track
from playtell_cli.showcase.stage import private_service
from playtell_cli.terminal import print_json, print_table, say
from playtell_games.demo import FIRST_GAME_DECISIONS, PLAYERS, SECOND_GAME_DECISIONS, Demo, Trait

_SHOWN = 6
_SPANS = ((1, 1), (2, 5), (6, SECOND_GAME_DECISIONS))


def run(*, play: bool, as_json: bool) -> None:
    with private_service() as (client, console):
        demo = Demo(client, track)
        names, traits = [player.name for player in demo.players], demo.play_first_game()
        if not as_json:
            _tell_traits(names, traits)
        transferred, alone = demo.play_second_game()
        if as_json:
            shown = {name: trait._asdict() for name, trait in traits.items()}
            errors = {"with_transfer": transferred, "without_transfer": alone}
            print_json({"simulated": True, "players": names, "traits": shown, "errors": errors})
        else:
            _tell_errors(transferred, alone)
        if play:
            _wait_at(f"{console}#/playground")
        elif not as_json:
            say("Play both games yourself with `playtell demo --play`, or serve your own with `playtell serve`.")


def _tell_traits(names: list[str], traits: dict[str, Trait]) -> None:
    say(f"{PLAYERS} simulated players each made {FIRST_GAME_DECISIONS} decisions in anti-air defence.")
    say("Their traits, in standard deviations from the average player:")
    say()
    columns = [values for trait in traits.values() for values in trait]
    print_table(
        ["player", *(heading for name in traits for heading in (f"true {name}", "learned"))],
        [[names[nth], *(f"{values[nth]:+.2f}" for values in columns)] for nth in range(_SHOWN)],
    )
    say()
    agreements = ", ".join(f"{name} {correlation(*trait):.2f}" for name, trait in traits.items())
    say(f"Correlation of true and learned over all {PLAYERS}: {agreements}.")
    say()


def _tell_errors(transferred: list[float], alone: list[float]) -> None:
    say("Then they met predator-prey, which nobody had played. Wrong predictions of their moves:")
    say()
    print_table(
        ["decision", "with transfer", "without"],
        [
            [
                first if first == last else f"{first} to {last}",
                *(f"{fmean(errors[first - 1 : last]):.0%}" for errors in (transferred, alone)),
            ]
            for first, last in _SPANS
        ],
    )
    say()


def _wait_at(playground: str) -> None:
    say(f"The playground is at {playground}", err=True)
    say("Press Ctrl-C to stop. Nothing is kept.", err=True)
    with suppress(KeyboardInterrupt):
        webbrowser.open(playground)
        threading.Event().wait()
