"""Games a second with two workers against one, on an otherwise idle machine.

The clock runs from the call to its return, so starting the workers and storing every game both count.
"""

import tempfile
import time
from pathlib import Path

from msgspec.structs import replace

from mcts import arena
from mcts.arena import Experiment, Player

MATCH = Experiment("hex", (Player("RAVE", "rave"), Player("UCT")), 100, {"size": 7}, {"iterations": 10_000})


def games_a_second(workers):
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        results = arena.run(MATCH, store=Path(folder, "results.sqlite"), workers=workers)
        rate = len(results.games) / (time.perf_counter() - started)
    print(f"{workers} worker(s): {rate:.2f} games a second; RAVE scored {results.rows[0].total}")
    return rate


def main():
    arena.run(replace(MATCH, games=2))  # fills the compile cache
    one, two = games_a_second(1), games_a_second(2)
    print(f"Two workers against one: {two / one:.2f} times")


if __name__ == "__main__":
    main()
