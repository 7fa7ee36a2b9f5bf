"""Alpha-beta against a search that prunes nothing."""

import dataclasses
import itertools
from concurrent.futures import CancelledError
from random import Random

import pytest

import mcts
from mcts import alphabeta
from tests.engine.truth import expectimax


def unpruned(position, player, depth):
    if position.is_over or depth == 0:
        return position.evaluate()[player]
    if position.to_move == mcts.CHANCE:
        return sum(p * unpruned(position.play(roll), player, depth) for roll, p in position.chances().items())
    depth -= position.to_move not in position.facts.automatic
    values = [unpruned(position.play(move), player, depth) for move in position.legal_moves()]
    return max(values) if position.to_move == player else min(values)


def decisions(name, options, count):
    random, position = Random(1), mcts.new_game(name, **options)
    while count:
        if position.is_over:
            position = mcts.new_game(name, **options)
        if position.to_move != mcts.CHANCE and len(position.legal_moves()) > 1 and random.random() < 0.4:
            yield position
            count -= 1
        position = position.play(random.choice(position.legal_moves()))


@pytest.mark.parametrize(
    ("name", "options", "depth"),
    [
        ("tictactoe", {}, 3),
        ("isolation", {"size": 4}, 3),
        ("hex", {"size": 3, "swap": True}, 2),
        ("shutthebox", {}, 2),
        ("shutthebox", {"players": 2, "tiles": 9}, 2),
        ("shutthebox", {"players": 3}, 2),
        ("dungeon", {"map": "cellar", "dice": False}, 2),
    ],
)
def test_pruning_changes_no_value_and_the_move_is_one_of_the_best(name, options, depth):
    for position in decisions(name, options, 4):
        player = position.to_move
        values = {move: unpruned(position.play(move), player, depth - 1) for move in position.legal_moves()}
        best = pytest.approx(max(values.values()))
        assert alphabeta.value(position, player, depth, *position.reward_range) == best
        assert values[alphabeta.choose(position, depth, Random(0))] == best


def test_deep_enough_it_is_exact():
    position = mcts.new_game("tictactoe").play("a1", "b1", "c3")
    for player in range(2):
        assert alphabeta.value(position, player, 6, 0, 1) == expectimax(position)[player]


def test_it_prunes():
    nodes, position = itertools.count(), mcts.new_game("tictactoe")
    alphabeta.value(position, 0, 4, 0, 1, lambda: next(nodes) < 0)
    assert next(nodes) < 9 * 8 * 7 * 6 / 3


@pytest.mark.parametrize("seed", range(5))
def test_it_takes_the_quickest_win_and_the_slowest_loss(seed):
    start = mcts.new_game("tictactoe")
    assert alphabeta.choose(start.play("a1", "b1", "b2", "a2"), 5, Random(seed)) == "c3"
    lost = start.play("a1", "b1", "b2")
    assert expectimax(lost) == (1, 0)
    assert alphabeta.choose(lost, 4, Random(seed)) == "c3"


def test_it_stops_at_the_first_node_after_it_is_cancelled():
    nodes = itertools.count()
    with pytest.raises(CancelledError):
        alphabeta.choose(mcts.new_game("tictactoe"), 100, Random(0), lambda: next(nodes) >= 50)
    assert next(nodes) == 51


def test_it_refuses_hidden_information_and_a_turn_of_the_dice():
    position = mcts.new_game("tictactoe")
    hidden = dataclasses.replace(position, facts=dataclasses.replace(position.facts, hides=True))
    with pytest.raises(ValueError, match="has hidden information"):
        alphabeta.choose(hidden, 1, Random(0))
    with pytest.raises(ValueError, match="no player's turn"):
        alphabeta.choose(mcts.new_game("shutthebox"), 1, Random(0))
