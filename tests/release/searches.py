"""Seeded searches, as the first release made them. To write `searches.jsonl`, run this file on that release."""

import json
from pathlib import Path

import mcts
from mcts.engine import VARIANTS, Search, resolve

RECORDED = Path(__file__).with_suffix(".jsonl")
POSITIONS = {
    "dungeon": ({}, []),
    "isolation": ({"size": 5}, []),
    "hex": ({"size": 5, "swap": True}, ["b2"]),
    "tictactoe": ({}, ["a1"]),
    "shutthebox": ({"players": 2}, ["7"]),
}
FEATURES = [
    {"expansion": "all_simulated", "spot_wins": True, "solver": True, "rave": 100},
    {"expansion": "all", "transpositions": True, "backup": "expected", "prior_bias": 1},
    {"selection": "puct", "rave": 50, "temperature": 0.5, "policy": "biased", "backup": "best"},
    {"policy": "expert", "expand_after": 3, "tree_depth": 3, "playouts": 2, "final": "mean"},
    {"solver": True, "examine_after": 20, "transpositions": True, "reuse": True, "memory_mb": 0.1},
]


def run(game, variant, parameters):
    """The root after a search, and after a second one two moves on, which may reuse the tree."""
    options, moves = POSITIONS[game]
    position = mcts.new_game(game, **options).play(*moves)
    search, roots = Search(position, resolve(position.spec, variant, **parameters)), []
    for _ in range(2):
        analysis = search.finish().snapshot()
        moves = {move.move: [move.visits, move.value] for move in analysis.moves}
        totals = ("best", "iterations", "playouts", "nodes", "reused", "proven")
        roots.append({name: getattr(analysis, name) for name in totals} | {"moves": moves})
        position = position.play(*analysis.line[:2])
        while position.to_move == mcts.CHANCE:
            position = position.play(position.legal_moves()[0])
        if position.is_over or not search.parameters.reuse:
            break
        search.advance(position)
    return roots


if __name__ == "__main__":
    with RECORDED.open("w") as file:
        for game in POSITIONS:
            for variant, features in [*((name, {}) for name in VARIANTS), *(("uct", f) for f in FEATURES)]:
                case = {"game": game, "variant": variant}
                case["parameters"] = {"iterations": 3000, "seed": 7, **features}
                if variant == "rave":  # a game may tune its c
                    case["parameters"]["exploration"] = resolve(mcts.new_game(game).spec, variant).exploration
                print(json.dumps(case | {"roots": run(**case)}, separators=(",", ":")), file=file)
