"""Budgets and parameters at their extremes."""

import math
import subprocess
import sys
from typing import NamedTuple

import numpy as np
import pytest

import mcts
from mcts.engine import Parameters
from mcts.game import OVER, Facts, GameSpec
from mcts.schema import fields
from tests.engine.truth import begin


@pytest.mark.parametrize(
    "features", [{"playouts": 1000}, {"playouts": 1000, "expansion": "all_simulated", "threads": 2}]
)
def test_at_the_deadline_the_iteration_in_hand_is_cut_short(features):
    search = begin(mcts.new_game("hex", size=19), "biased", **features)
    for _ in range(400 if "expansion" in features else 1):  # until the root's children are expanded
        search.run(deadline=0, iterations=2)
    analysis = search.snapshot()
    assert analysis.playouts == analysis.iterations == search.tree.visits
    assert analysis.playout_depth <= 16
    assert all(0 <= move.value <= 1 for move in analysis.moves)


def test_a_time_budget_is_a_deadline_and_a_slice_is_not():
    position = mcts.new_game("hex", size=19)
    assert mcts.search(position, "biased", playouts=1000, seconds=0.001).playouts < 1000
    search = begin(mcts.new_game("hex", size=5), "biased", playouts=1000)
    search.run(seconds=1e-6)
    assert search.playouts == 1000


NUMBERS = [field for field in fields(Parameters) if field.kind == "float" and field.group != "Budget"]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("field", NUMBERS, ids=lambda field: field.name)
def test_the_least_and_greatest_values_give_numbers(field):
    for value in (field.low + 1e-300, field.low + 1e-39, field.high if field.name != "memory_mb" else 99):
        features = {"iterations": 500, "policy": "biased", "solver": True, "prior_bias": 1, field.name: value}
        for move in begin(mcts.new_game("tictactoe").play("a1", "b2"), **features).finish().snapshot().moves:
            assert not any(math.isnan(number) for number in move if isinstance(number, float)), (value, move)


@pytest.mark.skipif(sys.platform != "linux", reason="limits the address space")
def test_more_memory_than_can_be_had_is_one_line():
    code = (
        "import resource, sys; from mcts.cli import main; resource.setrlimit(resource.RLIMIT_AS, (2**33, 2**33)); "
        "sys.exit(main('search tictactoe --memory-mb 30000 --seconds 0.1'.split()))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    message = "mcts: this machine cannot reserve 30,000 MB for the tree: lower memory_mb\n"
    assert (done.returncode, done.stderr) == (2, message)


def test_a_hurry_does_not_outlast_its_position():
    search = begin(mcts.new_game("hex", size=5), "multi", iterations=3).finish()
    search.interrupt(hurry=True)
    search.advance(search.position.play("c3"))
    assert search.finish().playouts == 24


def test_a_small_tree_of_many_threads_can_be_copied_for_one_thread():
    position = mcts.new_game("hex", size=4)
    search = begin(position, iterations=128, memory_mb=0.1, threads=64).finish()
    search.state.keep_one_thread()
    assert search.copy().tree.visits == 128


class NoPass(NamedTuple):
    """After two moves, the player has no move, although the game is not over."""

    def facts(self):
        return Facts(("A", "B"), moves=2, length=4)

    def start(self):
        return np.zeros(1, np.int64)

    def to_move(self, state):
        return state[0] % 2 if state[0] < 4 else OVER

    def legal_moves(self, state, moves):
        moves[0], moves[1] = 0, 1
        return 0 if state[0] == 2 else 2

    def apply(self, state, move):
        state[0] += 1

    def rewards(self, state, out):
        out[0], out[1] = 1, 0

    def move_name(self, move):
        return "ab"[move]


@pytest.mark.parametrize(
    "parameters",
    [{}, {"policy": "biased"}, {"evaluator": lambda positions: [(0.5, 0.5)] * len(positions)}],
    ids=["random", "biased", "evaluator"],
)
def test_a_turn_without_moves_is_an_error(parameters):
    start = mcts.Position.start(GameSpec("nopass", "No pass", "", lambda _: NoPass(), compiled=False), {})
    with pytest.raises(ValueError, match="gave no moves, but its to_move does not say OVER"):
        mcts.search(start, iterations=50, **parameters)
