"""Parameters as the compiled loop reads them: one record of fixed type, so every variant shares one loop."""

from typing import NamedTuple

from mcts.engine.parameters import Parameters
from mcts.game import Facts
from mcts.native import by_reference

UNLIMITED = 2**62
NO_SWAP = -1

UCB, PUCT, EVEN = range(3)
ONE, ALL, ALL_SIMULATED = range(3)
RANDOM, BIASED, EXPERT = range(3)
AVERAGE, EXPECTED, BEST = range(3)


@by_reference
class Settings(NamedTuple):
    """The fields without a comment are those of `Parameters`."""

    selection: int
    exploration: float
    count_root: bool
    shuffle: bool
    rave: float
    prior_bias: float
    try_all_first: bool
    """Nothing estimates an untried move, so each is tried once before scores are compared."""
    expansion: int
    expand_after: int
    tree_depth: int
    spot_wins: bool
    examine_after: int
    playouts: int
    policy: int
    temperature: float
    playout_depth: int
    solver: bool
    backup: int
    best_reward: float
    swap: int
    """`Facts.swap`, or NO_SWAP."""
    shared: bool
    """Other threads use the same tree."""

    @staticmethod
    def of(parameters: Parameters, facts: Facts) -> "Settings":
        p = parameters
        return Settings(
            selection={"ucb": UCB, "puct": PUCT, "even": EVEN}[p.selection],
            exploration=float(p.exploration),
            count_root=p.bonus_visits == "root",
            shuffle=p.ties == "random",
            rave=float(p.rave),
            prior_bias=float(p.prior_bias),
            try_all_first=p.selection == "even" or (p.selection == "ucb" and not p.rave),
            expansion={"one": ONE, "all": ALL, "all_simulated": ALL_SIMULATED}[p.expansion],
            expand_after=p.expand_after,
            tree_depth=min(p.tree_depth or UNLIMITED, facts.length),
            spot_wins=p.spot_wins,
            examine_after=p.examine_after or UNLIMITED,
            playouts=p.playouts,
            policy={"random": RANDOM, "biased": BIASED, "expert": EXPERT}[p.policy],
            temperature=float(p.temperature),
            playout_depth=UNLIMITED if p.playout_depth is None else p.playout_depth,
            solver=p.solver,
            backup={"average": AVERAGE, "expected": EXPECTED, "best": BEST}[p.backup],
            best_reward=float(facts.best_reward),
            swap=NO_SWAP if facts.swap is None else facts.swap,
            shared=p.threads > 1 and p.parallel == "shared",
        )
