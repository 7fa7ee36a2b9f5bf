import functools
from collections import Counter
from itertools import combinations
from random import Random

import numpy as np
import pytest

import mcts
from mcts.engine import VARIANTS
from mcts.games.shutthebox import SPEC, box_values, exact_values, regret
from mcts.games.shutthebox.rules import OPEN

NEARLY_SHUT = ("9", "9", "8", "8", "7", "7", "6", "6", "5", "5", "4", "4")  # leaves 1, 2 and 3


def box(*moves, **options):
    return mcts.new_game("shutthebox", **options).play(*moves)


def random_game(dice, **options):
    position = box(**options)
    while not position.is_over:
        yield position
        moves = position.legal_moves()
        position = position.play(position.roll(dice) if position.chances() else dice.choice(moves))


def test_two_dice_have_their_odds():
    ways = Counter(str(first + second) for first in range(1, 7) for second in range(1, 7))
    assert box().to_move == mcts.CHANCE
    assert box().chances() == pytest.approx({roll: count / 36 for roll, count in ways.items()})


@pytest.mark.parametrize("tiles", [9, 12])
def test_the_moves_are_the_open_sets_that_add_up_to_the_roll(tiles):
    dice = Random(tiles)
    for _ in range(30):
        for position in random_game(dice, tiles=tiles, players=2, one_die=True):
            seen = position.to_dict()
            if seen["roll"]:
                sets = (s for n in range(1, 5) for s in combinations(seen["open"][seen["turn"]], n))
                expected = ["+".join(map(str, s)) for s in sets if sum(s) == seen["roll"]]
                assert sorted(position.legal_moves()) == sorted(expected)


def test_a_roll_that_does_not_fit_ends_a_solo_game_with_its_share_of_the_tiles():
    assert box("2", "2", "2").rewards == pytest.approx((2 / 45,))
    assert box("12", "12", "2", "2", "2", tiles=12).rewards == pytest.approx((14 / 78,))


def test_one_die_is_rolled_only_with_the_option_and_six_or_less_open():
    assert box(*NEARLY_SHUT, one_die=True).chances() == pytest.approx(dict.fromkeys("123456", 1 / 6))
    assert len(box(*NEARLY_SHUT).chances()) == 11
    assert len(box(*NEARLY_SHUT[:-2], "3", "3", one_die=True).chances()) == 11  # 1, 2 and 4 are open


def test_players_take_one_roll_each_and_skip_those_who_are_out():
    position = box("2", "2", "3", "3", "4", "4", "2", players=3)
    assert position.to_dict()["out"] == [True, False, False]
    assert position.play("5").to_move == 1
    assert position.play("5", "5", "6", "6", "7").to_move == 1


def test_the_highest_sum_wins_and_equal_sums_share():
    assert box("2", "2", "3", "1+2", "2", "2", players=2).rewards == (0, 1)
    assert box("3", "1+2", "2", "2", "3", "1+2", "2", "2", "2", players=3).rewards == (0.5, 0, 0.5)


def test_shutting_the_box_wins_at_once():
    both = [move for roll in NEARLY_SHUT[::2] for move in [roll] * 4]
    assert box(*both, "6", "1+2+3", players=2).rewards == (1, 0)


@pytest.mark.parametrize("options", [{"tiles": 10}, {"players": 0}, {"players": 5}])
def test_bad_options_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        box(**options)


@pytest.mark.parametrize(
    ("tiles", "shut", "means"),
    [(9, 7.143162, (33.8425, 33.6267, 24.5812)), (12, 0.362218, (42.9186, 42.6504, 28.2983))],
)
def test_the_dynamic_program_gives_the_known_figures(tiles, shut, means):
    assert 100 * box_values(tiles, goal="shut")[-1] == pytest.approx(shut, abs=5e-7)
    found = [box_values(tiles, strategy=name)[-1] for name in ("optimal", "highest", "random")]
    assert found == pytest.approx(means, abs=5e-5)


def test_the_known_chance_to_shut_the_box_with_one_die():
    assert 100 * box_values(9, True, goal="shut")[-1] == pytest.approx(9.761372, abs=5e-7)


@functools.cache
def final_scores(position, player):
    """The exact distribution of a player's score, through the public rules alone."""
    if position.is_over:
        return np.eye(79)[position.to_dict()["scores"][0]]
    moves = position.legal_moves() if player == "random" or position.chances() else None
    moves = moves or [SPEC.scripted[player](position, Random(0))]
    odds = position.chances() or dict.fromkeys(moves, 1 / len(moves))
    return sum(chance * final_scores(position.play(move), player) for move, chance in odds.items())


@pytest.mark.parametrize(("player", "mean"), [("optimal", 33.8425), ("highest", 33.6267)])
def test_scripted_players_reach_their_known_means_through_the_rules(player, mean):
    assert final_scores(box(), player) @ np.arange(79) == pytest.approx(mean, abs=5e-5)


def test_exact_values_of_rolls_average_to_the_value_of_the_box():
    position = box("9", "9", "8", "3+5", tiles=12, one_die=True)
    mean = sum(position.chances()[roll] * value for roll, value in exact_values(position).items())
    assert mean == pytest.approx(box_values(12, True)[position.state[OPEN]])
    assert exact_values(box("2", "2"))["2"] == 2
    assert exact_values(box("2", "2", "2")) == {}


def test_the_mean_regret_of_random_play_is_its_known_gap_to_optimal_play():
    dice, regrets = Random(5), []
    for _ in range(400):
        *_, last = random_game(dice)
        regrets.append(regret(last if last.chances() else last.play(*last.legal_moves())))
    assert np.mean(regrets) == pytest.approx(33.8425 - 24.5812, abs=1)


def test_the_evaluation_is_near_the_exact_value():
    dice, out, errors = Random(1), np.zeros(1), []
    for _ in range(60):
        for position in random_game(dice, tiles=12):
            if position.chances():
                position.game.evaluate(position.state, out, np.zeros(0, np.int64))
                errors.append(abs(78 * out[0] - box_values(12)[position.state[OPEN]]))
    assert np.mean(errors) < 2.5


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("players", [1, 3])
def test_every_variant_keeps_the_low_tiles(variant, players):
    analysis = mcts.search(box("9", players=players), variant, iterations=20_000, seed=1)
    assert analysis.best == "9"


def test_rave_keeps_the_low_tiles_whatever_the_seed():
    assert {mcts.search(box("9"), "rave", iterations=20_000, seed=seed).best for seed in range(20)} == {"9"}


def test_the_strongest_search_converges_to_the_exact_values():
    position = box("9", "9", "8", "8", "7", one_die=True)
    analysis = mcts.search(position, "strongest", iterations=200_000, seed=1)
    assert 45 * analysis.chosen.value == pytest.approx(max(exact_values(position).values()), abs=0.01)


def test_the_strongest_search_has_little_regret():
    dice, lost, games = Random(3), 0.0, 12
    for _ in range(games):
        for position in random_game(dice, tiles=12):
            if not position.chances():
                exact = exact_values(position)
                lost += max(exact.values()) - exact[mcts.search(position, "strongest", seed=1).best]
    assert lost / games < 0.15
