"""The Connect Four plug-in against OpenSpiel: the same rules, and the speed of plain `uct` from the empty board."""

from random import Random

import mcts
from mcts.plugins import load
from mcts.system.locations import resource
from tests.benchmarks import peer


def compare_rules(games):
    """Play random games in both, holding turns, moves and results equal. Returns the positions compared."""
    dice, game, compared = Random(1), peer.load("connect_four"), 0
    for _ in range(games):
        ours, theirs = mcts.new_game("connectfour"), game.new_initial_state()
        while not theirs.is_terminal():
            assert ours.to_move == theirs.current_player(), ours
            assert ours.legal_moves() == [str(column + 1) for column in theirs.legal_actions()], ours
            column = dice.choice(theirs.legal_actions())
            theirs.apply_action(column)
            ours = ours.play(str(column + 1))
            assert str(ours).split() == str(theirs).split(), ours
            compared += 1
        assert ours.rewards == tuple((result + 1) / 2 for result in theirs.returns()), ours
    return compared


if __name__ == "__main__":
    load(resource("examples/connect_four.py")).install()
    print(f"the rules agree in {compare_rules(games=3000):,} positions of 3,000 random games")
    ours, theirs, ratio = peer.compare(mcts.new_game("connectfour"), peer.load("connect_four"))
    print(f"ours {ours:,.0f}/s   OpenSpiel {theirs:,.0f}/s   ratio {ratio}")
