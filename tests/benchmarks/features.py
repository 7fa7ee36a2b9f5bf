"""What each feature of `strongest` is worth: it is compared with itself with that one left out.

python -m tests.benchmarks.features [GAME...]
"""

import sys

import mcts
from mcts import arena
from mcts.arena import Experiment, Player
from mcts.arena.statistics import mean
from mcts.games.shutthebox import regret

SEED = 101  # none of the sweeps that chose the features used it
SOLO = ("dungeon", "shutthebox")
RANDOM, UCB = {"policy": "random"}, {"selection": "ucb"}
NO_SOLVER, NO_REUSE, NO_SHARING = {"solver": False}, {"reuse": False}, {"transpositions": False}

# For each game: its options, the games for each feature, the budget, and how to leave each feature out.
TRIALS = {
    "hex": (
        {"size": 9},
        200,
        {"seconds": 0.1},
        {
            "pattern playouts": RANDOM,
            "pattern priors": {"prior_bias": 0.0},
            "virtual connections": {"examine_after": None},
            "RAVE": {"rave": 0.0, "selection": "puct", "exploration": 1.0, "prior_bias": 0.0},
            "tree reuse": NO_REUSE,
        },
    ),
    "isolation": (
        {},
        200,
        {"seconds": 0.005},
        {
            "cut-off playouts": {"playout_depth": None},
            "solver": NO_SOLVER,
            "tree reuse": NO_REUSE,
        },
    ),
    "tictactoe": (  # any time that can be measured solves it, so this budget is in iterations
        {},
        4000,
        {"iterations": 12},
        {"biased playouts": RANDOM, "PUCT": UCB, "solving": {**NO_SOLVER, **NO_SHARING, "backup": "average"}},
    ),
    "dungeon": (
        {},
        300,
        {"seconds": 0.005},
        {
            "biased playouts": RANDOM,
            "PUCT": {**UCB, "exploration": 0.3},
            "shared states": NO_SHARING,
            "expected backups": {"backup": "average"},
        },
    ),
    "shutthebox": (
        {"tiles": 12},
        500,
        {"iterations": 20_000},
        {
            "shared states": NO_SHARING,
            "best backups": {"backup": "average"},
        },
    ),
}


def measure(game):
    options, games, budget, without = TRIALS[game]
    players = [Player(whole := "patterns" if game == "hex" else "strongest", whole)]
    players += [Player(f"no {name}", whole, changes) for name, changes in without.items()]
    results = arena.run(
        Experiment(game, tuple(players), games, options, budget, gauntlet=game not in SOLO, seed=SEED)
    )
    print(f"{game}, {budget}\n{arena.table(results)}", flush=True)
    if game == "shutthebox":  # exact regrets have far less noise than scores
        start = mcts.new_game(game, **options)
        for player, played in zip(players, results.by_pairing, strict=True):
            lost = mean([[regret(start.play(*each.moves))] for each in played])
            print(
                f"{player.name:25} loses {lost.value:.3f} points a game ({lost.low:.3f} to {lost.high:.3f})"
            )


if __name__ == "__main__":
    for name in sys.argv[1:] or TRIALS:
        measure(name)
