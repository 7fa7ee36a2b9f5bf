"""Two threads against one, with `uct` and `rave` on 11×11 Hex; and eight threads stopped at random on every game.

python -m tests.benchmarks.threads [speed] [match] [stress]
"""

import random
import statistics
import sys

import mcts
from mcts import arena
from mcts.engine import VARIANTS
from tests.benchmarks import peer
from tests.engine.test_threads import assert_consistent, stop_at_random
from tests.engine.truth import begin, first_decision


def speed():
    def rate(variant, **parameters):
        return mcts.search(mcts.new_game("hex"), variant, seconds=0.5, **parameters).rate

    for variant in ("uct", "rave"):
        ways = ({}, {"threads": 2}, {"threads": 2, "parallel": "independent"})
        _, *rounds = [[rate(variant, **way) for way in ways] for _ in range(10)]
        shared, apart = (peer.spread([rates[way] / rates[0] for rates in rounds]) for way in (1, 2))
        one = statistics.median(rates[0] for rates in rounds)
        print(f"{variant}: one thread {one:,.0f}/s; two on a shared tree {shared}; on a tree each {apart}")


def match():
    players = (arena.Player("Two threads", "rave", {"threads": 2}), arena.Player("One thread", "rave"))
    print(arena.table(arena.run(arena.Experiment("hex", players, games=100, budget={"seconds": 0.02}))))


def stress():
    dice, stops, iterations = random.Random(1), 0, 0
    for name in mcts.games.BUILT_IN:
        for variant in VARIANTS:
            for parallel in ("shared", "independent"):
                search = begin(first_decision(name), variant, threads=8, parallel=parallel, memory_mb=64)
                stop_at_random(search, dice, 20)
                assert_consistent(search)
                stops, iterations = stops + 20, iterations + search.iterations
    print(f"{stops:,} stops in {iterations:,} iterations: no virtual loss left, and all visits add up")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("speed", "match", "stress"):
        {"speed": speed, "match": match, "stress": stress}[part]()
