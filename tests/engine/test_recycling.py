import gc

import numpy as np
import pytest

import mcts
from mcts.engine import Search, resolve
from mcts.engine.runtime import recycling
from mcts.engine.tree import EDGE_ARRAYS, NODE_ARRAYS
from tests.engine.truth import first_decision


def new_search(name, variant, **parameters):
    position = first_decision(name)
    return Search(position, resolve(position.spec, variant, iterations=300, seed=1, **parameters))


@pytest.fixture(autouse=True)
def every_block_is_recycled(monkeypatch):
    gc.disable()  # or another test's tree might be freed in the middle of this one
    recycling._spares.clear()
    monkeypatch.setattr(recycling, "MIN_BLOCK_BYTES", 0)
    yield
    gc.enable()


@pytest.mark.parametrize(
    ("name", "variant", "parameters"),
    [
        ("tictactoe", "uct", {}),
        ("tictactoe", "strongest", {}),
        ("tictactoe", "rave", {"threads": 2}),
        ("hex", "uct", {"memory_mb": 0.1}),
        ("shutthebox", "strongest", {}),
    ],
)
def test_a_recycled_tree_is_all_zeros(name, variant, parameters):
    search = new_search(name, variant, **parameters).finish()
    address = search.state.trees[0].nodes.ctypes.data
    del search
    assert len(recycling._spares) == 1
    tree = new_search(name, variant, **parameters).state.trees[0]
    assert tree.nodes.ctypes.data == address
    for array in NODE_ARRAYS | EDGE_ARRAYS:
        assert not np.asarray(getattr(tree, array)).view(np.uint8).any(), array


def test_a_tree_that_is_still_in_use_is_not_recycled():
    position = mcts.new_game("tictactoe")
    analysis = mcts.search(position, iterations=300, seed=1)
    root = analysis.tree
    del analysis
    visits = (
        Search(position, resolve(position.spec, iterations=300)).finish().state.trees[0].edges["visits"][:9]
    )
    expected = visits.copy()
    for seed in range(3):
        mcts.search(position, iterations=300, seed=seed)
    assert root.visits == 300
    assert (visits == expected).all()


def test_a_large_tree_goes_back_to_the_system(monkeypatch):
    monkeypatch.setattr(recycling, "MAX_KEPT_BYTES", 100)
    new_search("tictactoe", "uct").finish()
    assert not recycling._spares
