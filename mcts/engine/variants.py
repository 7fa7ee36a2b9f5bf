"""Variants: named sets of parameters."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from mcts.engine.parameters import Parameters
from mcts.game import GameSpec
from mcts.schema import validate


@dataclass(frozen=True)
class Variant:
    title: str
    help: str
    settings: Mapping[str, Any]


VARIANTS = {
    "uct": Variant("UCT", "The textbook: one new child per iteration, random playouts, most visits.", {}),
    "flat": Variant(
        "Flat Monte Carlo",
        "No tree: random games are shared evenly among the moves, and the best mean is played.",
        {"selection": "even", "tree_depth": 1, "final": "mean"},
    ),
    "classroom": Variant(
        "Classroom",
        "As taught in the University of Alberta's CMPUT 355, and easy to follow by hand.",
        {"exploration": 0.3, "bonus_visits": "root", "ties": "first", "expansion": "all", "spot_wins": True},
    ),
    "multi": Variant("Multiple playouts", "Several playouts from each new node.", {"playouts": 8}),
    "biased": Variant(
        "Biased playouts", "Playout moves are drawn by the game's heuristic.", {"policy": "biased"}
    ),
    "cutoff": Variant(
        "Cut-off playouts", "Playouts stop early and the game's evaluation scores them.", {"playout_depth": 4}
    ),
    "solver": Variant("Solver", "Proven wins, draws and losses are passed up the tree.", {"solver": True}),
    "rave": Variant(
        "RAVE",
        "A move is also judged by the playouts in which it was played later: all moves as first.",
        {"rave": 3000.0, "exploration": 0.2, "expand_after": 4},
    ),
    "puct": Variant("PUCT", "The game's heuristic is a prior that guides selection.", {"selection": "puct"}),
    "strongest": Variant("Strongest", "The best measured combination for this game.", {}),
}


def resolve(spec: GameSpec, variant: str = "uct", /, **overrides: Any) -> Parameters:
    """Checked parameters. Later values win: the default, the game's, the variant's, the caller's."""
    if not isinstance(variant, str) or variant not in VARIANTS:
        raise ValueError(f"unknown variant {variant!r}; there are: {', '.join(VARIANTS)}")
    tuned = {"strongest": spec.strongest, **spec.tuning}.get(variant, {})
    values = {**spec.defaults, **VARIANTS[variant].settings, **tuned, **overrides}
    return validate(Parameters, values, "parameter")


def formula(parameters: Parameters) -> str:
    """The score by which selection picks a move, with these parameters put in."""
    if parameters.selection == "even":
        return "fewest visits"
    total = "N" if parameters.bonus_visits == "parent" else "N(root)"
    terms = ["(1 − β)·mean + β·RAVE" if parameters.rave else "mean"]
    if parameters.exploration and parameters.selection == "puct":
        terms.append(f"{parameters.exploration:.3g}·prior·√{total} ÷ (n + 1)")
    elif parameters.exploration:
        terms.append(f"{parameters.exploration:.3g}·√(ln {total} ÷ {'(n + 1)' if parameters.rave else 'n'})")
    if parameters.prior_bias:
        terms.append(f"{parameters.prior_bias:.3g}·prior ÷ √(n + 1)")
    return " + ".join(terms)
