"""`mcts match` and `mcts sweep`: their arguments. The work is in `mcts.cli.experimenting`."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from mcts.cli.request import Request, flag

_SWEEP = "Sweep"


def match(**request: Any) -> None:
    """Play a match, a round robin or solo runs. Run it again to go on where it stopped."""
    from mcts.cli import experimenting

    experimenting.carry_out(Request(**request), None)


def sweep(
    parameter: Annotated[str | None, flag("What to vary, such as exploration or iterations.", _SWEEP)] = None,
    start: Annotated[float | None, flag("The first value.", _SWEEP, "--from")] = None,
    stop: Annotated[float | None, flag("The last value.", _SWEEP, "--to")] = None,
    steps: Annotated[int | None, flag("How many values; by default 5.", _SWEEP)] = None,
    log: Annotated[bool | None, flag("Even ratios or even steps.", _SWEEP, "--log/--linear")] = None,
    values: Annotated[str | None, flag("Or list the values, with commas between.", _SWEEP)] = None,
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
