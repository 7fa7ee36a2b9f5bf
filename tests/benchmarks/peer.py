"""OpenSpiel, the independent peer: its games, and its C++ MCTSBot set to do what our `uct` does."""

import math
import statistics
import time

import pyspiel

import mcts


def load(name, size=11):
    if name == "hex":
        return pyspiel.load_game("hex", {"board_size": size})
    return pyspiel.load_game({"tictactoe": "tic_tac_toe"}.get(name, name))


def bot(game, simulations, seed=0, seconds=-1):
    """One rollout and no solving. Its rewards span 2 where ours span 1, so its c is twice ours."""
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    limit = {"max_wall_clock_time": seconds} if seconds > 0 else {}
    return pyspiel.MCTSBot(game, evaluator, 2 * math.sqrt(2), simulations, 4000, False, seed, False, **limit)


def rate(work, iterations):
    start = time.perf_counter()
    work()
    return iterations / (time.perf_counter() - start)


def our_rate(position, variant="uct", iterations=20_000, seed=0, **parameters):
    """Iterations a second of a whole `mcts.search` call, set-up and report included. Compile first."""
    return rate(
        lambda: mcts.search(position, variant, iterations=iterations, seed=seed, **parameters), iterations
    )


def compare(position, game, iterations=20_000, rounds=7):
    """The median rates of both, ours first, and their ratio, taking turns so that noise hits both."""
    mcts.search(position, iterations=iterations)
    pairs = []
    for seed in range(rounds):
        peer = bot(game, iterations, seed)
        theirs = rate(lambda peer=peer: peer.step(game.new_initial_state()), iterations)
        pairs.append((our_rate(position, iterations=iterations, seed=seed), theirs))
    ours, theirs = zip(*pairs, strict=True)
    return statistics.median(ours), statistics.median(theirs), spread([a / b for a, b in pairs])


def spread(ratios):
    """The median and the range."""
    return f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
