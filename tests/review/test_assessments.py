"""`mcts.records.review`, as the first release offered it."""

import itertools

import pytest
from mcts.records.review import assess_game

import mcts
from mcts.engine import resolve
from mcts.games.shutthebox.exact import exact_values
from mcts.records import Node
from tests.review.truth import expectimax, played_at_random


def reviewed(position, iterations=20_000, **more):
    line = [node.position for node in Node.starting_at(position).path()]
    parameters = resolve(position.spec, "strongest", iterations=iterations, seed=1)
    return line, list(assess_game(line, parameters, **more))


def minimax(position):
    """For X."""
    return expectimax(position)[0]


@pytest.mark.parametrize("seed", range(4))
def test_values_and_losses_are_those_of_minimax(seed):
    line, found = reviewed(played_at_random(mcts.new_game("tictactoe", x=["a1"], to_move="o"), seed))
    truth = [minimax(position) for position in line]
    assert [each.values for each in found] == [(value, 1 - value) for value in truth]
    assert [each.loss for each in found[:-1]] == [abs(a - b) for a, b in itertools.pairwise(truth)]
    for position, each in zip(line[:-1], found, strict=False):
        assert minimax(position.play(each.analysis.best)) == minimax(position)


def test_luck_is_kept_apart_from_mistakes():
    start = mcts.new_game("shutthebox", tiles=9, players=1)
    line, found = reviewed(start.play("9", "2+3+4", "8", "8", "3"), iterations=100_000)
    assert [each.mistake for each in found] == [False, True, False, False, False, False]
    assert [each.luck is not None for each in found] == [True, False, True, False, True, False]
    assert found[1].analysis.best == "9"
    for position, after, each in zip(line, line[1:], found, strict=False):
        exact = {move: score / 45 for move, score in exact_values(position).items()}
        if each.luck is None:
            assert each.loss == pytest.approx(max(exact.values()) - exact[after.history[-1]], abs=0.02)
        else:
            average = sum(chance * exact[roll] for roll, chance in position.chances().items())
            assert each.luck[0] == pytest.approx(exact[after.history[-1]] - average, abs=0.02)


def test_every_player_has_a_value_at_every_turn():
    end = played_at_random(mcts.new_game("shutthebox", tiles=9, players=3), seed=1)
    _, found = reviewed(end, iterations=3_000)
    assert all(sum(each.values) == pytest.approx(1, abs=0.15) for each in found)
    assert found[-1].values == end.rewards


def test_a_set_up_is_nobodys_mistake():
    line = [mcts.new_game("tictactoe"), mcts.new_game("tictactoe", o=["a1", "b2"], x=["c3"], to_move="o")]
    first, _ = assess_game(line, resolve(line[0].spec, "strongest", iterations=20_000))
    assert first.loss == 0


def test_it_stops_when_told():
    assert reviewed(mcts.new_game("tictactoe").play("a1"), stopped=lambda: True)[1] == []
