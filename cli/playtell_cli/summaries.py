"""Replies of the service, laid out for a person."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from playtell_cli.terminal import print_table, say

if TYPE_CHECKING:
    from playtell import Profile
    from playtell.v1.admin_pb2 import ApplyGameResponse, GetStatusResponse
    from playtell.v1.quality_pb2 import Quality, Score

NO_GAMES = "No game is registered; add one with `playtell game apply SPEC`."


def print_changes(reply: "ApplyGameResponse", dry_run: bool) -> None:
    changes = dict.fromkeys([*reply.changes, *reply.losses])
    state = "is unchanged at" if not changes else "would be at" if dry_run else "is now at"
    say(f"{reply.game.name} {state} version {reply.game.version}")
    for change in changes:
        say(f"  {'loses learning: ' * (change in reply.losses)}{change}")


def print_profile(player: str, profile: "Profile") -> None:
    if not profile.games:
        say(f"{player} has not been seen in any game.")
        return
    games = sorted(profile.games.items())
    print_table(
        ["game", "decisions", "capabilities"],
        [(name, f"{game.observations:,}", ", ".join(game.capabilities)) for name, game in games],
    )
    _section(
        ["trait", "standard deviations from the average player"],
        [(name, f"{trait.mean:+.2f} ± {trait.stddev:.2f}") for name, trait in sorted(profile.traits.items())],
    )
    _print_quality([(name, game.quality) for name, game in games])


def print_status(status: "GetStatusResponse") -> None:
    workers = sum(worker.role == "worker" for worker in status.workers)
    wanted = pool_size(status.minimum_workers, status.maximum_workers)
    say(f"Workers: {workers} running, {wanted} wanted. Redis: {status.memory_share:.0%} full.")
    if not status.games:
        say(NO_GAMES)
    _section(
        ["game", "spec", "players", "observed", "learned", "backlog", "oldest", "players due", "set aside"],
        [
            (
                game.game,
                f"v{game.spec_version}",
                *(f"{count:,}" for count in (game.players, game.observed, game.learned, game.backlog)),
                f"{game.backlog_seconds:,.0f} s" if game.backlog else "-",
                f"{game.due_players:,}",
                f"{game.set_aside:,}",
            )
            for game in status.games
        ],
    )
    _print_quality([(game.game, game.quality) for game in status.games])
    _section(
        ["game", "notice", "name", "times"],
        [
            (game.game, notice.code, notice.name, f"{notice.count:,}")
            for game in status.games
            for notice in game.notices
        ],
    )
    _section(
        ["role", "host", "pid", "learned"],
        [(worker.role, worker.host, worker.pid, f"{worker.learned:,}") for worker in status.workers],
    )


def pool_size(minimum: int, maximum: int) -> str:
    return f"{minimum} to {maximum}" if maximum > minimum else str(minimum)


def _print_quality(games: Sequence[tuple[str, "Quality"]]) -> None:
    _section(
        ["accuracy / log-loss", "model", "population", "most frequent", "calibration error", "transfer lift"],
        [
            (
                name,
                *map(_score, (quality.model, quality.population, quality.most_frequent)),
                f"{quality.calibration_error:.3f}",
                f"{quality.transfer_lift:+.3f} nats" if quality.transfer_decisions else "-",
            )
            for name, quality in games
            if quality.decisions
        ],
    )


def _score(score: "Score") -> str:
    return f"{score.accuracy:.1%} / {score.log_loss:.3f}"


def _section(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    if rows:
        say()
        print_table(headings, rows)
