"""Two threads against one, with three variants on 11×11 Hex; and eight threads stopped at random on every game.

python -m tests.benchmarks.threads [speed] [match] [stress]
"""

import os
import random
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import mcts
from mcts import arena
from mcts.engine import VARIANTS
from mcts.native import kernel, load_acquire, record, store_release
from tests.benchmarks import peer
from tests.engine.consistency import assert_consistent, stop_at_random
from tests.engine.truth import begin, first_decision

TURNS, HANDOVERS, NEAR = 9, 200_000, 110


@kernel
def answer(baton, turn):
    for each in range(turn, HANDOVERS, 2):
        while load_acquire(baton[0], "turn") != each:
            pass
        store_release(baton[0], "turn", each + 1)


def handover():
    """The nanoseconds that a write takes to reach the other core. A virtual machine's cores move about."""
    baton = np.zeros(1, record(turn="i8"))

    def pinned(turn):
        os.sched_setaffinity(0, [sorted(os.sched_getaffinity(0))[turn]])
        answer(baton, turn)

    started = time.perf_counter()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(pinned, range(2)))
    return (time.perf_counter() - started) * 1e9 / HANDOVERS


def speed():
    """In equal time two threads grow a larger tree, whose iterations cost more; so equal iterations are timed too."""
    for variant, iterations in (("uct", 800_000), ("rave", 300_000), ("strongest", 8_000)):
        for budget in ({"seconds": 0.5}, {"iterations": iterations}):
            compare(variant, budget)


def compare(variant, budget):
    def rate(**parameters):
        return mcts.search(mcts.new_game("hex"), variant, **budget, **parameters).rate

    def turn():
        one, before, shared, after = rate(), handover(), rate(threads=2), handover()
        return one, shared / one, rate(threads=2, parallel="independent") / one, (before, after)

    _, *turns = [turn() for _ in range(TURNS + 1)]
    one, shared, apart, waits = zip(*turns, strict=True)
    print(
        f"{variant}, {budget}: one thread {statistics.median(one):,.0f}/s; two on a shared tree "
        f"{peer.spread(shared)}; on a tree each {peer.spread(apart)}"
    )
    for name, near in (("under", True), ("over", False)):
        pairs = zip(shared, waits, strict=True)
        if ratios := [ratio for ratio, ends in pairs if {end < NEAR for end in ends} == {near}]:
            print(f"  shared, in {len(ratios)} turns with handovers {name} {NEAR} ns: {peer.spread(ratios)}")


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
