"""The swap rule: White should take over exactly the winning openings, and Black should open near their border."""

import json
from pathlib import Path

import mcts

OPENINGS = json.loads(
    (Path(__file__).parents[1] / "games" / "hex" / "data" / "winning-openings.json").read_text()
)
ITERATIONS = 20_000


def search(position, iterations=ITERATIONS, seed=1):
    return mcts.search(position, "strongest", iterations=iterations, seed=seed)


if __name__ == "__main__":
    for size in (5, 6, 7, 8):
        start = mcts.new_game("hex", size=size, swap=True)
        moves = start.legal_moves()[: (size * size + 1) // 2]  # the rest are these, turned half round
        wrong = [
            move
            for move in moves
            if (search(start.play(move)).best == "swap") != (move in OPENINGS[str(size)])
        ]
        print(
            f"{size}×{size}: right after {len(moves) - len(wrong)} of {len(moves)} openings; wrong after",
            *wrong,
        )
    for size in (7, 9, 11):
        found = [search(mcts.new_game("hex", size=size, swap=True), seed=seed).chosen for seed in range(4)]
        print(f"{size}×{size}: Black opens", ", ".join(f"{move.move} ({move.value:.0%})" for move in found))
