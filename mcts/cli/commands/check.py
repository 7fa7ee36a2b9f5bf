"""`mcts check`: try a plug-in, and hold its game to the protocol."""

import json
from pathlib import Path
from typing import Annotated

import typer

from mcts.cli.options import AsJson
from mcts.plugins import load
from mcts.plugins.trial import SECONDS


def register(app: typer.Typer) -> None:
    app.command()(check)


def check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A Python file with a game or a heuristic.")],
    games: Annotated[int, typer.Option(min=1, help="How many random games to check, move by move.")] = 50,
    seconds: Annotated[float, typer.Option(min=0.1, max=3600, help="The time limit for one game.")] = SECONDS,
    as_json: AsJson = False,
) -> None:
    """Run the conformance checks on a plug-in, and say whether it compiles."""
    passed: list[str] = []

    def note(step: str) -> None:
        passed.append(step)
        if not as_json:
            print(f"ok  {step}", flush=True)

    plugin = load(file, games=games, seconds=seconds, passed=note, afresh=True)
    result = {
        "game": plugin.game,
        "hooks": plugin.hooks,
        "compiled": plugin.compiled,
        "obstacle": plugin.obstacle or None,
        "passed": passed,
    }
    print(json.dumps(result, indent=2) if as_json else plugin.summary)
