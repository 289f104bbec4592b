"""`playtell game init`, `check` and `schema`: the commands about specs that need no service."""

from pathlib import Path
from typing import Annotated

import typer

from playtell_cli.logs.flags import LogPath, Reading, with_reading_flags
from playtell_cli.options import Json
from playtell_cli.terminal import print_json, say

app = typer.Typer()


@app.command()
@with_reading_flags
def init(
    reading: Reading,
    log: LogPath,
    traits: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help='JSON that gives factors traits: {"game": {"factor": {"greed": 1}}}.'),
    ] = None,
) -> None:
    """Draft a spec from a log, with a YAML document for each game."""
    from playtell_cli.logs.drafting import draft, read_influence
    from playtell_cli.logs.log import Log
    from playtell_cli.logs.source import Source

    text = draft(Log(Source(log, **reading)), read_influence(traits) if traits else None)
    typer.echo(text.encode(), nl=False)


@app.command()
@with_reading_flags
def check(
    reading: Reading,
    spec: Annotated[Path, typer.Argument(help="A YAML or JSON file of specs.", metavar="SPEC")],
    log: Annotated[Path | None, typer.Option(metavar="FILE", help="Also check this log against the spec.")] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    as_json: Json = False,
) -> None:
    """Check a spec, and warn of what will not work as intended."""
    from playtell_cli.logs.spec_checks import check_specs

    warnings = check_specs(spec, log, reading)
    if as_json:
        print_json({"games": [{"game": game, "warnings": found} for game, found in warnings.items()]})
    else:
        for game, found in warnings.items():
            say(f"{game}: valid" + (f", with {len(found)} warning{'s' * (len(found) > 1)}" if found else ""))
            for warning in found:
                say(f"  warning: {warning}")
    if strict and any(warnings.values()):
        raise typer.Exit(1)


@app.command()
def schema() -> None:
    """Print the JSON Schema of specs, for editors."""
    from playtell_core.spec.json_schema import json_schema

    print_json(json_schema())
