"""Each game's c for `rave`: a sweep at equal iterations.

With two seats, against `uct`; in Hex, which that never wins, against `rave` with a c of 0.2.

python -m tests.benchmarks.rave_c [GAME...]
"""

import sys

import mcts
from mcts import arena
from mcts.arena import Experiment, Player
from mcts.arena.statistics import mean
from mcts.games.shutthebox import regret

VALUES = (0.0, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)
TRIALS = {  # options, games, iterations
    "dungeon": ({}, 600, 2000),
    "isolation": ({}, 300, 500),
    "hex": ({"size": 7}, 200, 2000),
    "tictactoe": ({}, 1500, 60),
    "shutthebox": ({"tiles": 12}, 200, 5000),
}


def measure(game):
    options, games, iterations = TRIALS[game]
    players = [Player(f"c = {c}", "rave", {"exploration": c}) for c in VALUES]
    rival = {"dungeon": [], "shutthebox": [], "hex": [Player("rave", "rave", {"exploration": 0.2})]}.get(
        game, [Player("uct")]
    )
    budget = {"iterations": iterations}
    results = arena.run(Experiment(game, (*rival, *players), games, options, budget, gauntlet=bool(rival)))
    print(f"{game}, {budget}\n{arena.table(results)}", flush=True)
    start = mcts.new_game(game, **options)
    for player, played in zip(players, results.by_pairing if game == "shutthebox" else (), strict=False):
        lost = mean([[regret(start.play(*each.moves))] for each in played])
        print(f"{player.name:10} loses {lost.value:.3f} points a game ({lost.low:.3f} to {lost.high:.3f})")


if __name__ == "__main__":
    for name in sys.argv[1:] or TRIALS:
        measure(name)
