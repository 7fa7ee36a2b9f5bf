"""`strongest` against MoHex at equal time, one thread each: `hex_mohex PATH --size 9 --seconds 0.5 --games 100`."""

import argparse
import random
import shlex
import sys

import mcts
from mcts import arena
from mcts.arena.report import percent

OURS = arena.Player("strongest", "strongest")


def openings(size, seed):
    """Every first move, up to a half turn of the board, in a shuffled order. Each is played from both sides."""
    moves = mcts.new_game("hex", size=size).legal_moves()[: (size * size + 1) // 2]
    random.Random(seed).shuffle(moves)
    return tuple(moves)


def match_arguments(description, size, seconds, games):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--size", type=int, default=size)
    parser.add_argument("--seconds", type=float, default=seconds, help="for each move")
    parser.add_argument("--games", type=int, default=games)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--store", help="a results file: each game is kept as it ends, and a second run resumes"
    )
    return parser


def play(opponents, arguments, ours=OURS):
    def show(progress):
        if progress.done:
            row = next(row for row in reversed(progress.results.rows) if row.games)
            print(f"{row.opponent}: {row.total}, {percent(row.win_rate)}", file=sys.stderr, flush=True)

    experiment = arena.Experiment(
        "hex",
        (ours, *opponents),
        arguments.games,
        options={"size": arguments.size},
        budget={"seconds": arguments.seconds},
        gauntlet=True,
        openings=openings(arguments.size, arguments.seed),
        seed=arguments.seed,
    )
    results = arena.run(experiment, store=arguments.store, progress=show)
    print(arena.table(results))
    for row in results.rows:
        print(
            f"Against {row.opponent}: {row.iterations_per_decision:,.0f} iterations a move, {row.forfeits} forfeits"
        )


def main():
    parser = match_arguments(__doc__, size=9, seconds=0.5, games=100)
    parser.add_argument("path", help="the mohex program")
    arguments = parser.parse_args()
    mohex = arena.Player(
        "MoHex",
        command=f"{shlex.quote(arguments.path)} --quiet --use-logfile=false --seed {{seed}}",
        setup=(
            "param_mohex max_time {seconds}",
            "param_mohex extend_unstable_search 0",
            "param_mohex num_threads 1",
        ),
    )
    play([mohex], arguments)


if __name__ == "__main__":
    main()
