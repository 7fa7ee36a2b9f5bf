"""`mcts learn`."""

import json
from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer

from mcts import games
from mcts.cli import options
from mcts.plugins import installed


def register(app: typer.Typer) -> None:
    app.command()(learn)


def learn(
    game: Annotated[str, typer.Argument(metavar="GAME", help=f"{', '.join(games.BUILT_IN)}, or any other.")],
    minutes: Annotated[float, typer.Option(help="How long to learn.")],
    output: Annotated[Path, typer.Option(help="The network file. If it exists, learning goes on from it.")],
    option: options.GameOptions = None,
    plugin: options.PluginFile = None,
    seed: Annotated[int | None, typer.Option(help="Of the first weights and the games.")] = None,
    iterations: Annotated[int | None, typer.Option(help="Of each search in self-play.")] = None,
    kind: Annotated[
        str | None,
        typer.Option(metavar="dense|convolutional|hexagonal", help="By default, what suits the board."),
    ] = None,
    width: Annotated[int | None, typer.Option(help="Units in each layer: a multiple of 32.")] = None,
    blocks: Annotated[int | None, typer.Option(help="Residual blocks, of two layers each.")] = None,
    opening: Annotated[
        float | None, typer.Option(help="The largest share of a random game that self-play starts from.")
    ] = None,
    size: Annotated[
        list[int] | None,
        typer.Option(help="A board for a hexagonal network to learn on; repeat it for several."),
    ] = None,
    teacher: Annotated[
        str | None, typer.Option(metavar="VARIANT", help="A search that plays in the network's place.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(help="Processes that play; by default one for each core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(help="The address of a Dask scheduler, whose workers play.")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Learn a network for a game by self-play. Stop it whenever you like: run again, it goes on."""
    from mcts import learning

    start, run = options.position_from(game, None, option, plugin=plugin), learning.Run(output)
    for loaded in installed() if plugin else ():
        if not loaded.new_game:
            raise ValueError(f"learning never calls {Path(loaded.path).name}: it uses no heuristic or rule")
    told = len(run.measures()) if output.exists() else 0

    def tell(generation: learning.Generation) -> None:
        nonlocal told
        measures = run.measures()[told:]
        told += len(measures)
        for line in (generation, *measures):
            words = _generation(line) if isinstance(line, learning.Generation) else _measure(line)
            print(json.dumps(msgspec.to_builtins(line)) if as_json else words, flush=True)

    shape: dict[str, Any] = {"kind": kind, "width": width, "blocks": blocks}
    running: dict[str, Any] = {
        "seed": seed,
        "iterations": iterations,
        "opening": opening,
        "sizes": tuple(size or ()),
        "teacher": teacher,
        "workers": workers,
        "scheduler": scheduler,
    }
    learning.learn(start, output, minutes=minutes, progress=tell, **running, **shape)
    if not as_json:
        print(
            f"Wrote {output}. To play with it, give the variant puct or gumbel the parameter network={output}"
        )


def _generation(made: Any) -> str:
    minutes, seconds = divmod(round(made.seconds), 60)
    return (
        f"{minutes}:{seconds:02}  Generation {made.number}: {made.games:,} games, {made.positions:,} positions; "
        f"loss {made.policy_loss:.3f} for the policy and {made.value_loss:.3f} for the value"
    )


def _measure(found: Any) -> str:
    def share(rate: Any) -> str:
        return f"{rate.value:.0%} ({rate.low:.0%} to {rate.high:.0%})"

    error = f"; alone, it errs in {found.error.mistakes:.1%} of all positions" if found.error else ""
    return (
        f"      Generation {found.generation} scores {share(found.against_uct)} against UCT at "
        f"{found.uct_iterations:,} iterations, and {share(found.against_earlier)} against generation "
        f"{found.earlier}{error}"
    )
