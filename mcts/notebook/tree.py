"""The most visited part of a search's tree as a picture, with the root on the left."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from mcts.game import CHANCE
from mcts.notebook.svg import INK, MUTED, PLAYERS, escape, picture, shortened, tag, text, width_of

MOST_NODES, DEEPEST, WIDEST = 22, 4, 5
BOX, PITCH, GAP, HEAD = (
    34,
    42,
    34,
    26,
)  # pixels: a node's height, and from row to row; between columns; the key
LONGEST_NAME = 16


class Branching(Protocol):
    """A `Node` of a search."""

    @property
    def move(self) -> str | None: ...
    @property
    def player(self) -> int | None: ...
    @property
    def visits(self) -> int: ...
    @property
    def value(self) -> float: ...
    @property
    def proven(self) -> bool: ...
    @property
    def children(self) -> Sequence["Branching"]: ...


@dataclass
class _Box:
    node: Branching
    depth: int
    hidden: list[Branching]
    """Its children that are not drawn, most visited first."""
    children: list["_Box"] = field(default_factory=list)
    y: float = 0

    @property
    def name(self) -> str:
        return shortened(self.node.move or "root", LONGEST_NAME)

    @property
    def numbers(self) -> str:
        node = self.node
        return f"{node.visits:,} · {'=' * node.proven}{node.value:.2f}" if node.visits or node.proven else "0"

    @property
    def colour(self) -> str:
        return _colour(self.node.player)


def picture_of(root: Branching, players: Sequence[str]) -> str:
    boxes = _most_visited(root)
    height = _place(boxes[0], HEAD)
    width = max(max(width_of(box.name) + 34, width_of(box.numbers, 11) + 12) for box in boxes)
    edges = [_edge(box, child, width, max(root.visits, 1)) for box in boxes for child in box.children]
    key, left = [], 0.0
    for player in sorted({box.node.player for box in boxes if box.node.player is not None}):
        name = "● " + ("Chance" if player == CHANCE else shortened(players[player], LONGEST_NAME))
        key.append(text(left, 7, name, 12, _colour(player), text_anchor="start"))
        left += width_of(name, 12) + 12
    return picture(
        "".join([*key, *edges, *(_node(box, width) for box in boxes)]),
        max(left, max(box.depth for box in boxes) * (width + GAP) + width),
        height,
        "visits · mean reward of whoever moved (= if proven); +n moves not drawn",
    )


def _colour(player: int | None) -> str:
    return MUTED if player in (None, CHANCE) else PLAYERS[(player or 0) % len(PLAYERS)]


def _most_visited(root: Branching) -> list[_Box]:
    boxes = [_Box(root, 0, list(root.children))]
    while len(boxes) < MOST_NODES:
        growing = [box for box in boxes if box.hidden and box.depth < DEEPEST and len(box.children) < WIDEST]
        if not growing:
            break
        parent = max(growing, key=lambda box: box.hidden[0].visits)
        node = parent.hidden.pop(0)
        boxes.append(_Box(node, parent.depth + 1, list(node.children)))
        parent.children.append(boxes[-1])
    return boxes


def _place(box: _Box, top: float) -> float:
    """Level with its first child, so that the best line runs straight across. Returns where the next row starts."""
    box.y, bottom = top + BOX / 2, top
    for child in box.children:
        bottom = _place(child, bottom)
    return max(bottom, top + PITCH)


def _edge(parent: _Box, child: _Box, width: float, most: int) -> str:
    end = child.depth * (width + GAP)
    bend = end - GAP / 2
    curve = f"M{end - GAP:.1f} {parent.y} C{bend:.1f} {parent.y} {bend:.1f} {child.y} {end:.1f} {child.y}"
    thickness = 1 + 7 * min(1, child.node.visits / most)
    return tag("path", d=curve, fill="none", stroke=child.colour, stroke_width=thickness)


def _node(box: _Box, width: float) -> str:
    x = box.depth * (width + GAP)
    parts = (
        tag("title", escape(box.node.move or "root")),
        tag("rect", x=x, y=box.y - BOX / 2, width=width, height=BOX, rx=6, fill="#fff", stroke=box.colour),
        text(x + 6, box.y - 7, box.name, fill=box.colour, text_anchor="start", font_weight="bold"),
        text(
            x + width - 5, box.y - 7, f"+{len(box.hidden)}" * bool(box.hidden), 10, MUTED, text_anchor="end"
        ),
        text(x + 6, box.y + 8, box.numbers, 11, INK, text_anchor="start"),
    )
    return tag("g", "".join(parts))
