"""The dungeon's `crypt`, monsters awake: win rates, kinds of playout at equal time, and speed against Hex."""

import argparse
import statistics

import mcts
from mcts import arena
from mcts.arena import Experiment, Player
from mcts.arena.report import percent

EQUAL_TIME = 0.005  # seconds a decision


def win_rates(variants, games, budget, *, dice):
    players = tuple(Player(variant, variant) for variant in variants)
    results = arena.run(Experiment("dungeon", players, games, options={"dice": dice}, budget=budget, seed=1))
    for variant, row in zip(variants, results.rows, strict=True):
        print(
            f"dice {'on ' if dice else 'off'} {variant:9} {budget}: {percent(row.win_rate)} of {row.games} games, "
            f"{row.iterations_per_decision:,.0f} iterations a decision, {row.endings}",
            flush=True,
        )


def biased():
    win_rates(["biased"], 200, {"iterations": 1000}, dice=False)
    win_rates(["biased"], 1000, {"iterations": 1000}, dice=True)


def strongest():
    win_rates(["strongest"], 200, {"iterations": 20_000}, dice=True)


def equal_time():
    for dice in (False, True):
        win_rates(["uct", "multi", "biased"], 200, {"seconds": EQUAL_TIME}, dice=dice)


def speed():
    """Taking turns, so that noise hits both."""
    searches = ((mcts.new_game("dungeon"), "biased"), (mcts.new_game("hex"), "uct"))
    pairs = [
        [mcts.search(*each, iterations=20_000, seed=seed).rate for each in searches] for seed in range(16)
    ][1:]
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    ratio = statistics.median(a / b for a, b in pairs)
    print(f"dungeon biased {ours:,.0f}/s   Hex uct {theirs:,.0f}/s   ratio {ratio:.2f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, biased, equal_time, strongest)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    for name in [only] if only else parts:
        parts[name]()
