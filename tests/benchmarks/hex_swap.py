"""The swap rule: White should take over exactly the winning openings, and Black should open near their border."""

import json
from pathlib import Path

import mcts
from mcts.arena.report import percent
from mcts.arena.statistics import win_rate

OPENINGS = json.loads(
    (Path(__file__).parents[1] / "games" / "hex" / "data" / "winning-openings.json").read_text()
)
ITERATIONS = 4_000
SEED = 101


def search(position, seed=SEED):
    return mcts.search(position, "strongest", iterations=ITERATIONS, seed=seed)


def main():
    rights = []
    for size in (5, 6, 7, 8):
        start = mcts.new_game("hex", size=size, swap=True)
        moves = start.legal_moves()[: (size * size + 1) // 2]  # the rest are these, turned half round
        right = {
            move: (search(start.play(move)).best == "swap") == (move in OPENINGS[str(size)]) for move in moves
        }
        rights += right.values()
        print(f"{size}×{size}: wrong after", ", ".join(move for move in moves if not right[move]) or "none")
    print(
        f"Right after {sum(rights)} of {len(rights)} openings: {percent(win_rate([[each] for each in rights]))}"
    )
    for size in (7, 9, 11):
        found = [search(mcts.new_game("hex", size=size, swap=True), SEED + i).chosen for i in range(4)]
        print(f"{size}×{size}: Black opens", ", ".join(f"{move.move} ({move.value:.0%})" for move in found))


if __name__ == "__main__":
    main()
