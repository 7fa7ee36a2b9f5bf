"""How long a collection of Hex games takes to list, and how quickly input past a limit is refused."""

import gc
import random
import string
import tempfile
import time
from pathlib import Path

from mcts.records import read_collection
from mcts.records.text import MAX_BYTES, MAX_GAMES, MAX_NESTING, MAX_NODES

MOVES = 60
"""A long game: those played on Little Golem are mostly resigned sooner."""


def little_golem_game(number, dice):
    cells = dice.sample(
        [a + b for a in string.ascii_lowercase[:13] for b in string.ascii_lowercase[:13]], MOVES
    )
    moves = "".join(f";{'WB'[index % 2]}[{cell}]" for index, cell in enumerate(cells))
    return (
        f"(;FF[4]EV[hex.ch.1]PB[first {number}]PW[second]SZ[13]RE[B]GC[ game #{number}]"
        f"SO[http://www.littlegolem.com]{moves};W[resign])\n\n"
    )


def timed(path, text):
    """Processor time: reading uses one thread, and other programs' load then does not count."""
    path.write_text(text)
    gc.collect()
    start = time.process_time()
    try:
        outcome = f"{len(read_collection(path).records):,} games"
    except ValueError as error:
        outcome = str(error).removeprefix(f"{path}: ")
    return time.process_time() - start, outcome


def main():
    dice = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "games.txt")
        for count in (1_250, 5_000, 20_000):
            seconds, outcome = timed(path, "".join(little_golem_game(n, dice) for n in range(count)))
            print(f"{seconds:6.2f} s  {outcome} of {MOVES} moves, {seconds / count * 1000:.2f} ms each")
        for text in (
            " " * (MAX_BYTES + 1),
            "(;" * (MAX_NESTING + 1),
            "(" + ";B[a1]" * (MAX_NODES + 1),
            "(;)" * (MAX_GAMES + 1),
            '{"nodes":' + "[" * 1_000_000,
        ):
            seconds, outcome = timed(path, text)
            print(f"{seconds:6.2f} s  {outcome}")


if __name__ == "__main__":
    main()
