"""Shut the Box, alone on 12 tiles: exact regret a game, and the speed of `uct` against `uct` on 11×11 Hex."""

import argparse
import statistics

import mcts
from mcts import arena
from mcts.arena import Experiment, Player
from mcts.arena.statistics import mean
from mcts.games.shutthebox import regret
from tests.benchmarks import peer

PLAYERS = (Player("strongest", "strongest"), Player("uct"), Player("highest", script="highest"))


def regrets(games):
    start = mcts.new_game("shutthebox", tiles=12)
    results = arena.run(
        Experiment("shutthebox", PLAYERS, games, options={"tiles": 12}, budget={"iterations": 20_000})
    )
    for player, played in zip(PLAYERS, results.by_pairing, strict=True):
        lost = mean([[regret(start.play(*game.moves))] for game in played])
        print(f"{player.name:10} loses {lost.value:.4f} points a game ({lost.low:.4f} to {lost.high:.4f})")


def speed(iterations, rounds):
    """Taking turns, so that noise hits both."""
    box, hexagons = mcts.new_game("shutthebox", tiles=12).play("7"), mcts.new_game("hex")
    for position in (box, hexagons):
        mcts.search(position)
    pairs = [
        [peer.our_rate(each, iterations=iterations, seed=seed) for each in (box, hexagons)]
        for seed in range(rounds)
    ]
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    ratio = statistics.median(a / b for a, b in pairs)
    print(
        f"{iterations:>9,} iterations: Shut the Box {ours:,.0f}/s   Hex {theirs:,.0f}/s   ratio {ratio:.2f}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=500, help="0 measures only the speed")
    games = parser.parse_args().games
    speed(20_000, rounds=15)
    speed(1_000_000, rounds=3)
    if games:
        regrets(games)
