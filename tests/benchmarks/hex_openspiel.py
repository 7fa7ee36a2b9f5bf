"""`strongest` against OpenSpiel's C++ MCTSBot at equal time."""

from mcts import arena
from tests.benchmarks import peer
from tests.benchmarks.hex_mohex import match_arguments, play

SECONDS = 0.2


def openspiel_move(position, random):
    game = peer.load("hex", position.options["size"])
    state = game.new_initial_state()
    for move in position.history:
        state.apply_action(state.string_to_action(move))
    return state.action_to_string(peer.bot(game, 10**9, random.randrange(2**31), SECONDS).step(state))


if __name__ == "__main__":
    arguments = match_arguments(__doc__, size=11, seconds=SECONDS, games=50).parse_args()
    SECONDS = arguments.seconds
    play([arena.Player("OpenSpiel", function=openspiel_move)], arguments)
