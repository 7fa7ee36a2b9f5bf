"""The content of an experiment's report, as a `Document`."""

import datetime
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import PureWindowsPath
from typing import NamedTuple

from mcts.arena import report as wording
from mcts.arena import search_figures, standings
from mcts.arena.conclusions import conclusions
from mcts.arena.descriptions import (
    describe_budget,
    describe_game,
    describe_player,
    format_setting,
    unrepeatable_players,
)
from mcts.arena.exports.repeating import Recipe, network_names, recipe
from mcts.arena.measures import SCORE, TIME, WIN_RATE, measures
from mcts.arena.plan import Plan
from mcts.arena.plots import Plot, rows_plot, trend_plot
from mcts.arena.referee import opening_moves
from mcts.arena.results import Results
from mcts.arena.sweeps import grid
from mcts.players.networks import checksum
from mcts.render.document import (
    Block,
    CodeBlock,
    Document,
    FigureBlock,
    Heading,
    KeepTogether,
    Paragraph,
    TableBlock,
    one_line,
)
from mcts.system.inputs import Input

PLOT_NAMES = ("win-rate", "score", "trend", "time")
_MOST_DIFFERENCES = 15


class Authorship(NamedTuple):
    """The parts of a report that its author writes. Each may be empty."""

    title: str = ""
    author: str = ""
    discussion: str = ""


def report(results: Results, authorship: Authorship = Authorship()) -> Document:  # noqa: B008
    """Return the report of an experiment. Raises a ValueError if no game has finished."""
    from mcts.arena.exports.drawing import PlotGraphic  # it imports Matplotlib, which is slow to import

    plan = results.plan
    title = authorship.title.strip() or wording.title(plan)
    numbers = itertools.count(1)
    networks = network_names(plan)
    players = [(player.name, describe_player(player, plan, networks)) for player in plan.experiment.players]
    repetition = recipe(plan)

    blocks: list[Block] = [Heading(title, level=1)]
    if authorship.author.strip():
        blocks.append(_paragraph(f"{authorship.author.strip()}, {datetime.date.today()}"))
    if plan.experiment.note:
        blocks.append(_paragraph(plan.experiment.note))
    if results.standings:
        blocks += standings.blocks(results)
    blocks += [
        Heading("What was run"),
        TableBlock(list(_conditions(results)), header="column"),
        TableBlock([("Player", "How it chooses its moves"), *players]),
    ]
    if any(plan.game.map):
        blocks.append(_map_figure(plan, next(numbers)))
    blocks += [
        Heading("Results"),
        TableBlock(wording.cells(results)),
        Paragraph(_explain_columns(results), small=True),
        *_differences(results),
    ]
    if sentences := conclusions(results):
        blocks += [Heading("Conclusions"), *map(_paragraph, sentences)]
    if discussion := _discussion(authorship.discussion):
        blocks += [Heading("Discussion"), *discussion]
    blocks += _searches(results)
    first, *others = (
        FigureBlock(PlotGraphic(plot), plot.title, f"Figure {next(numbers)}. {plot.caption}")
        for plot in plots(results).values()
    )
    blocks += [
        KeepTogether([Heading("Plots"), first]),
        *others,
        Heading("The machine"),
        *_machines(results),
        Heading("To repeat it"),
        *_how_to_repeat(plan, repetition),
    ]
    if repetition and repetition.files:
        blocks += [Heading("Files"), *_files(repetition.files)]
    return Document(title, blocks)


def _map_figure(plan: Plan, number: int) -> FigureBlock:
    from mcts.arena.exports.map_drawing import MapGraphic  # it imports Matplotlib, which is slow to import

    used = "".join(plan.game.map)
    key = ", ".join(f"{symbol} {meaning}" for symbol, meaning in plan.game.map_key if symbol in used)
    graphic = MapGraphic(plan.game.map, [symbol for symbol, _ in plan.game.map_key])
    caption = f"Figure {number}. The map: {key}. The small numbers are those in the objects' names."
    return FigureBlock(graphic, "The map", caption)


def _discussion(text: str) -> list[Block]:
    """Return the paragraphs of plain text. The lines of each are joined, except before an item of a list."""
    paragraphs = re.split(r"\n\s*\n", "\n".join(text.strip().splitlines()))
    joined = (
        re.sub(r"[ \t]*\n(?![ \t]*(?:[-*•]|\d+[.)]) )[ \t]*", " ", paragraph) for paragraph in paragraphs
    )
    return [Paragraph(paragraph) for paragraph in joined if paragraph]


def _differences(results: Results) -> Iterator[Block]:
    """Yield the table of the differences between the players of a solo game, on which the conclusions rest."""
    if 0 < len(results.comparisons) <= _MOST_DIFFERENCES:
        yield TableBlock(wording.difference_cells(results))
        yield _paragraph(
            "Each difference is the first player's figure minus the second's, over the same games. "
            "It is clear if its 95% interval does not contain 0.",
            small=True,
        )


def _searches(results: Results) -> Iterator[Block]:
    players = search_figures.search_figures(results)
    if not players:
        return
    yield Heading("The searches")
    yield TableBlock(search_figures.measured_table(players))
    yield _paragraph(search_figures.MEANING, small=True)
    if tables := search_figures.debug_tables(players):
        yield Heading("Debugging figures")
        yield from map(TableBlock, tables)
        yield _paragraph("The numbers in each search's root.debug, as means over its decisions.", small=True)


def _files(files: Mapping[str, str]) -> Iterator[Block]:
    """Yield the text of each file. A copy of an earlier file is only named."""
    names_by_text: dict[str, str] = {}
    for name, text in files.items():
        original = names_by_text.setdefault(text, name)
        if original == name:
            yield CodeBlock(text, name, is_file=True)
        else:
            yield _paragraph(f"{name} is a copy of {original}.")


def plots(results: Results) -> dict[str, Plot]:
    """Return the plots that apply to these results, by their names in `PLOT_NAMES`.

    Raises:
        ValueError: No game has finished.
    """
    if not results.games:
        raise ValueError("there is nothing to report: no game has finished")
    measure = measures(results.plan)
    candidates = {
        "win-rate": rows_plot(results, measure[WIN_RATE]) if WIN_RATE in measure else None,
        "score": rows_plot(results, measure[SCORE]) if wording.keeps_score(results) else None,
        "trend": trend_plot(results, measure[SCORE if results.plan.solo else WIN_RATE]),
        "time": rows_plot(results, measure[TIME]),
    }
    return {name: plot for name, plot in candidates.items() if plot}


def footnote(results: Results, plot: Plot) -> str:
    """Return the experiment's conditions and the plot's caption, for a plot that is saved without the report."""
    plan = results.plan
    budgets = {
        entrant.player.name: budget for entrant in plan.entrants if (budget := describe_budget(entrant))
    }
    conditions = [describe_game(plan, "custom")]
    if len(set(budgets.values())) == 1:
        conditions += set(budgets.values())
    else:
        conditions += [f"{name}: {budget}" for name, budget in budgets.items()]

    counts = [row.games for row in results.rows]
    games = _counted(max(counts), "game")
    if min(counts) < max(counts):
        games = f"{min(counts):,} to {max(counts):,} games"
    conditions += [f"{games} each" if len(counts) > 1 else games, f"seed {plan.experiment.seed}"]
    if forfeits := sum(row.forfeits for row in results.rows):
        conditions.append(f"{forfeits:,} of the {len(results.games):,} games were forfeited")
    return one_line(f"{'; '.join(conditions)}. {plot.caption}")


def _paragraph(text: str, *, small: bool = False) -> Paragraph:
    """Return a paragraph that a line break in a player's or file's name does not interrupt."""
    return Paragraph(one_line(text), small)


def _conditions(results: Results) -> Iterator[tuple[str, str]]:
    """Yield the rows of the table under "What was run"."""
    plan, experiment = results.plan, results.plan.experiment
    yield "Game", describe_game(plan, "as in the settings below")
    if plan.game.scoring:
        yield "Scoring", plan.game.scoring
    yield "Games", _describe_games(results)
    if experiment.openings:
        yield "Openings", f"In turn: {'; '.join(experiment.openings)}"
    elif count := opening_moves(plan):
        rows = "the same for every row" if experiment.opponents is None else "drawn anew for each row"
        yield "Openings", f"{_counted(count, 'random move')}, {rows}"
    for sweep in experiment.sweeps:
        values = dict.fromkeys(grid(sweep, plan.sweepable))
        yield "Sweep", f"{sweep.parameter} = {', '.join(map(format_setting, values))}"
    yield "Seed", str(experiment.seed)


def _describe_games(results: Results) -> str:
    plan = results.plan
    text = f"{plan.experiment.games:,}"
    if not results.complete:
        text = f"{len(results.games):,} played of {plan.total:,}: {text}"
    if len(plan.pairings) > 1:
        text += f" for each of {len(plan.pairings)} {'players' if plan.solo else 'pairings'}"
    if len(plan.seats) == 1:
        text += ". Each player plays alone."
    elif len(plan.seats) == 2:
        text += ". They come in pairs, with the seats exchanged."
    else:
        text += f". The player takes each of the {len(plan.seats)} seats in turn, and its opponent the rest."
    if plan.experiment.opponents is not None:
        return f"{text} Each player meets about {plan.experiment.opponents} opponents, who are drawn by the seed."
    if plan.game.seeded:
        text += " Each game has its own start, which is the same for all."
    if plan.game.chance:
        text += " All face the same dice."
    return text


def _explain_columns(results: Results) -> str:
    obvious = ("Player", "Opponent", *(f"As {seat}" for seat in results.plan.seats))
    columns = [
        f"{column.title}: {column.help}" for column in wording.columns(results) if column.title not in obvious
    ]
    method = "The intervals are Wilson's for win rates and Student's for means."
    if not results.plan.has_wins:
        method = "The intervals are Student's."
    method += " They are not corrected for multiple comparisons."
    return "\n".join(map(one_line, [*columns, method]))


def _machines(results: Results) -> Iterator[Block]:
    unknown = "a machine that the results file does not name"
    for machine, count in Counter(game.machine or unknown for game in results.games).most_common():
        yield _paragraph(f"{_counted(count, 'game')} on {machine}.")
    yield _paragraph(f"This report was written on {datetime.date.today()}.", small=True)


def _how_to_repeat(plan: Plan, repetition: Recipe | None) -> Iterator[Block]:
    if repetition is None:
        yield _paragraph(
            "A player is a Python function, so only the program that defines it can repeat this."
        )
        return
    where = ", in a folder with the files below," if repetition.files else ""
    timing_dependent = unrepeatable_players(plan)
    outcome = (
        f"The games will differ, since the play of {', '.join(timing_dependent)} depends on timing."
        if timing_dependent
        else "With the same version they are the same, move for move; only the times differ."
    )
    yield _paragraph(f"This command{where} plays all the games again. {outcome}")
    yield CodeBlock(repetition.command)
    for path, name in network_names(plan).items():
        yield _paragraph(f"It needs the network {name} ({checksum(plan.networks[path])}…) in its folder.")
    for use, digest in plan.inputs.items():
        if digest and use.input.kind != "variable":
            yield _paragraph(f"It needs {_file_name(use.input)} (SHA-256 {digest[:16]}…).")
        elif digest:
            yield _paragraph(f"It needs {use.input}, with the same value.")


def _file_name(file: Input) -> str:
    """Return the name without its folder, which could reveal private details to a reader of the report."""
    return PureWindowsPath(str(file)).name  # this class splits at both / and \


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
