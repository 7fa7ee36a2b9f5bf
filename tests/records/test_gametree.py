import pytest

import mcts
from mcts.records import Node


@pytest.fixture
def root():
    return Node.starting_at(mcts.new_game("hex", size=5))


def test_a_different_move_starts_a_variation_and_the_same_move_keeps_its_node(root):
    end = root.play("a1", "b2", "c3")
    other = root.play("A1 ", "d4")
    assert [node.move for node in root.walk()] == [None, "a1", "b2", "c3", "d4"]
    assert root.end is end
    assert root.play("a1", "b2", "c3") is end
    assert other.position == mcts.new_game("hex", size=5).play("a1", "d4")
    assert [node.mover for node in other.line()] == [None, 0, 1]


def test_an_illegal_move_leaves_the_tree_alone(root):
    node = root.play("a1")
    with pytest.raises(ValueError, match="illegal"):
        node.play("a1")
    assert node.variations == []


def test_promote_and_remove(root):
    root.play("a1", "b2")
    side = root.play("e5", "b2")
    deeper = root.play("e5", "c3")
    deeper.promote()
    assert root.end is deeper
    assert deeper.remove().end is side
    with pytest.raises(ValueError, match="start"):
        root.remove()


def test_a_set_up_keeps_what_came_before_it(root):
    edited = mcts.new_game("hex", size=5, black=["c3", "c4"], to_move="white").play("a1")
    node = root.play("c3").set_up(edited)
    assert node.position == edited
    assert [step.move for step in node.path()] == [None, "c3", None, "a1"]
    assert root.play("c3").set_up(edited) is node


def test_a_very_deep_tree_needs_no_recursion(root):
    node = root
    for _ in range(20_000):
        node = Node(root.spec, node, setup={"size": 5})
    assert len(node.play("a1").line()) == len(list(root.walk())) == 20_002
