"""How often a search picks a winning move: in the solved positions, and in new ones that our solver judges."""

import argparse
import json
import random
from pathlib import Path

import mcts
from mcts.arena.report import percent
from mcts.arena.statistics import win_rate
from mcts.games.hex import solve

SOLVED = Path(__file__).parents[1] / "games" / "hex" / "data" / "solved.jsonl"
SEARCHES = (("strongest", 2_000), ("patterns", 20_000), ("uct", 100_000))


def known_positions():
    for line in SOLVED.read_text().splitlines():
        options = json.loads(line)
        winning = options.pop("winning_moves")
        yield mcts.new_game("hex", **options), winning.__contains__


def new_positions(known, seed):
    """For each known position, one of the same size and number of stones in which the mover wins, though not
    with any of three moves drawn at random."""
    rng = random.Random(seed)
    for model, _ in known:
        size = model.options["size"]
        while True:
            position = mcts.new_game("hex", size=size)
            cells = rng.sample(position.legal_moves(), size * size - len(model.legal_moves()) + 3)
            try:
                position = position.play(*cells[3:])
            except ValueError:  # the game ended on the way
                continue
            wins = judge_of(position)
            if not position.is_over and solve(position).move and not any(map(wins, cells[:3])):
                yield position, wins
                break


def judge_of(position):
    return lambda move: solve(position.play(move)).winner == position.to_dict()["to_move"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    seed = parser.parse_args().seed
    known = list(known_positions())
    for name, positions in (("solved.jsonl", known), ("new positions", list(new_positions(known, seed)))):
        for variant, iterations in SEARCHES:
            found = [
                [wins(mcts.search(position, variant, iterations=iterations, seed=seed).best)]
                for position, wins in positions
            ]
            print(
                f"{name}, {variant} at {iterations:,}: {percent(win_rate(found))} of {len(found)}", flush=True
            )


if __name__ == "__main__":
    main()
