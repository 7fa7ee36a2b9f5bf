"""Turns the arguments of `mcts match` and `mcts sweep` into an experiment, runs it and prints the results."""

import itertools
import json
import re
import signal
import sys
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import typer
from msgspec.structs import asdict, replace
from rich.console import Console
from rich.progress import BarColumn, TextColumn
from rich.progress import Progress as Bars

from mcts import alphabeta, arena, games
from mcts.arena import Experiment, Plan, Player, Progress, Results, Sweep, exports, files, report, store
from mcts.arena.plan import open_seats
from mcts.cli import INTERRUPTED
from mcts.cli.options import assigned, game_options
from mcts.cli.output import plain
from mcts.cli.request import Request
from mcts.engine import BUDGETS, VARIANTS
from mcts.players import scripts
from mcts.plugins import load

USUAL_BUDGET = {"iterations": 1000}
_FILE = r"(?!(?<=^.:)[/\\])[^,=]*\.py\s*(?:,|$)"  # after a name, which is not the letter of a drive


def carry_out(request: Request, sweeps: Sequence[Mapping[str, Any]] | None) -> None:
    """`sweeps` is what the options say about each, and None for `mcts match`."""
    experiment, stored, path = _source(request)
    loaded = dict(stored.plugins) if stored else {}
    if request.plugin:
        experiment = replace(experiment, plugin=str(request.plugin.resolve()))
    if experiment.plugin:  # its game must be known before its options and players can be read
        plugin = loaded[experiment.plugin] = loaded.get(experiment.plugin) or load(experiment.plugin)
        if plugin.new_game:
            plugin.install()
    resumed = path is not None and not (request.players or request.plugin)
    experiment = _amended(experiment, request)
    experiment = experiment if sweeps is None else _swept(experiment, sweeps)
    if request.games is None and request.source == experiment.game:  # the usual number may not go round
        experiment = replace(experiment, games=experiment.games + -experiment.games % _seats(experiment))
    plan = Plan.of(
        experiment, loaded, stored=resumed, networks=stored.networks if stored and resumed else None
    )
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
        files.write_csv(results, request.csv)
    written = []
    if results.games:
        for write, paths in ((exports.write_table, request.table), (exports.write_report, request.report)):
            for path in paths or ():
                write(results, path)
                written.append(path)
        written += [file for path in request.plots or () for file in exports.write_plots(results, path)]
    if written:
        print(f"Wrote {', '.join(map(str, written))}.", file=sys.stderr)


def _seats(experiment: Experiment) -> int:
    return len(open_seats(games.new_game(experiment.game, **experiment.options)))


def _source(request: Request) -> tuple[Experiment, Plan | None, Path | None]:
    """The experiment to start from; and from a results file, its plan and its path."""
    name, path, presets = request.source, Path(request.source), files.presets()
    if name in presets:
        return presets[name], None, None
    if not games.known(name) and (path.suffix or path.exists()):
        if not store.is_results_file(path):
            return files.read_experiment(path), None, None
        plan = store.read_results(path).plan
        return plan.experiment, plan, path
    if not games.known(name) and not request.plugin:
        raise ValueError(
            f"unknown game or preset {name!r}; there are: {', '.join([*games.names(), *presets])}"
        )
    return Experiment(name, (), budget=USUAL_BUDGET), None, None


def _amended(experiment: Experiment, request: Request) -> Experiment:
    given = {
        name: getattr(request, name) for name in ("games", "seed", "opening_moves", "gauntlet", *BUDGETS)
    }
    changes = {name: value for name, value in given.items() if value is not None}
    budget = {name: changes.pop(name) for name in BUDGETS if name in changes}
    players: list[Player] = []
    for text in request.players or ():
        player = _player(text, experiment.game)
        twins = sum(other.name.partition(" #")[0] == player.name for other in players)
        players.append(replace(player, name=f"{player.name} #{twins + 1}") if twins else player)
    external = {"setup": request.setup and tuple(request.setup), "timeout": request.timeout}
    external = {name: value for name, value in external.items() if value is not None}
    players = [replace(p, **external) if p.command else p for p in players or experiment.players]
    if request.timeout is not None and any(player.search for player in players):
        players = [replace(p, timeout=request.timeout) if p.search else p for p in players]
        del external["timeout"]
    if external and not any(player.command for player in players):
        raise ValueError(f"--{min(external)} is for an external engine, and no player is one")
    return replace(
        experiment,
        players=tuple(players),
        options={**experiment.options, **game_options(experiment.game, request.option or ())},
        budget=budget or experiment.budget,
        openings=() if "opening_moves" in changes else experiment.openings,
        **changes,
    )


def _player(text: str, game: str) -> Player:
    """From `[NAME:]KIND[,PARAMETER=VALUE...]` or `[NAME:]gtp=COMMAND`. A kind may be a file, FILE.py."""
    name, rest = re.findall(rf"(?s)^(?:([^:,]*?):(?=[\w-]+(?:,|$)|gtp=|{_FILE}))?(.*)$", text)[0]
    if rest.startswith("gtp="):
        return Player(name or "External", command=rest.removeprefix("gtp="))
    kind, *assignments = (part.strip() for part in rest.split(","))
    try:
        written = assigned(assignments, "a parameter")
    except ValueError as error:
        raise ValueError(f"player {text!r}: {error}") from None
    parameters = files.with_network_in(
        Path(), {key: files.plain_value(value) for key, value in written.items()}
    )
    plugin, spec = parameters.pop("plugin", None), games.spec(game)
    player = Player(name or rest, parameters=parameters, plugin=plugin and str(Path(str(plugin)).resolve()))
    if kind.endswith(".py"):
        short = name or ",".join([Path(kind).stem, *assignments])
        return replace(player, name=short, search=str(Path(kind).expanduser().resolve()))
    kinds: dict[str, Collection[str]] = {
        "variant": VARIANTS,
        "script": [*scripts(spec), alphabeta.NAME],
        "level": [level.name.lower() for level in spec.levels],
    }
    for field, known in kinds.items():
        if kind.lower() in known:
            return replace(player, **{field: kind.lower()})
    everything = dict.fromkeys(each for known in kinds.values() for each in known)
    raise ValueError(f"unknown player {kind!r}; {spec.title} has: {', '.join(everything)}")


def _swept(experiment: Experiment, given: Sequence[Mapping[str, Any]]) -> Experiment:
    """Flags amend the sweep of the parameter that they name, and else the one in their place.

    With nobody else to meet, the player meets itself as it was.
    """
    sweeps, places = dict(enumerate(map(asdict, experiment.sweeps))), {}
    for index, flags in enumerate(given):
        if named := [
            place for place, sweep in sweeps.items() if sweep["parameter"] == flags.get("parameter")
        ]:
            places[index] = named[0]
    free = (place for place in itertools.count() if place not in places.values())
    for index, flags in enumerate(given):
        earlier = sweeps.setdefault(places[index] if index in places else next(free), {})
        if "values" in flags:
            earlier |= {"start": None, "stop": None}
        elif flags.keys() & {"start", "stop"}:
            earlier |= {"values": ()}
        earlier |= flags
        if "parameter" not in earlier:
            raise ValueError("say what to sweep, such as --parameter exploration --from 0.1 --to 2")
    players = experiment.players or (Player("uct"),)
    if len(players) == 1 and _seats(experiment) > 1:
        players += (replace(players[0], name=f"{players[0].name} unchanged"),)
    return replace(experiment, players=players).with_sweeps([Sweep(**sweep) for sweep in sweeps.values()])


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
