"""The cell numbers of the compact trace, and an exercise in reading it."""

from mcts.engine import SearchSettings
from mcts.games.hex.geometry import geometry
from mcts.position import Position
from mcts.teaching.exercises.answers import AllMoves, AnyMove, Number, OneOf
from mcts.teaching.exercises.exercise import (
    BoardPicture,
    Exercise,
    ExerciseRequest,
    Kind,
    Listing,
    Question,
    require,
    to_move,
)
from mcts.teaching.exercises.searches import introduction, run_stepper, settings_of
from mcts.teaching.exercises.syllabus import Numbering
from mcts.teaching.explanation import listing, node_name
from mcts.teaching.trace import compact_key, compact_trace


def cell_number(move: str, position: Position) -> str:
    """Return a move as the compact trace writes it: row × (size + 2) + column, both counted from 1."""
    if move == "swap":
        return move
    return str(int(move[1:]) * (position.options["size"] + 2) + ord(move[0]) - ord("a") + 1)


def _numbering_rule(position: Position) -> str:
    """Return the sentence that explains the cell numbers."""
    examples = ", ".join(f"{cell} is {cell_number(cell, position)}" for cell in ("a1", "b1", "a2"))
    return f"A cell is row·{position.options['size'] + 2} + column, both from 1: {examples}."


def reading(request: ExerciseRequest) -> Exercise:
    """Return an exercise that shows the compact trace of one iteration, and asks what happened in it."""
    position, moves = request.position, request.position.legal_moves()
    require("swap" not in moves, "the swap is still open")
    settings = settings_of(request, SearchSettings("classroom"), len(moves) + request.random.randint(0, 8))
    iteration = next(run_stepper(position, settings).iterations(1))
    choice, playout = iteration.selection[0], iteration.simulation
    assert playout is not None
    require(choice.reason == "score", "the root still has untried moves, so it needs more iterations")
    require(playout.ending == "played" and playout.rewards[0] in (0, 1), "no single game is played out")
    request.prefer(len(playout.moves) > 1)

    alternative = request.random.choice(
        [candidate for candidate in choice.candidates if candidate.move != choice.move]
    )
    require(not alternative.proven, "a move is proven")
    players, cells = position.facts.players, geometry(position.options["size"]).names
    line = (*playout.start, *playout.moves)
    movers_cells, mover = line[::2], players[choice.player]
    parent, winner = players[playout.player], players[playout.rewards.index(1.0)]
    lines = compact_trace(iteration, position)
    score = lines[0].split()[3 + moves.index(alternative.move)]
    numbers = {move: cell_number(move, position) for move in moves}
    trace = Listing(f"Iteration {iteration.number}, in the compact notation", tuple(lines))
    return Exercise(
        position,
        statement=(f"{introduction(position, settings)} Read the trace of the next.", *compact_key(position)),
        pictures=(BoardPicture(position, f"The root: {to_move(position)}"), trace),
        questions=(
            Question(
                "Which cell does selection take at the root?", AnyMove((choice.move,), cells), "such as b2"
            ),
            Question(
                f"What score does {alternative.move} have there?", Number(float(score), 0.051, 1), "a number"
            ),
            Question(
                f"Which cells does {mover} take in this iteration, in the tree and in the playout?",
                AllMoves(movers_cells, cells),
                "in any order",
            ),
            Question("Who wins the playout?", OneOf(players, winner)),
        ),
        solution=(
            f"The first line ends in {numbers[choice.move]}, which is {choice.move}. Its scores are those of "
            f"{listing(moves)}, in that order, so {alternative.move} has {float(score)}.",
            f"The last line's path is {node_name(playout.start)}"
            + (f", and the playout continues with {listing(list(playout.moves))}." if playout.moves else ".")
            + f" The players take turns, {mover} first, so {mover} gets {listing(list(movers_cells))}.",
            f"“{' '.join(lines[-1].split()[-2:])}” refers to {parent}, who moved into the leaf "
            f"{playout.start[-1]}. So {winner} wins.",
        ),
        solution_pictures=(
            BoardPicture(position, "The cells' numbers", labels=numbers),
            BoardPicture(position, "The iteration's moves, in order", ghosts=line),
            trace,
        ),
        search=settings,
    )


NUMBERING = Numbering(cell_number, _numbering_rule)
KIND = Kind("trace", "Reading a trace", "One iteration in the compact notation", reading, range(5, 8))
