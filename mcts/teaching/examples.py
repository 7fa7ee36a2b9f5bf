"""Searches that are worth showing to a class. Each is only a position and settings: the search does the rest."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from mcts.position import Position
from mcts.registry import new_game


@dataclass(frozen=True)
class Example:
    title: str
    note: str
    """What to look at."""
    game: str
    options: Mapping[str, Any]
    iterations: int
    """How far the search has run when the example opens."""
    parameters: Mapping[str, Any]
    variant: str = "uct"
    moves: tuple[str, ...] = ()
    rival: Mapping[str, Any] = field(default_factory=dict)
    """If not empty, the example compares two searches, and the second has these parameters instead."""

    @property
    def position(self) -> Position:
        return new_game(self.game, **self.options).play(*self.moves)


_EARLY_GAME = {"x": ["a1"], "o": ["c1"]}

EXAMPLES = (
    Example(
        "The 2×2 worked example",
        "After four simulations only a2 has won. Step through the fifth: it scores the moves 0.35, 0.35, 1.35 "
        "and 0.35, gives a2 its children, and plays out from a1. The Trace page has the course's notation.",
        "hex",
        {"size": 2},
        4,
        {"seed": 62},
        "classroom",
    ),
    Example(
        "Tic-Tac-Toe: early game",
        "X wins with a2, a3 or c3. The centre is often given as the answer, but it only draws. It does win the "
        "most random games (0.761 against 0.733 for a3), so Flat Monte Carlo settles on it. The tree finds O's "
        "defence, and rightly does not.",
        "tictactoe",
        _EARLY_GAME,
        1000,
        {"seed": 1},
    ),
    Example(
        "Tic-Tac-Toe: must block",
        "O must block at c1. Under every other move, see X's visits pile up on c1, which wins at once. The "
        "block loses too against best play, only later: the Solver variant proves it.",
        "tictactoe",
        {"x": ["a1", "b1"], "o": ["a2"], "to_move": "o"},
        500,
        {"seed": 1},
    ),
    Example(
        "Tic-Tac-Toe: can win",
        "b3 wins at once, so it wins every simulation and gets the most visits. Two slower moves win as well. "
        "The bonus keeps sending a few visits to all the others.",
        "tictactoe",
        {"x": ["a1", "c1"], "o": ["b1", "b2"], "to_move": "o"},
        100,
        {"seed": 1},
    ),
    Example(
        "Exploration too low",
        "With c = 0 there is no bonus, so a move that loses its first playout is never tried again. The left "
        "search digs into the centre, which only draws. With c = 1.41 the right one finds a win: a2, a3 or c3.",
        "tictactoe",
        _EARLY_GAME,
        2000,
        {"seed": 1, "exploration": 0.0},
        rival={"exploration": 1.41},
    ),
    Example(
        "Exploration too high",
        "With c = 0.3 the visits gather on one move and the tree grows deep. With c = 50 the bonus drowns the "
        "means: every move gets about the same visits, and the tree stays shallow.",
        "hex",
        {"size": 4},
        2000,
        {"seed": 1, "exploration": 0.3},
        rival={"exploration": 50.0},
    ),
    Example(
        "Why two runs differ",
        "Only the seed differs. Early luck in the playouts steers the later visits, so the two searches like "
        "different moves. Drag the iterations up to 100,000, and they agree on the centre.",
        "tictactoe",
        {},
        60,
        {"seed": 1},
        rival={"seed": 2},
    ),
    Example(
        "A chance node",
        "After each way to shut a 4, the dice are rolled: those nodes are diamonds. Step on, and see that a roll "
        "is drawn by its probability and not picked by a score. A diamond's mean is the average over its rolls.",
        "shutthebox",
        {"tiles": 9, "players": 1},
        12,
        {"seed": 1},
        moves=("4",),
    ),
)
