"""Runs the experiment of `mcts match` or `mcts sweep`, prints the results and writes their files."""

import json
import signal
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import typer
from rich.console import Console
from rich.progress import BarColumn, TextColumn
from rich.progress import Progress as Bars

from mcts import arena
from mcts.arena import Plan, Progress, Results, exports, files, report, store
from mcts.cli import INTERRUPTED
from mcts.cli.output import plain
from mcts.cli.planning import plan_from
from mcts.cli.request import Request


def carry_out(request: Request, sweeps: Sequence[Mapping[str, Any]] | None) -> None:
    """`sweeps` is what the options say about each, and None for `mcts match`."""
    plan, path = plan_from(request, sweeps)
    for plugin in plan.plugins.values():
        print(plugin.summary, file=sys.stderr)
    for caution in plan.cautions:  # before the games, which may take hours
        print(caution, file=sys.stderr)
    path = request.results or path or store.usual_path(plan)
    _check_outputs(request, path)
    if request.save:
        files.write_experiment(plan.experiment, request.save)
    results = _run(plan, path, request)
    if request.as_json:
        print(json.dumps(_plain(results, path), indent=2))
    else:
        print(report.table(results), "", *report.conclusions(results), sep="\n")
    _write_outputs(request, results)
    if not results.complete:
        print(
            f"Stopped after {len(results.games):,} games. The same command goes on from here.",
            file=sys.stderr,
        )
        raise typer.Exit(INTERRUPTED)


def _check_outputs(request: Request, results: Path) -> None:
    """Before the games, which may take hours."""
    kinds = (request.report, exports.REPORTS), (request.table, exports.TABLES), (request.plots, exports.PLOTS)
    taken = {Path(request.source).resolve(): "the experiment", results.resolve(): "the experiment"}
    wanted = {"the CSV": [request.csv], "the report": request.report, "the table": request.table}
    for path in filter(None, (request.csv, *(path for paths, _ in kinds for path in paths or ()))):
        if path.is_dir() or not path.parent.is_dir():
            raise ValueError(f"cannot write {path}: it must be a file in a folder that exists")
    for what, paths in wanted.items():
        for path in filter(None, paths or ()):
            if taken.setdefault(path.resolve(), what) != what:
                raise ValueError(f"{path} holds {taken[path.resolve()]}; {what} needs a file of its own")
    if request.save and request.save.resolve() == results.resolve():
        raise ValueError(f"{request.save} holds the results; the settings need a file of their own")
    for paths, known in kinds:
        for path in paths or ():
            exports.kind_of(path, known)


def _write_outputs(request: Request, results: Results) -> None:
    if request.csv:
        exports.write_games(results, request.csv)
    written = []
    if results.games:
        for write, paths in ((exports.write_table, request.table), (exports.write_report, request.report)):
            for path in paths or ():
                write(results, path)
                written.append(path)
        written += [file for path in request.plots or () for file in exports.write_plots(results, path)]
    if written:
        print(f"Wrote {', '.join(map(str, written))}.", file=sys.stderr)


def _run(plan: Plan, path: Path, request: Request) -> Results:
    """After Ctrl+C, the results so far."""
    console = Console(stderr=True)
    columns = BarColumn(), TextColumn("{task.description}", markup=False)
    with (
        _ending_as_ctrl_c_does(),
        Bars(*columns, console=console, transient=True, disable=not console.is_terminal) as bars,
    ):
        bar = bars.add_task("", total=plan.total)
        told: list[Progress] = []
        noticed: set[str] = set()

        def show(progress: Progress) -> None:
            if not told:
                stored = f", which already has {progress.done:,} of the games" if progress.done else ""
                print(f"Results go to {path}{stored}.", file=sys.stderr, flush=True)
                if progress.plan != plan:
                    print("It keeps its own parameters, which differ from this version's.", file=sys.stderr)
            for player, notice in progress.latest.notices.items() if progress.latest else ():
                if (line := f"{player} {notice}.") not in noticed:
                    noticed.add(line)
                    print(line, file=sys.stderr, flush=True)
            told[:] = [progress]
            bars.update(bar, completed=progress.done, description=str(progress))

        try:
            return arena.run(
                plan, store=path, workers=request.workers, scheduler=request.scheduler, progress=show
            )
        except KeyboardInterrupt:
            return told[0].results if told else Results(plan, [])


@contextmanager
def _ending_as_ctrl_c_does() -> Iterator[None]:
    """`kill` and `timeout` would end the process with no results shown and the workers' semaphores left over."""
    if threading.current_thread() is not threading.main_thread():  # only that one is told of signals
        yield
        return
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier)


def _plain(results: Results, path: Path) -> dict[str, Any]:
    return {
        "game": results.plan.experiment.game,
        "seats": results.plan.seats,
        "results": str(path),
        "games": len(results.games),
        "complete": results.complete,
        **{name: plain(getattr(results, name)) for name in ("rows", "standings", "comparisons")},
        "conclusions": report.conclusions(results),
    }
