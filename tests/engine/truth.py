"""Exact answers by brute force, and a view of a search's tree that the tests can compare."""

import functools

import mcts
from mcts.engine import Search, resolve


@functools.cache
def expectimax(position):
    """Each player's reward when every mover takes what is best for them."""
    if position.is_over:
        return position.rewards
    if position.to_move == mcts.CHANCE:
        outcomes = [(p, expectimax(position.play(outcome))) for outcome, p in position.chances().items()]
        return tuple(sum(p * value[i] for p, value in outcomes) for i in range(len(position.facts.players)))
    values = (expectimax(position.play(move)) for move in position.legal_moves())
    return max(values, key=lambda value: value[position.to_move])


def value_of(position, move):
    return expectimax(position.play(move))[position.to_move]


def first_decision(name, **options):
    position = mcts.new_game(name, **options)
    while position.to_move == mcts.CHANCE:
        position = position.play(max(position.chances(), key=position.chances().get))
    return position


def begin(position, variant="uct", **parameters):
    return Search(position, resolve(position.spec, variant, **{"seed": 1, **parameters}))


def outline(search, line=()):
    """The whole tree as nested tuples of moves, visits and totals."""
    return _below(search.tree.follow(line))


def _below(node):
    return tuple((child.move, child.visits, child.wins, _below(child)) for child in node.children)
