"""The table of results as numbers, Markdown and LaTeX, and that of the games. Whatever a name holds stays text."""

import re
from typing import Any

from msgspec.structs import astuple

from mcts.arena.measures import SCORE, measures
from mcts.arena.referee import PlayedGame, Side
from mcts.arena.report import cells, one_line
from mcts.arena.results import Results, Row

_LATEX = str.maketrans(
    {special: f"\\{special}" for special in "#$%&_{}"}
    # After the \\ that ends a row, [ and * would be its arguments.
    | {special: f"{{{special}}}" for special in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "`": r"\textasciigrave{}",
        "'": r"\textquotesingle{}",
        '"': r"\texttt{\char34}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "-": "-{}",
        "–": "--{}",
        "±": r"$\pm$",
        "≤": r"$\leq$",
        "≥": r"$\geq$",
        "√": r"$\surd$",
        "µ": r"$\mu$",
    }
)


def numbers(results: Results) -> list[list[Any]]:
    plan, score = results.plan, measures(results.plan)[SCORE].of

    def named(row: Row) -> dict[str, Any]:
        found: dict[str, Any] = {"player": row.player} | ({} if plan.solo else {"opponent": row.opponent})
        found |= {f"swept_{each.parameter}": row.swept.get(each.parameter) for each in plan.experiment.sweeps}
        found |= {"games": row.games, **row.total._asdict()}
        for name, interval in {"win_rate": row.win_rate, "elo": row.elo, "score": score(row)}.items():
            found |= zip((name, f"{name}_low", f"{name}_high"), interval or (), strict=False)
        return (
            found
            | {name: getattr(row, name) for name in ("seconds_per_decision", "iterations_per_decision")}
            | (_forfeits(row) if any(each.forfeits for each in results.rows) else {})
        )

    rows = [named(row) for row in (*results.rows, *results.standings)]
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def _forfeits(row: Row) -> dict[str, Any]:
    return {
        "forfeits": row.forfeits,
        "decided_by_forfeits": row.decided_by_forfeits,
        "forfeit_causes": "; ".join(f"{each.player}: {each.cause}" for each in row.forfeited),
    }


def games(results: Results) -> list[list[Any]]:
    plan = results.plan
    seats = ["first_", "second_", *(f"seat{seat + 1}_" for seat in range(2, len(plan.seats)))]
    per_seat = [prefix + name for prefix in ([""] if plan.solo else seats) for name in Side.__struct_fields__]
    swept = [sweep.parameter for sweep in plan.experiment.sweeps]
    header = ["game", "row", "number", "pair", *(f"swept_{name}" for name in swept), *per_seat]
    header += ["ending", "reason", "opening_seed", "dice_seed", "opening", "moves"]

    def row(game: PlayedGame) -> list[Any]:
        return [
            plan.experiment.game,
            game.pairing + 1,
            game.number + 1,
            game.pair + 1,
            *(results.rows[game.pairing].swept.get(name) for name in swept),
            *(value for side in game.sides for value in astuple(side)),
            game.ending,
            game.reason,
            game.opening_seed,
            game.dice_seed,
            " ".join(game.moves[: game.opening]),
            " ".join(game.moves),
        ]

    return [header, *(row(game) for played in results.by_pairing for game in played)]


def markdown(results: Results) -> str:
    header, *rows = (
        [re.sub(r"[\\`*_\[\]<>|&~$#!:@^{}]", r"\\\g<0>", one_line(cell)) for cell in row]
        for row in cells(results)
    )
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))


def latex(results: Results) -> str:
    """A tabular that needs no package."""
    table = cells(results)
    header, *rows = (" & ".join(one_line(cell).translate(_LATEX) for cell in row) + r" \\" for row in table)
    begin = rf"\begin{{tabular}}{{{'l' * len(table[0])}}}"
    return "\n".join([begin, r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}", ""])
