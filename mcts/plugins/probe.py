"""Random games that call every compiled method, as the search does. It compiles in a fraction of the time."""

import numpy as np

from mcts.game import CHANCE, NO_SHORTCUT, OVER, Floats, Game, Ints
from mcts.native import Stream, kernel, new_stream, random_below
from mcts.position import Position


def probe(position: Position, seed: int, *, compiled: bool) -> None:
    facts, state = position.facts, position.state
    play = _play if compiled else _play.python
    scratch = np.zeros(facts.scratch, np.int64)
    for shortcut in range(3):
        moves, odds, rewards = np.zeros(facts.moves, np.int64), np.zeros(facts.moves), np.zeros(facts.width)
        trail = np.zeros((facts.length, 2), np.int64)
        play(position.game, state.copy(), new_stream(seed), shortcut, moves, odds, rewards, scratch, trail)


@kernel
def _play(
    game: Game,
    state: Ints,
    stream: Stream,
    shortcut: int,
    moves: Ints,
    odds: Floats,
    rewards: Floats,
    scratch: Ints,
    trail: Ints,
) -> None:
    """Shortcut 1 is the game's own playout, 2 its expert one, and 0 a move at a time."""
    if shortcut == 1:
        game.playout(state, stream, scratch, trail)
    elif shortcut == 2:
        game.expert_playout(state, stream, scratch, trail)
    for _ in range(0 if shortcut else len(trail)):
        if game.to_move(state) == OVER:
            break
        count = game.legal_moves(state, moves)
        if game.to_move(state) == CHANCE:
            game.chances(state, moves[:count], odds[:count])
        else:
            game.weights(state, moves[:count], odds[:count], scratch)
            game.evaluate(state, rewards, scratch)
        stream[1] ^= game.key(state)  # unused, but it has to be a whole number
        move = game.random_move(state, stream)
        game.apply(state, moves[random_below(stream, count)] if move == NO_SHORTCUT else move)
    if game.to_move(state) == OVER:
        game.rewards(state, rewards)
