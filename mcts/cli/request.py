"""The arguments that `mcts match` and `mcts sweep` share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from mcts.cli.options import AsJson, GameOptions, PluginFile

_BUDGET, _ENGINES, _RUN = "Budget for each decision", "External engines", "Running"


def flag(help: str, panel: str | None = None, *flags: str) -> Any:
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
    games: Annotated[int | None, flag("Games for each row of the table; by default 100.")] = None
    option: GameOptions = None
    seed: Annotated[int | None, flag("Another seed gives other openings and dice.")] = None
    opening_moves: Annotated[int | None, flag("Random moves that start each pair of games.")] = None
    gauntlet: Annotated[bool | None, flag("Only the first player meets the others.", None, "--gauntlet")] = (
        None
    )
    plugin: PluginFile = None
    iterations: Annotated[int | None, flag("Equal iterations; by default 1,000.", _BUDGET)] = None
    total_playouts: Annotated[int | None, flag("Equal playouts.", _BUDGET)] = None
    seconds: Annotated[float | None, flag("Equal time.", _BUDGET)] = None
    setup: Annotated[list[str] | None, flag("A GTP command to send before each game.", _ENGINES)] = None
    timeout: Annotated[float | None, flag("Seconds of silence that forfeit a game.", _ENGINES)] = None
    workers: Annotated[int | None, flag("Games at once; by default one for each core.", _RUN)] = None
    scheduler: Annotated[str | None, flag("The address of a Dask scheduler to play on.", _RUN)] = None
    results: Annotated[Path | None, flag("The SQLite file; by default one in your data folder.", _RUN)] = None
    csv: Annotated[Path | None, flag("Also write a row per game to this file.", _RUN)] = None
    save: Annotated[Path | None, flag("Also write the settings to this TOML file.", _RUN)] = None
    as_json: AsJson = False
