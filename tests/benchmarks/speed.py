"""Plain `uct` against OpenSpiel's C++ MCTSBot: one thread, 20,000 iterations from the empty board."""

import mcts
from tests.benchmarks import peer

if __name__ == "__main__":
    for name in ("hex", "tictactoe"):
        ours, theirs, ratio = peer.compare(mcts.new_game(name), peer.load(name))
        print(f"{name:10} ours {ours:>11,.0f}/s   OpenSpiel {theirs:>9,.0f}/s   ratio {ratio}")
