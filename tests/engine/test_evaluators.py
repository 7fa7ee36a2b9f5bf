"""Search with an evaluator, and Gumbel search, against exact values and against mctx."""

import math
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest

import mcts
from mcts.engine import BatchedSearch, Search, resolve
from mcts.teaching import Stepper
from mcts.teaching.explanation import explain
from tests.adapters.games import Bank, Coins, KuhnPoker, exact


def blank(positions):
    """Knows nothing."""
    middle = [sum(positions[0].reward_range) / 2] * len(positions[0].facts.players)
    return [[1] * len(each.legal_moves()) for each in positions], [middle] * len(positions)


def oracle(positions):
    return blank(positions)[0], [exact(each.state) for each in positions]


def begin(position, variant, evaluator, **parameters):
    return Search(position, resolve(position.spec, variant, seed=1, **parameters), evaluator)


def test_it_is_called_in_batches_with_real_positions_and_priors_in_move_order():
    start, sizes = mcts.new_game("tictactoe").play("b2"), []

    def evaluator(positions):
        sizes.append(len(positions))
        assert all(mcts.new_game("tictactoe").play(*each.history) == each for each in positions)
        assert len({each.history for each in positions}) == len(positions)
        return [np.arange(1, 1 + len(each.legal_moves())) for each in positions], blank(positions)[1]

    analysis = mcts.search(start, "puct", evaluator=evaluator, iterations=300, seed=1)
    priors = {move.move: move.prior for move in analysis.moves}
    assert [priors[move] for move in start.legal_moves()] == pytest.approx(np.arange(1, 9) / 36)
    assert analysis.iterations == analysis.tree.visits == sum(move.visits for move in analysis.moves) == 300
    assert (sizes[0], max(sizes)) == (1, 16)


@pytest.mark.parametrize("variant", ["puct", "gumbel", "uct"])
@pytest.mark.parametrize("state", [Coins(), Bank()], ids=["three players", "dice"])
def test_proofs_are_exact_with_an_evaluator_that_knows_nothing(state, variant):
    asked = {"solver": True, "backup": "best", "transpositions": True, "iterations": 20_000, "horizon": 50}
    search = begin(mcts.from_state(state), variant, blank, **asked).finish()
    if variant == "gumbel" and not search.proven:  # it need not look at every move
        assert search.tree.values == pytest.approx(exact(state), rel=0.1)
    else:
        assert search.tree.proof == pytest.approx(exact(state))
    assert not search.state.trees[0].edges["virtual_losses"].any()


def test_exact_values_give_the_best_move_at_once_and_the_tree_is_reused():
    position = mcts.from_state(Coins())
    search = begin(position, "gumbel", oracle, iterations=16, reuse=True, exploration=0)
    while not position.is_over:
        search.advance(position)
        best = search.finish().snapshot().best
        assert exact(position.play(best).state) == exact(position.state)
        assert search.snapshot().reused or not position.history
        position = position.play(best)


def test_a_full_tree_and_plain_python_change_nothing_that_must_add_up():
    position = mcts.new_game("shutthebox").play("7")
    warm, cold = (begin(position, "puct", blank, iterations=400, memory_mb=0.1) for _ in range(2))
    cold._may_stay_plain = lambda *_: True
    assert warm.finish().snapshot().moves == cold.finish().snapshot().moves
    assert warm.snapshot().memory_full
    assert warm.tree.visits == 400


@pytest.mark.parametrize(
    ("evaluator", "words"),
    [
        (lambda positions: None, r"must return \(priors, values\)"),
        (lambda positions: ([[1] * 3], [[0.5, 0.5]]), "gave 3 priors .* has 9 moves"),
        (lambda positions: ([[-1] * 9], [[0.5, 0.5]]), "must be probabilities"),
        (lambda positions: ([[1] * 9], [[0.5] * 3]), "for each of 2 players"),
        (lambda positions: [-0.5], "from 0 to 1 .* or for the player to move"),
        (lambda positions: [float("nan")], "from 0 to 1"),
        (lambda positions: 0.5, "an entry for all 1 positions"),
        (lambda positions: ([1] * 9, 0.5), "an entry for all 1 positions"),
        (lambda positions: [([1] * 9, 0.5)], "value .* must be numbers"),
        (lambda positions: ([{"a1": 1}], [0.5]), "leave out the legal move 'b1'"),
        (lambda positions: ([dict.fromkeys(range(9), 1)], [0.5]), r"by name. The keys are \[0, 1"),
        (lambda positions: ([[1] * 9], [[-1, 1]]), "from 0 to 1"),
        ("model.onnx", "either a function"),
    ],
)
def test_a_wrong_answer_is_named(evaluator, words):
    with pytest.raises(ValueError, match=words):
        mcts.search(mcts.new_game("tictactoe"), "puct", evaluator=evaluator, iterations=5)


def skewed(position):
    """Return unequal priors by name."""
    return {name: 1 + index for index, name in enumerate(position.legal_moves())}


@dataclass(frozen=True)
class Heap:
    """Nim with rewards of -1 and 1. The player to move loses if the stones are a multiple of 3."""

    stones: int = 40
    to_move: int = 0
    reward_range = (-1, 1)

    def legal_moves(self):
        return [take for take in (1, 2) if take <= self.stones]

    def play(self, move):
        return type(self)(self.stones - move, 1 - self.to_move)

    def rewards(self):
        return (1, -1) if self.to_move else (-1, 1)


def for_mover(position):
    return 1 if position.state.stones % 3 else -1


def for_both(position):
    value = -for_mover(position) if position.to_move else for_mover(position)
    return [value, -value]


def heap_moves(evaluator, **parameters):
    return mcts.search(
        mcts.from_state(Heap()), evaluator=evaluator, iterations=60, seed=1, **parameters
    ).moves


@pytest.mark.parametrize("batch", [1, 2, 16])
@pytest.mark.parametrize("container", [list, tuple, np.array])
@pytest.mark.parametrize("value", [for_mover, for_both, lambda position: [for_mover(position)]])
def test_every_form_of_values_gives_the_same_search(value, container, batch):
    def values(positions):
        return container([value(each) for each in positions])

    expected = heap_moves(
        lambda positions: (blank(positions)[0], list(map(for_both, positions))), batch=batch
    )
    assert heap_moves(values, batch=batch) == expected
    assert heap_moves(lambda positions: (blank(positions)[0], values(positions)), batch=batch) == expected
    assert expected[0].move == "1"  # it leaves 39


@pytest.mark.parametrize("priors", [{2: 3, 1: 1, 7: 9}, {"2": 3, "1": 1}, {"1": 1, 2: np.float32(3)}])
def test_priors_may_be_a_dictionary_by_move_or_by_name(priors):
    def answer(entry):
        return lambda positions: ([entry] * len(positions), list(map(for_mover, positions)))

    assert heap_moves(answer(priors)) == heap_moves(answer([1, 3]))


def test_priors_by_move_work_for_moves_without_eq():
    class Take:
        def __init__(self, count):
            self.count = count

    class ObjectHeap(Heap):
        def legal_moves(self):
            return list(map(Take, super().legal_moves()))

        def play(self, move):
            return super().play(move.count)

    def evaluator(positions):
        priors = [{move: move.count for move in each.state.legal_moves()} for each in positions]
        return priors, [0] * len(positions)

    analysis = mcts.search(mcts.from_state(ObjectHeap()), evaluator=evaluator, iterations=20)
    assert {move.move: move.prior for move in analysis.moves} == pytest.approx(
        {"Take(1)": 1 / 3, "Take(2)": 2 / 3}
    )


def test_an_ambiguous_answer_is_refused():
    class Cooperative(Heap):
        def rewards(self):
            return (1, 1)

    with pytest.raises(ValueError, match="two priors, by move and by name"):
        heap_moves(lambda positions: ([{1: 1, "1": 2, 2: 1}], [0]))
    with pytest.raises(ValueError, match="one player's gain is not the other's loss"):
        mcts.search(mcts.from_state(Cooperative()), evaluator=lambda positions: [0] * len(positions))
    with pytest.raises(ValueError, match="for each of 3 players, not"):
        mcts.search(mcts.from_state(Coins()), evaluator=lambda positions: [0] * len(positions))


def test_without_a_variant_an_evaluator_gets_puct_and_a_rule_that_ignores_priors_is_reported():
    def evaluator(positions):
        return list(map(skewed, positions)), [0.5] * len(positions)

    start = mcts.new_game("tictactoe")
    asked = {"evaluator": evaluator, "iterations": 50, "seed": 1}
    assert mcts.search(start, **asked).moves == mcts.search(start, "puct", **asked).moves
    assert mcts.Bot(**asked).search(start).moves == mcts.search(start, "puct", **asked).moves
    with pytest.warns(UserWarning, match="the priors have no effect: the ucb rule"):
        assert mcts.search(start, "uct", **asked).parameters.selection == "ucb"
    assert mcts.search(start, network=None, iterations=5).parameters.selection == "ucb"


def test_what_an_evaluator_displaces_is_said():
    with pytest.warns(UserWarning, match="playouts has no effect: the network takes the place"):
        mcts.search(mcts.new_game("tictactoe"), "multi", evaluator=blank, iterations=5)
    with pytest.raises(ValueError, match="hidden information"):
        mcts.search(mcts.from_state(KuhnPoker()).play("King", "Jack"), evaluator=blank)


def test_stepping_shows_an_evaluation_and_repeats_the_search(monkeypatch):
    def judge(states, moves, counts):
        return [[1 / len(row)] * len(row) for row in moves], [exact(state) for state in states]

    judge.calibration = None
    judge.encoding = SimpleNamespace(layout=SimpleNamespace(source="exact values"))
    monkeypatch.setattr("mcts.engine.runtime.state.network_evaluator", lambda *_: judge)
    position = mcts.from_state(Bank())
    parameters = resolve(position.spec, "gumbel", network="bank.npz", iterations=20, batch=1, seed=2)
    stepper = Stepper(position, parameters)
    stepper.search.compilation._may_stay_interpreted = lambda *_: True
    steps = list(stepper.iterations(20))
    assert stepper.search.snapshot().moves == Search(position, parameters).finish().snapshot().moves
    judged = steps[0].simulation
    assert judged.rewards == pytest.approx(exact(position.play(*judged.start).state))
    told = explain(
        type(steps[0])(1, steps[0].selection, steps[0].expansion, judged), position.facts, parameters
    )
    assert "The network evaluates" in told.text


@pytest.mark.parametrize(
    "start", [mcts.new_game("tictactoe"), mcts.from_state(Bank())], ids=["arrays", "objects"]
)
def test_a_batched_search_proves_each_root_with_one_leaf_of_each_in_a_batch(start):
    lines = [["a1", "b1", "b2", "a2"], ["b2", "b1", "a1", "c3", "a3"]]
    lines = (
        lines
        if start.facts.numbered
        else [["roll", "3", "stop", "roll", "3"], ["roll", "2", "stop", "roll", "3"]]
    )
    positions = [start.play(*line) for line in lines]

    def judge(states, moves, counts):
        assert len(states) <= 2
        return np.ones((len(states), max(counts))) / counts[:, None], np.full((len(states), 2), 0.5)

    forest = BatchedSearch(start, 3, resolve(start.spec, "gumbel", iterations=400, solver=True, seed=1))
    for _ in range(2):
        states = [each.state for each in positions]
        found = forest.search(np.array(states) if start.facts.numbered else states, judge)
        for row, position in enumerate(positions):
            truth = mcts.search(position, "solver", backup="best", iterations=2000, seed=1).tree
            move = found.moves[row][found.chosen[row]]
            move = start.game.move_name(move) if start.facts.numbered else move
            assert found.proven[row]
            assert found.values[row] == pytest.approx(truth.proof)
            after = position.play(move)
            assert (
                after.rewards
                or mcts.search(position, "solver", iterations=2000, seed=1).tree.proof == truth.proof
            )
            assert found.policy[row].sum() == pytest.approx(1)
            assert found.policy[row, found.chosen[row]] > 0


WIDTH, DEPTH = 5, 40


def mixed(key, salt):
    """A number from 0 to 1, the same in NumPy and in JAX."""
    return ((key * 7919 + salt * 3571) % 10007) / 10007


def child_key(key, move):
    return (key * 31 + move * 577 + 1) % 10007


@dataclass(frozen=True)
class Maze:
    """Two players alternate for longer than any search looks."""

    key: int
    depth: int = 0
    to_move = property(lambda self: self.depth % 2)
    rewards = (0.5, 0.5)

    def legal_moves(self):
        return list(range(WIDTH)) if self.depth < DEPTH else []

    def play(self, move):
        return Maze(child_key(self.key, move), self.depth + 1)


def maze_evaluator(positions):
    states = [each.state for each in positions]
    own = [mixed(state.key, 9) for state in states]
    priors = [
        [math.exp(3 * mixed(state.key * (move + 2) % 10007, move)) for move in range(WIDTH)]
        for state in states
    ]
    return priors, [(1 - v, v) if state.to_move else (v, 1 - v) for state, v in zip(states, own, strict=True)]


def test_gumbel_visits_and_chooses_as_mctx_does_on_the_same_logits_values_and_noise():
    mctx, jax = pytest.importorskip("mctx"), pytest.importorskip("jax")
    keys, moves, simulations, candidates = jax.numpy.arange(1, 13), jax.numpy.arange(WIDTH), 45, 4

    def outputs(key):
        return 3 * mixed(key[:, None] * (moves + 2) % 10007, moves), 2 * mixed(key, 9) - 1

    def step(_, __, action, key):
        key = child_key(key, action)
        logits, value = outputs(key)
        return mctx.RecurrentFnOutput(
            reward=0 * value, discount=0 * value - 1, prior_logits=logits, value=value
        ), key

    logits, value = outputs(keys)
    root = mctx.RootFnOutput(prior_logits=logits, value=value, embedding=keys)
    theirs = jax.jit(
        lambda: mctx.gumbel_muzero_policy(
            None, jax.random.PRNGKey(0), root, step, simulations, max_num_considered_actions=candidates
        )
    )()
    for row, key in enumerate(keys.tolist()):
        asked = {"iterations": simulations, "candidates": candidates, "batch": 1, "ties": "first"}
        search = begin(mcts.from_state(Maze(key)), "gumbel", maze_evaluator, **asked)
        search.prepare()
        search.state.trees[0].noise[:WIDTH] = theirs.search_tree.extra_data.root_gumbel[row]
        ours = search.finish().snapshot()
        found = sorted(ours.moves)
        assert [move.visits for move in found] == theirs.search_tree.children_visits[row, 0].tolist()
        assert [move.policy for move in found] == pytest.approx(theirs.action_weights[row].tolist(), abs=1e-3)
        assert ours.best == str(theirs.action[row])
