"""A position that plays with compiled code behaves exactly as one that interprets the rules."""

import copy
from random import Random

import pytest

import mcts
from mcts import array_rules, games
from mcts.native import Kernel
from mcts.position import IllegalMoveError, UnknownMoveError


def described(position):
    return (
        position.state.tolist(),
        position.to_move,
        position.legal_moves(),
        position.rewards,
        position.history,
    )


@pytest.mark.parametrize("name", games.BUILT_IN)
def test_random_games_are_the_same(name, monkeypatch):
    monkeypatch.setattr(array_rules, "MOVES_BEFORE_COMPILING", float("inf"))
    options = {"size": 4, "swap": True} if name == "hex" else {}
    starts = mcts.new_game(name, **options), mcts.new_game(name, **options)
    monkeypatch.setattr(array_rules, "_interpreted_moves", array_rules.Counter())
    starts[1].rules.prepare()
    array_rules._interpreted_moves.clear()
    compiled_moves = 0
    for seed in [*range(5)] * 2:  # a move is played by compiled code once the next moves' names are known
        plain, compiled = starts
        random = Random(seed)
        while not plain.is_over:
            move = plain.random_move(random)
            compiled_moves += bool(compiled.rules.play_by_name(compiled.state, move))
            assert not plain.rules.play_by_name(plain.state, move)
            plain, compiled = plain.play(move), compiled.play(move)
            assert (described(compiled), compiled.chances(), compiled) == (
                described(plain),
                plain.chances(),
                plain,
            )
            assert not compiled.state.flags.writeable
            assert described(starts[1].reached(plain.state, plain.history)) == described(plain)
    assert compiled_moves > 20


def test_the_positions_of_an_evaluator_share_the_roots_rules():
    """New rules would name every move again, and would not have the compiled code."""
    root, rules = mcts.new_game("tictactoe"), set()

    def evaluator(positions):
        rules.update(position.rules for position in positions)
        return [0.5] * len(positions)

    mcts.search(root, evaluator=evaluator, iterations=20)
    assert rules == {root.rules}


@pytest.mark.parametrize("name", games.BUILT_IN)
def test_evaluations_are_the_same(name, monkeypatch):
    line, random = [mcts.new_game(name)], Random(1)
    while len(line) < 12 and not line[-1].is_over:
        line.append(line[-1].play(line[-1].random_move(random)))
    values = []
    for threshold in (float("inf"), 0):
        monkeypatch.setattr(array_rules, "EVALUATIONS_BEFORE_COMPILING", threshold)
        values.append([value for position in line for value in position.evaluate()])
    assert values[1] == pytest.approx(values[0])


def test_prepared_rules_have_nothing_left_to_load(monkeypatch):
    monkeypatch.setattr(array_rules._evaluate, "_entry_points", {})  # an earlier test may have loaded it
    loaded, load = set(), Kernel.load
    monkeypatch.setattr(Kernel, "load", lambda self, types: loaded.add((self, types)) or load(self, types))
    position = mcts.new_game("isolation")
    position.rules.prepare()
    called, call = set(), Kernel.__call__
    monkeypatch.setattr(
        Kernel, "__call__", lambda self, *args: called.add(self.call(*args)[:2]) or call(self, *args)
    )
    position.play(position.legal_moves()[0]).evaluate()
    assert called
    assert called <= loaded


def test_bad_moves_are_refused_and_loosely_written_ones_are_played():
    start = mcts.new_game("tictactoe")
    start.rules.prepare()
    position = start.play("a1", "b1", "a2", "b2")
    with pytest.raises(IllegalMoveError, match="illegal"):
        position.play("a1")
    with pytest.raises(UnknownMoveError):
        position.play(["z9"])
    with pytest.raises(IllegalMoveError, match="the game is over"):
        position.play("a3", "c3")
    assert position.play(" C3 ").history[-1] == "c3"
    position.legal_moves().clear()
    assert copy.deepcopy(position).play("a3").rewards == position.play("a3").rewards == (1, 0)
