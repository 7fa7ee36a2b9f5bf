"""An iteration as lines of text: readable, or in the compact notation of the University of Alberta's CMPUT 355."""

import math

from mcts.engine import VARIANTS, Parameters, formula
from mcts.position import Position
from mcts.teaching.explanation import arithmetic, explain_expansion, explain_simulation, place, verdict
from mcts.teaching.iteration import Choice, Iteration, Line

SCORED = 9  # the most siblings whose sums are written out


def heading(position: Position, variant: str, parameters: Parameters) -> str:
    """What is searched, and how: enough to repeat it."""
    size = position.options.get("size")
    game = f"{position.spec.title} {size}×{size}" if size else position.spec.title
    player = position.facts.players[position.to_move or 0]
    return (
        f"{game}, {player} to move. {VARIANTS[variant].title}, seed {parameters.seed}, "
        f"score = {formula(parameters)}"
    )


def readable_trace(iteration: Iteration, position: Position, parameters: Parameters) -> list[str]:
    facts, lines = position.facts, [f"Iteration {iteration.number}"]

    def add(phase: str, text: str, *more: str) -> None:
        lines.extend([f"  {phase:9} {text}", *(f"{'':12}{line}" for line in more if line)])

    for choice in iteration.selection:
        add(
            "select",
            f"At {place(choice.at)}: {verdict(choice, facts, parameters)}",
            *_sums(choice, parameters),
        )
    if expansion := iteration.expansion:
        sums = _sums(expansion.choice, parameters) if expansion.choice else []
        add("expand", explain_expansion(expansion, facts, parameters).text, *sums)
    if iteration.simulation:
        told = explain_simulation(iteration.simulation, facts, parameters)
        results = ", ".join(": ".join(row) for row in told.rows)
        add("simulate", told.text, told.note.replace("\u00a0", " "), results)
    if iteration.backpropagation:
        changes = []
        for line, player, before, after, proved in iteration.backpropagation.updates:
            if player is None:
                change = f"{before.visits} → {after.visits} visits"
            else:
                change = f"{before} → {after} for {facts.players[player]}"
            changes.append(f"{place(line)}: {change}{', now proven' * proved}")
        add("back up", *changes)
    return lines


def _sums(choice: Choice, parameters: Parameters) -> list[str]:
    if choice.reason != "score":
        return []
    pairs = list(zip(choice.candidates, choice.counts, strict=True))
    if len(pairs) > SCORED:
        pairs = sorted(pairs, key=lambda pair: (pair[0].move != choice.move, -pair[0].score))[:SCORED]
    width, rest = max(len(move.move) for move, _ in pairs), len(choice.candidates) - len(pairs)
    sums = [
        f"{move.move:{width}}  {' '.join(filter(None, arithmetic(move, counts, choice, parameters)))}"
        for move, counts in pairs
    ]
    return sums + [f"and {rest} more, which score no higher"] * bool(rest)


def has_compact_trace(position: Position) -> bool:
    return position.name == "hex"


def compact_trace(iteration: Iteration, position: Position) -> list[str]:
    """A cell is row·(size + 2) + column, both from 1, and `*` is the root."""
    if not has_compact_trace(position):
        raise ValueError(f"the compact notation is for Hex, not for {position.spec.title}")

    def path(line: Line) -> str:
        return " ".join(["*", *(cell_number(move, position) for move in line)])

    lines = [
        f"trv_xpnd bu {path(choice.at)} {' '.join(map(_score, (each.score for each in choice.candidates)))} "
        f"{cell_number(choice.move, position)}"
        for choice in iteration.selection
    ]
    for line in iteration.expansion.added if iteration.expansion else ():
        lines.append(f"xpnd_nd {path(line[:-1])} > {cell_number(line[-1], position)}")
    if done := iteration.simulation:
        for move, reward in done.siblings or ((done.start[-1], done.rewards[done.player]),):
            shown = done.moves if move == done.start[-1] else ()
            roll = " ".join(["roll", *(cell_number(each, position) for each in shown)])
            outcome = {0.0: "loss", 1.0: "win"}.get(reward, f"{reward:.2f}")
            lines.append(f"sim {iteration.number}. {path((*done.start[:-1], move))} {roll} parent {outcome}")
    return lines


def cell_number(move: str, position: Position) -> str:
    if move == "swap":
        return move
    return str(int(move[1:]) * (position.options["size"] + 2) + ord(move[0]) - ord("a") + 1)


def _score(score: float) -> str:
    return "inf" if math.isinf(score) else "-" if score < -0.5 else f"{abs(score):.1f}".removeprefix("0")
