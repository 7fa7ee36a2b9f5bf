"""`analysis.tree`."""

import pickle

import pytest

import mcts
from tests.engine.truth import expectimax, first_decision


def nodes(node):
    yield node
    for child in node.children:
        yield from nodes(child)


@pytest.mark.parametrize("name", ["tictactoe", "shutthebox"])
def test_the_tree_agrees_with_the_analysis_and_the_rules(name):
    position = first_decision(name)
    analysis = mcts.search(position, iterations=400, seed=1)
    root = analysis.tree
    assert (root.move, root.player, root.visits, len(list(nodes(root)))) == (None, None, 400, analysis.nodes)
    assert {c.move: (c.visits, c.value) for c in root.children} == {m[0]: m[1:3] for m in analysis.moves}
    assert root.value == pytest.approx(sum(move.value * move.visits for move in analysis.moves) / 400)
    for node in nodes(root):
        here, visits = position.play(*node.line), [child.visits for child in node.children]
        assert node.to_move == here.to_move
        assert visits == sorted(visits, reverse=True)
        assert sum(visits) == node.visits - (node is not root) or here.is_over
        assert [branch.move for branch in node.branches] in (
            [],
            sorted(here.legal_moves(), key=here.move_number),
        )
        for child in node.children:
            assert (child.player, child.probability) == (here.to_move, here.chances().get(child.move))
            assert child.value == child.wins / child.visits


def test_a_proven_node_has_the_exact_value_for_whoever_moved_into_it():
    position = mcts.new_game("tictactoe").play("a1", "b1", "c3")
    proven = [node for node in nodes(mcts.search(position, "solver", seed=1).tree) if node.proven]
    assert len(proven) > 20
    for node in proven:
        truth = expectimax(position.play(*node.line))
        assert (node.proof, node.value) == (
            truth,
            truth[position.to_move if node.player is None else node.player],
        )


def test_the_view_is_read_only_and_names_a_move_that_it_lacks():
    root = mcts.search(mcts.new_game("tictactoe"), iterations=50).tree
    with pytest.raises(AttributeError):
        root.visits = 0
    with pytest.raises(ValueError, match="no move 'b2' after b2"):
        root.follow(["b2", "b2"])


def test_a_pickled_analysis_leaves_its_tree_behind():
    analysis = mcts.search(mcts.new_game("tictactoe"), iterations=50)
    copy = pickle.loads(pickle.dumps(analysis))
    assert copy == analysis
    with pytest.raises(AttributeError, match="no tree"):
        copy.tree  # noqa: B018


def test_each_repr_is_one_short_line():
    position = mcts.new_game("hex", size=5)
    analysis = mcts.search(position, iterations=300)
    for thing in (position, analysis, analysis.tree, analysis.tree.children[0]):
        assert len(repr(thing)) < 80
        assert "\n" not in repr(thing)
    assert analysis.best in repr(analysis)
