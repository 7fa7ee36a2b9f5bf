import random
import threading

import numpy as np
import pytest

import mcts
from mcts.engine.extensions import threads
from mcts.engine.memory import used
from mcts.engine.tree import FOREVER, NONE, OPEN, ROOT
from mcts.games import BUILT_IN
from tests.engine.truth import begin, first_decision


def stop_at_random(search, dice, times):
    for _ in range(times):
        timer = threading.Timer(dice.uniform(0, 0.004), search.interrupt)
        timer.start()
        search.run()
        timer.join()


def assert_consistent(search):
    """No virtual loss or half-made node is left, and every count agrees with those around it."""
    assert sum(int(tree.nodes[ROOT].visits) for tree in search.trees) == search.iterations
    assert sum(move.visits for move in search.snapshot().moves) == search.iterations
    for tree in search.trees:
        nodes, edges = (
            np.asarray(array[:n]) for array, n in zip((tree.nodes, tree.edges), used(tree), strict=True)
        )
        assert not edges["pending"].any()
        assert (nodes["edge_count"] >= 0).all()
        assert (edges["total"] <= edges["visits"] + 1e-6).all()
        running = np.concatenate([[0], edges["visits"].cumsum()])
        below = running[nodes["first_edge"] + nodes["edge_count"]] - running[nodes["first_edge"]]
        assert (below <= nodes["visits"]).all()
        arriving = np.bincount(edges["child"], edges["visits"], len(nodes))
        arriving[[NONE, ROOT]] = nodes["visits"][[NONE, ROOT]]
        if not search.snapshot().memory_full and not search.parameters.transpositions:
            assert (arriving == nodes["visits"]).all()
        assert_no_lost_write(search, tree, nodes, edges)


def assert_no_lost_write(search, tree, nodes, edges):
    """What selection reads of an edge, and a node's values, are what the counts and proofs make them."""
    assert not nodes["locked"].any()
    mean, count, closed = tree.mean[: len(edges)], tree.count[: len(edges)], edges["status"] != OPEN
    assert (count[closed] == np.float32(FOREVER)).all()
    chosen = ~closed & (tree.probability[: len(edges)] == 0 if len(tree.probability) else True)
    assert (count[chosen] == edges["visits"][chosen]).all()
    if search.parameters.backup == "average":
        assert (mean == (edges["total"] / np.maximum(edges["visits"], 1)).astype(np.float32))[chosen].all()
    if len(tree.values) and len(tree.proofs):
        proven = np.flatnonzero(nodes["proven"])
        assert (tree.values[proven] == tree.proofs[proven]).all()
    if len(tree.values) and search.parameters.backup == "average" and not search.proven:
        root = search.tree if len(search.trees) == 1 else None
        assert not root or root.values[root.to_move] == pytest.approx(
            root.wins / max(root.visits, 1), abs=1e-9
        )


@pytest.mark.parametrize("name", BUILT_IN)
def test_eight_threads_stopped_at_random_leave_counts_that_add_up(name):
    dice = random.Random(1)
    for variant, features in (
        ("uct", {}),
        ("rave", {"memory_mb": 0.3}),
        ("puct", {"transpositions": True, "solver": True, "backup": "expected"}),
        ("puct", {}),
        ("uct", {"parallel": "independent"}),
    ):
        search = begin(first_decision(name), variant, threads=8, **{"memory_mb": 32, **features})
        stop_at_random(search, dice, 4)
        assert_consistent(search)


@pytest.mark.parametrize("parallel", ["shared", "independent"])
def test_threads_share_an_iteration_budget_exactly(parallel):
    search = begin(mcts.new_game("hex", size=5), iterations=10_001, threads=3, parallel=parallel).finish()
    assert search.snapshot().thread_iterations == (3334, 3334, 3333)
    assert len(search.trees) == (1 if parallel == "shared" else 3)
    assert_consistent(search)


def test_a_virtual_loss_never_raises_a_mean():
    search = begin(mcts.new_game("tictactoe"), backup="best", iterations=2000).finish()
    tree = search.trees[0]
    before = tree.mean[:9].copy()
    for edge in range(9):
        threads.add_virtual_loss(tree, ROOT, edge)
    assert tree.mean[:9] == pytest.approx(before * tree.edges["visits"][:9] / (tree.edges["visits"][:9] + 1))


@pytest.mark.parametrize("count", [2, 7, 30])
def test_each_move_at_the_root_is_favoured_by_one_thread_and_only_slightly(count):
    search = begin(mcts.new_game("hex", size=5), iterations=50_000, threads=count).finish()
    tree, favours = search.trees[0], []
    for walk in search.crew.walks:
        walk.scores.fill(0)
        threads.favour_own_moves(tree, walk, count)
        favours.append(walk.scores[:25])
    assert (np.count_nonzero(favours, axis=0) == 1).all()
    assert (np.max(favours, axis=0) <= 0.25 / np.sqrt(tree.edges["visits"][:25])).all()


def test_moves_that_are_ruled_out_while_threads_run_stay_ruled_out():
    search = begin(mcts.new_game("hex", size=6), "strongest", threads=4, examine_after=10, iterations=6000)
    assert_consistent(search.finish())
    assert (search.trees[0].edges["status"][: used(search.trees[0])[1]] != OPEN).sum() > 100
