"""`mcts match` and `mcts sweep`: their arguments. The work is in `mcts.cli.experimenting`."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from mcts.cli.options import AsJson, GameOptions, PluginFile

_BUDGET, _SWEEP, _ENGINES, _RUN = "Budget for each decision", "Sweep", "External engines", "Running"


def _option(help: str, panel: str | None = None, *flags: str) -> Any:
    return Option(*flags, help=help, rich_help_panel=panel, show_default=False)


@dataclass(frozen=True)
class Request:
    """What both commands take. With a file or a preset, an option replaces what that says."""

    source: Annotated[
        str,
        Argument(
            metavar="SOURCE",
            help="A game; a TOML file; a results file to go on with; or a preset: dungeon-playouts, "
            "shutthebox-budgets, isolation-ladder or hex-exploration.",
        ),
    ]
    players: Annotated[
        list[str] | None,
        Argument(
            metavar="PLAYERS",
            help="Each is a variant, a level, a scripted player or random, such as rave, or with parameters "
            "rave,exploration=0.1; or 'gtp=COMMAND LINE'. Put NAME: in front to name it.",
        ),
    ] = None
    games: Annotated[int | None, _option("Games for each row of the table; by default 100.")] = None
    option: GameOptions = None
    seed: Annotated[int | None, _option("Another seed gives other openings and dice.")] = None
    opening_moves: Annotated[int | None, _option("Random moves that start each pair of games.")] = None
    gauntlet: Annotated[
        bool | None, _option("Only the first player meets the others.", None, "--gauntlet")
    ] = None
    plugin: PluginFile = None
    iterations: Annotated[int | None, _option("Equal iterations; by default 1,000.", _BUDGET)] = None
    total_playouts: Annotated[int | None, _option("Equal playouts.", _BUDGET)] = None
    seconds: Annotated[float | None, _option("Equal time.", _BUDGET)] = None
    setup: Annotated[list[str] | None, _option("A GTP command to send before each game.", _ENGINES)] = None
    timeout: Annotated[float | None, _option("Seconds of silence that forfeit a game.", _ENGINES)] = None
    workers: Annotated[int | None, _option("Games at once; by default one for each core.", _RUN)] = None
    scheduler: Annotated[str | None, _option("The address of a Dask scheduler to play on.", _RUN)] = None
    results: Annotated[Path | None, _option("The SQLite file; by default one in your data folder.", _RUN)] = (
        None
    )
    csv: Annotated[Path | None, _option("Also write a row per game to this file.", _RUN)] = None
    save: Annotated[Path | None, _option("Also write the settings to this TOML file.", _RUN)] = None
    as_json: AsJson = False


def match(**request: Any) -> None:
    """Play a match, a round robin or solo runs. Run it again to go on where it stopped."""
    from mcts.cli import experimenting

    experimenting.carry_out(Request(**request), None)


def sweep(
    parameter: Annotated[
        str | None, _option("What to vary, such as exploration or iterations.", _SWEEP)
    ] = None,
    start: Annotated[float | None, _option("The first value.", _SWEEP, "--from")] = None,
    stop: Annotated[float | None, _option("The last value.", _SWEEP, "--to")] = None,
    steps: Annotated[int | None, _option("How many values; by default 5.", _SWEEP)] = None,
    log: Annotated[bool | None, _option("Even ratios or even steps.", _SWEEP, "--log/--linear")] = None,
    values: Annotated[str | None, _option("Or list the values, with commas between.", _SWEEP)] = None,
    **request: Any,
) -> None:
    """Try the first player at several values of a parameter: against the others, itself, or alone."""
    from mcts.arena.files import plain_values
    from mcts.cli import experimenting

    given = {
        "parameter": parameter and parameter.replace("-", "_"),
        "start": start,
        "stop": stop,
        "steps": steps,
        "scale": None if log is None else "log" if log else "linear",
        "values": None if values is None else plain_values(values),
    }
    experimenting.carry_out(
        Request(**request), {name: value for name, value in given.items() if value is not None}
    )


def _with_request(command: Callable[..., None]) -> Callable[..., None]:
    """Typer reads a command's signature, so put the fields of `Request` in place of its `**request`."""
    *own, _ = inspect.signature(command).parameters.values()
    arguments = [*inspect.signature(Request).parameters.values(), *own]

    def run(**given: Any) -> None:
        command(**given)

    run.__name__, run.__doc__ = command.__name__, command.__doc__
    run.__signature__ = inspect.Signature(arguments)  # type: ignore[attr-defined]
    run.__annotations__ = {argument.name: argument.annotation for argument in arguments}
    return run


def register(app: typer.Typer) -> None:
    for command in (match, sweep):
        app.command()(_with_request(command))
