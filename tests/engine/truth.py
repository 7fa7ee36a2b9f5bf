"""Exact answers by brute force, and a view of a search's tree that the tests can compare."""

import functools

import mcts
from mcts.engine import Search, resolve
from mcts.engine.tree import NONE, ROOT, edges_of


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


def outline(search, node=ROOT):
    """The whole tree as nested tuples of moves, visits and totals."""
    tree = search.trees[0]
    return tuple(
        (int(tree.move[edge]), *tree.edges[edge].item()[:2], child != NONE and outline(search, child))
        for edge in edges_of(tree.nodes[node])
        for child in [int(tree.edges[edge].child)]
    )
