"""What each first move is worth, by searches with the network."""

from collections.abc import Callable, Iterator

from mcts.engine import Search, resolve
from mcts.games.hex.levels import WITH_NETWORK
from mcts.games.hex.rules import SPEC
from mcts.position import Position

PASSES = (8, 300, 3_000)  # iterations: a rough map at once, and then better ones


def first_move_values(size: int, stopped: Callable[[], bool] = lambda: False) -> Iterator[dict[str, float]]:
    """Black's chance after each first move, without the swap. The map so far is given after each search."""
    start, values = Position.start(SPEC, {"size": size}), dict[str, float]()
    moves = start.legal_moves()
    for iterations in PASSES:
        parameters = resolve(SPEC, "puct", **WITH_NETWORK, iterations=iterations, seed=1)
        for move, twin in zip(moves[: (len(moves) + 1) // 2], reversed(moves), strict=False):
            search = Search(start.play(move), parameters)
            search.warm_up()
            while not search.finished:
                if stopped():
                    return
                search.run(seconds=0.05)
            values[move] = values[twin] = 1 - search.snapshot(lines=0).chosen.value
            yield dict(values)
