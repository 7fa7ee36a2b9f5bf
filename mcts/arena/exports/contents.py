"""What a report says, as blocks that `web` and `pdf` set."""

import datetime
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

from mcts import alphabeta
from mcts.arena import report as words
from mcts.arena.experiment import Player
from mcts.arena.exports.repeating import network_names, recipe
from mcts.arena.measures import SCORE, TIME, WIN_RATE, measures
from mcts.arena.networks import checksum
from mcts.arena.plan import Entrant, Plan
from mcts.arena.plots import Plot, rows_plot, trend_plot
from mcts.arena.referee import opening_moves
from mcts.arena.results import Results
from mcts.arena.sweeps import grid
from mcts.engine import VARIANTS, Budget, Parameters
from mcts.system.inputs import Input

PLOT_NAMES = ("win-rate", "score", "trend", "time")
_UNITS = {"iterations": "iterations", "seconds": "seconds", "total_playouts": "playouts"}


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    text: str
    small: bool = False


class Table(NamedTuple):
    rows: Sequence[Sequence[str]]
    headed: bool = True
    """The first row names the columns. Otherwise the first column names the rows."""


class Figure(NamedTuple):
    plot: Plot
    caption: str


class Code(NamedTuple):
    text: str
    file: str = ""


Block = Heading | Paragraph | Table | Figure | Code


class Report(NamedTuple):
    title: str
    blocks: list[Block]


def report(results: Results) -> Report:
    plan, shown = results.plan, plots(results).values()
    blocks: list[Block] = [Paragraph(plan.experiment.note)] if plan.experiment.note else []
    blocks += [Heading("What was run"), Table(list(_facts(results)), headed=False)]
    players = [(player.name, _player(player, plan)) for player in plan.experiment.players]
    blocks += [Table([("Player", "How it chooses its moves"), *players])]
    blocks += [Heading("Results"), Table(words.cells(results)), Paragraph(_key(results), small=True)]
    blocks += map(Paragraph, words.conclusions(results))
    blocks += [Figure(plot, f"Figure {number}. {plot.caption}") for number, plot in enumerate(shown, 1)]
    blocks += [Heading("The machine"), *_machines(results), Heading("To repeat it"), *_repeating(plan)]
    return Report(words.title(plan), blocks)


def plots(results: Results) -> dict[str, Plot]:
    """By a name that suits a file."""
    if not results.games:
        raise ValueError("there is nothing to report: no game has finished")
    known = measures(results.plan)
    found = {
        "win-rate": rows_plot(results, known[WIN_RATE]),
        "score": rows_plot(results, known[SCORE]) if words.keeps_score(results) else None,
        "trend": trend_plot(results, known[SCORE if results.plan.solo else WIN_RATE]),
        "time": rows_plot(results, known[TIME]),
    }
    return {name: plot for name, plot in found.items() if plot}


def footnote(results: Results, plot: Plot) -> str:
    """What a plot must say for itself when it is handed in without the report."""
    plan, counts = results.plan, [row.games for row in results.rows]
    budgets = {
        each.player.name: budget
        for each in plan.entrants
        if not (each.player.script or each.player.function) and (budget := _budget(each))
    }
    shared = len(set(budgets.values())) == 1
    spent = dict.fromkeys(budget if shared else f"{name}: {budget}" for name, budget in budgets.items())
    games = " to ".join(map(_shown, sorted({min(counts), max(counts)})))
    played = f"{games} game{'s' * (games != '1')}{' each' * (len(counts) > 1)}"
    facts = "; ".join([_game(plan, "custom"), *spent, played, f"seed {plan.experiment.seed}"])
    if forfeits := sum(row.forfeits for row in results.rows):
        facts += f"; {forfeits:,} of the {len(results.games):,} games were forfeited"
    return words.one_line(f"{facts}. {plot.caption}")


def _game(plan: Plan, long_text: str) -> str:
    """`long_text` stands for an option of several lines, such as a map."""
    options = {
        name: long_text if isinstance(value, str) and "\n" in value else value
        for name, value in plan.game.options.items()
        if value not in ([], None, "")
    }
    return "; ".join(filter(None, [plan.game.title, _listed(options)]))


def _limits(entrant: Entrant) -> dict[str, Any]:
    limits = Budget.of(entrant.parameters).limits
    return {name: limit for name, limit in limits.items() if name not in entrant.swept}


def _budget(entrant: Entrant) -> str:
    budget = " or ".join(f"{_shown(limit)} {_UNITS[name]}" for name, limit in _limits(entrant).items())
    return budget and f"{budget} a decision"


def _facts(results: Results) -> Iterator[tuple[str, str]]:
    plan, experiment = results.plan, results.plan.experiment
    yield "Game", _game(plan, "as in the settings below")
    played = f"{len(results.games):,} played of {plan.total:,}: " * (not results.complete)
    rows = f" for each of {len(plan.pairings)} rows" * (len(plan.pairings) > 1)
    seats = {1: "Each player plays alone.", 2: "They come in pairs, with the seats exchanged."}.get(
        len(plan.seats),
        f"The player takes each of the {len(plan.seats)} seats in turn, and its opponent the rest.",
    )
    yield (
        "Games",
        f"{played}{experiment.games:,}{rows}. {seats}{' All face the same dice.' * plan.game.chance}",
    )
    if experiment.openings:
        yield "Openings", f"In turn: {'; '.join(experiment.openings)}"
    elif count := opening_moves(plan):
        yield "Openings", f"{count} random move{'s' * (count > 1)}, the same for every row"
    for sweep in experiment.sweeps:
        yield "Sweep", f"{sweep.parameter} = {', '.join(map(_shown, dict.fromkeys(grid(sweep))))}"
    yield "Seed", str(experiment.seed)


def _player(player: Player, plan: Plan) -> str:
    """From the parameters that were played with, which may not be today's."""
    entrant = next(each for each in plan.entrants if each.player == player)
    parameters, swept, budget = entrant.parameters, entrant.swept, _budget(entrant)
    if player.searches:
        usual = Parameters().to_dict() | {"exploration": None} | _limits(entrant) | {**swept}
        changed = {name: value for name, value in parameters.to_dict().items() if value != usual[name]}
        changed |= {"network": network_names(plan)[parameters.network]} if parameters.own_network else {}
        kind = f"Level {player.level.capitalize()}" if player.level else VARIANTS[player.variant].title
        parts = [kind, budget, _listed(changed)]
    elif player.looks_ahead:
        parts = [alphabeta.TITLE, _listed({} if swept else {"depth": entrant.depth})]
    elif player.search is not None:
        parts = [f"The search in {plan.plugins[player.search].name}", budget]
    elif player.command is not None:
        parts = [f"External engine: {player.command}", budget, *player.setup]
    else:
        known = {None: "A Python function", "random": "At random"}
        parts = [known.get(player.script, f"By the game's own script, {player.script}")]
    parts += [f"{' and '.join(swept)} swept"] * bool(swept)
    plugin = plan.plugin_of(player)
    return "; ".join(filter(None, [*parts, f"with {plugin.name}" if plugin else ""]))


def _key(results: Results) -> str:
    plain = ("Player", "Opponent", *(f"As {seat}" for seat in results.plan.seats))
    columns = " ".join(
        f"{each.title}: {each.help}" for each in words.columns(results) if each.title not in plain
    )
    method = "The intervals are Wilson's for win rates and Student's for means, and each stands alone."
    return f"Every figure is the player's. {columns} {method}"


def _machines(results: Results) -> Iterator[Block]:
    unknown = "a machine that the results file does not name"
    for machine, count in Counter(game.machine or unknown for game in results.games).most_common():
        yield Paragraph(f"{count:,} game{'s' * (count > 1)} on {machine}.")
    yield Paragraph(f"This report was written on {datetime.date.today()}.", small=True)


def _repeating(plan: Plan) -> Iterator[Block]:
    found = recipe(plan)
    if found is None:
        yield Paragraph("A player is a Python function, so only the program that defines it can repeat this.")
        return
    where = ", in a folder with the files below," if found.files else ""
    unsteady = [
        entrant.player.name
        for entrant in plan.entrants
        if entrant.player.command is not None
        or (not entrant.player.script and (entrant.parameters.seconds or entrant.parameters.threads > 1))
    ]
    outcome = (
        f"The games will differ, since the play of {', '.join(dict.fromkeys(unsteady))} depends on timing."
        if unsteady
        else "With the same version they are the same, move for move; only the times differ."
    )
    yield Paragraph(f"This command{where} plays all the games again. {outcome}")
    yield Code(found.command)
    for path, name in network_names(plan).items():
        yield Paragraph(f"It needs the network {name} ({checksum(plan.networks[path])}…) in its folder.")
    for use, digest in plan.inputs.items():
        if digest and use.input.kind != "variable":
            yield Paragraph(f"It needs {_file_name(use.input)} (SHA-256 {digest[:16]}…).")
        elif digest:
            yield Paragraph(f"It needs {use.input}, with the same value.")
    yield from (Code(text, name) for name, text in found.files.items())


def _file_name(file: Input) -> str:
    """Without its folder, since reports are handed in."""
    return PureWindowsPath(str(file)).name  # which splits at either kind of slash


def _listed(settings: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {_shown(value)}" for name, value in settings.items())


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(map(_shown, value))
    if isinstance(value, str):
        return value
    return (
        f"{value:,}" if type(value) is int else f"{value:.4g}" if type(value) is float else str(value).lower()
    )
