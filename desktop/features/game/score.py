"""Lays a game tree out like a printed score: moves run on, and variations are indented below their fork."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from mcts.records import Node

DEEPEST_INDENT = 6


class Entry(NamedTuple):
    node: Node
    number: int
    """Counts moves, rolls and set-ups from the start."""
    level: int
    """0 on the main line, 1 in a variation of it, and so on."""
    left: int
    width: int


def name_of(node: Node) -> str:
    return node.move or ("Set-up" if node.parent else "Start")


def reading_order(root: Node) -> Iterator[tuple[Node, int, int, bool]]:
    """Each node with its number and level, and whether it starts a line: a move, its rivals, then its sequel."""
    yield root, 0, 0, True
    # A task is to write one node, or else what follows it.
    tasks = [(root, 0, 0, False, False)]
    while tasks:
        node, number, level, itself, fresh = tasks.pop()
        if itself:
            yield node, number, level, fresh
        elif node.variations:
            main, *others = node.variations
            tasks.append((main, number + 1, level, False, bool(others)))
            for other in reversed(others):
                tasks.append((other, number + 1, level + 1, False, False))
                tasks.append((other, number + 1, level + 1, True, True))
            tasks.append((main, number + 1, level, True, fresh))


def lay_out(root: Node, room: int, indent: int, measure: Callable[[Node, int], int]) -> list[list[Entry]]:
    """Lines of entries. A comment follows its move and takes the rest of that line."""
    lines: list[list[Entry]] = []
    left = room
    for node, number, level, fresh in reading_order(root):
        width = measure(node, number)
        if fresh or left + width * (3 if node.comment else 1) > room:
            lines.append([])
            left = indent * min(level, DEEPEST_INDENT)
        lines[-1].append(Entry(node, number, level, left, width))
        left = room if node.comment else left + width
    return lines
