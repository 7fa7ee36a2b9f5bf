"""A compiled class in the engine: every feature gives what it gives with the Python class."""

import gc
import sys
import warnings
from dataclasses import dataclass, replace

import numpy as np
import pytest

import mcts
from mcts.adapters.compiler import compilation
from mcts.adapters.compiler.compilation import compile_class, obstacles_of
from mcts.engine import BatchedSearch, Search, resolve
from tests.adapters.compiler.games import first_decision, game_class
from tests.adapters.compiler.searches import finished, prepared
from tests.adapters.games import Coins, exact

DiceRace = game_class("dice_race")
ConnectFour = game_class("connect_four")
LARGEST_TAKE = 2


def both(cls):
    return first_decision(cls), first_decision(cls, compile=False)


@dataclass(frozen=True)
class Take:
    """Whoever takes the last match wins."""

    matches: int = 10
    to_move: int = 0

    def legal_moves(self):
        return [count for count in range(1, LARGEST_TAKE + 1) if count <= self.matches]

    def play(self, count):
        return Take(self.matches - count, 1 - self.to_move)

    @property
    def rewards(self):
        return self.to_move, 1 - self.to_move


@dataclass(frozen=True)
class Doubling:
    """A number passes 64 bits only after six particular moves, so random games are unlikely to show that."""

    number: int = 1
    steps: int = 0
    to_move = 0
    players = 1

    def legal_moves(self):
        return list(range(8)) if self.steps < 7 else []

    def play(self, move):
        return replace(self, number=self.number * 4096 if move == 5 else self.number, steps=self.steps + 1)

    @property
    def rewards(self):
        return [(self.number.bit_length() - 1) / 84]


@pytest.mark.parametrize(
    ("cls", "variant", "parameters"),
    [
        (Coins, "uct", {"solver": True}),
        (Coins, "biased", {}),
        (Coins, "puct", {"playout_depth": 2}),
        (ConnectFour, "rave", {}),
        (ConnectFour, "uct", {"expansion": "all", "playouts": 3}),
        (ConnectFour, "strongest", {}),
        (DiceRace, "uct", {}),
    ],
)
def test_the_search_is_that_of_the_python_class(cls, variant, parameters):
    compiled, python = (finished(position, variant, iterations=150, **parameters) for position in both(cls))
    assert compiled.state.compiled_adapters
    assert compiled.snapshot().moves == python.snapshot().moves


def test_a_proof_is_the_exact_value():
    search = finished(mcts.from_state(Coins()), iterations=10_000, solver=True)
    assert search.state.compiled_adapters
    assert search.tree.proof == pytest.approx(exact(Coins()))


def test_a_search_that_changes_to_the_compiled_class_half_way_gives_the_same_result():
    position = mcts.from_state(ConnectFour())
    compilation._outcomes.clear()
    search = Search(position, resolve(position.spec, iterations=200, seed=1))
    search.compilation._class.may_stay_python = lambda: search.iterations < 100
    search.run(100)
    assert not search.state.compiled_adapters
    search.finish()
    assert search.state.compiled_adapters
    assert search.snapshot().moves == finished(position, iterations=200).snapshot().moves


def test_an_evaluator_gets_the_users_own_states():
    def evaluator(positions):
        assert all(type(position.state) is ConnectFour for position in positions)
        return [0.9 if position.state.board[5][2] == 2 - position.to_move else 0.4 for position in positions]

    compiled, python = (
        finished(position, "puct", evaluator, iterations=100) for position in both(ConnectFour)
    )
    assert compiled.state.compiled_adapters
    assert compiled.snapshot().moves == python.snapshot().moves


def test_a_bot_keeps_the_same_tree():
    def play_three_moves(position):
        bot = mcts.Bot(iterations=200, seed=1)
        bot.prepare(position)
        for _ in range(3):
            analysis = bot.search(position)
            position = position.play(analysis.best)
        return analysis.moves, analysis.reused

    compiled, python = map(play_three_moves, both(ConnectFour))
    assert compiled == python
    assert compiled[1] > 0


@pytest.mark.parametrize("parallel", ["shared", "independent"])
def test_threads_share_the_work_and_find_the_win(parallel):
    position = mcts.from_state(ConnectFour())
    for move in "010101":
        position = position.play(move)
    search = finished(position, iterations=20_000, threads=2, parallel=parallel)
    assert search.state.threads_run_in_parallel
    assert all(search.state.threads.counts("iterations"))
    assert search.snapshot().best == "0"


def test_threads_are_reported_to_have_no_effect_on_a_class_that_does_not_compile():
    with pytest.warns(UserWarning, match="threads has no effect"):
        mcts.search(first_decision(game_class("isolation")), iterations=10, threads=2)


def batched_results(position, iterations):
    def evaluator(states, moves, counts):
        priors = np.ones((len(states), counts.max())) / counts[:, None]
        return priors, [[len(repr(state)) % 3 / 2] * players for state in states]

    players = len(position.facts.players)
    parameters = resolve(position.spec, selection="gumbel", iterations=iterations, seed=1)
    search = BatchedSearch(position, 3, parameters)
    children = [position.play(move).state for move in position.legal_moves()[-2:]]
    results = [search.search(states, evaluator) for states in ([position.state], children)]
    return search, [(result.moves, result.policy.tolist(), result.values.tolist()) for result in results]


def test_self_play_uses_the_compiled_class():
    (search, compiled), (_, python) = (batched_results(position, 20) for position in both(Take))
    assert search._compiled_adapter
    assert compiled == python


def test_a_number_beyond_64_bits_makes_the_search_continue_as_python():
    compilation._outcomes.clear()
    compiled, python = both(Doubling)
    assert obstacles_of(compiled.rules) == []
    with pytest.warns(UserWarning, match=r"continues as Python.*test_search.py, line \d+"):
        search = finished(compiled, iterations=4000, exploration=0.2)
    assert search.snapshot().moves == finished(python, iterations=4000, exploration=0.2).snapshot().moves
    assert obstacles_of(compiled.rules)


def test_self_play_continues_as_python_too():
    compilation._outcomes.clear()
    start = mcts.from_state(Doubling())
    assert obstacles_of(start.rules) == []
    for _ in range(5):
        start = start.play("5")
    with pytest.warns(UserWarning, match="continues as Python"):
        search, results = batched_results(start, 40)
    assert not search._compiled_adapter
    assert sorted(results[0][0][0]) == list("01234567")


def test_a_changed_constant_is_noticed(monkeypatch):
    assert finished(mcts.from_state(Take()), solver=True, iterations=5000).snapshot().best == "1"
    monkeypatch.setattr(sys.modules[__name__], "LARGEST_TAKE", 3)
    search = finished(mcts.from_state(Take()), solver=True, iterations=5000)
    assert search.state.compiled_adapters
    assert search.snapshot().best == "2"


def test_functions_with_different_keyword_defaults_do_not_share_their_code():
    for largest, best in ((2, "1"), (3, "2")):
        position = mcts.from_state(
            Take(), legal_moves=lambda state, *, most=largest: range(1, min(most, state.matches) + 1)
        )
        search = finished(position, solver=True, iterations=5000)
        assert search.state.compiled_adapters
        assert search.snapshot().best == best


def test_machine_code_can_be_freed_by_the_garbage_collector():
    compilation._outcomes.clear()
    cycle = [compile_class(mcts.from_state(Take()).rules)]
    cycle.append(cycle)
    compilation._outcomes.clear()
    del cycle
    assert gc.collect() > 0
    with warnings.catch_warnings(action="error"):
        assert prepared(mcts.from_state(Take()), iterations=10).finish().iterations == 10
