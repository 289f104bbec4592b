from json import dumps, loads
from pathlib import Path
from typing import Annotated

import typer

from playtell_cli.connection import connect
from playtell_cli.logs import spec_commands
from playtell_cli.options import DEFAULT_ADDRESS, MOST_UINT32, Address, Json
from playtell_cli.summaries import NO_GAMES, print_changes
from playtell_cli.terminal import confirm, print_json, print_table, say

app = typer.Typer(name="game", help="Draft, check, register and show games' specs.", no_args_is_help=True)
app.add_typer(spec_commands.app)


@app.command()
def apply(
    path: Annotated[Path, typer.Argument(metavar="SPEC", help="A YAML or JSON file of one or more games.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would change, and change nothing.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", "--confirm", help="Accept changes that lose learning.")] = False,
    address: Address = DEFAULT_ADDRESS,
    json: Json = False,
) -> None:
    """Register games, or change their specs. Asks before a change that loses learning."""
    from playtell_core.spec.reading import read_spec_file

    specs = [dumps(spec.as_written(), ensure_ascii=False) for spec in read_spec_file(path)]
    with connect(address) as client:
        # Every game is tried first, so that one refusal leaves the whole file unapplied.
        replies = [client.apply_game(spec, dry_run=True) for spec in specs]
        if not dry_run:
            if losses := [f"{reply.game.name}: {loss}" for reply in replies for loss in reply.losses]:
                confirm(f"Lose learning ({'; '.join(losses)})?", yes=yes)
            tried = zip(specs, replies, strict=True)
            replies = [client.apply_game(spec, confirm=bool(trial.losses)) for spec, trial in tried]
    if json:
        games = [
            {"name": reply.game.name, "version": reply.game.version, "changes": reply.changes, "losses": reply.losses}
            for reply in replies
        ]
        print_json({"dry_run": dry_run, "games": games})
    else:
        for reply in replies:
            print_changes(reply, dry_run)


@app.command("list")
def list_games(address: Address = DEFAULT_ADDRESS, json: Json = False) -> None:
    """Show the registered games."""
    from playtell.v1.admin_pb2 import ListGamesRequest

    with connect(address) as client:
        reply = client.admin.ListGames(ListGamesRequest(), timeout=client.timeout)
    games = [(game.name, game.version, loads(game.spec)) for game in reply.games]
    if json:
        print_json({"games": [{"name": name, "version": version, "spec": spec} for name, version, spec in games]})
    elif not games:
        say(NO_GAMES)
    else:
        parts = ["actions", "features", "contexts", "factors"]
        rows = [(name, version, *(len(spec.get(part, ())) for part in parts)) for name, version, spec in games]
        print_table(["game", "version", *parts], rows)


@app.command()
def get(
    game: Annotated[str, typer.Argument(help="The game's name.")],
    version: Annotated[int, typer.Option(min=0, max=MOST_UINT32, help="An earlier version; 0 is the latest.")] = 0,
    address: Address = DEFAULT_ADDRESS,
    json: Json = False,
) -> None:
    """Print a game's spec as YAML that `game apply` takes."""
    import yaml

    from playtell.v1.admin_pb2 import GetGameRequest

    with connect(address) as client:
        reply = client.admin.GetGame(GetGameRequest(game=game, version=version), timeout=client.timeout)
    spec = loads(reply.game.spec)
    if json:
        print_json(spec)
    else:
        typer.echo(
            yaml.safe_dump(spec, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120), nl=False
        )
