"""A game as a tree of moves, with variations and comments. Real trees are deep, so nothing here recurses."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from mcts.game import GameSpec
from mcts.position import Position
from mcts.records.annotations import Annotations


class Node:
    """A move, a chance outcome or a set-up. A game's root is a set-up: make it with `Node.starting_at`."""

    __slots__ = (
        "_annotations",
        "_position",
        "comment",
        "move",
        "parent",
        "setup",
        "sgf",
        "spec",
        "variations",
    )

    def __init__(
        self,
        spec: GameSpec,
        parent: "Node | None" = None,
        move: str | None = None,
        setup: Mapping[str, Any] | None = None,
    ) -> None:
        """Becomes its parent's last variation. Nothing is checked until `position` is asked for."""
        self.spec = spec
        self.parent = parent
        self.move = move
        """The name of the move or chance outcome; None for a set-up."""
        self.setup = setup
        """The options from which `new_game` makes a set-up's position; None for a move."""
        self.comment = ""
        self.sgf: Sequence[dict[str, list[str]]] = ()
        """SGF that the tree has no other place for, still escaped: this node's properties, such as a clock or the
        pass that a set-up stands for, and then any nodes after it that change nothing, such as a resignation."""
        self.variations: list[Node] = []
        """What was played next. The first is the main line."""
        self._position: Position | None = None
        self._annotations: Annotations | None = None
        if parent is not None:
            parent.variations.append(self)

    @classmethod
    def starting_at(cls, position: Position) -> "Node":
        """A new tree that leads to `position`, whose node is returned: the root, unless it has a history."""
        return cls(position.spec, setup=position.options).play(*position.history)

    @property
    def position(self) -> Position:
        """The position after this node, worked out when first asked for."""
        unknown, node = [], self
        while node._position is None and node.parent is not None and node.move is not None:
            unknown.append((node, node.move))
            node = node.parent
        if node._position is None:
            node._position = Position.start(node.spec, node.setup or {})
        position = node._position
        for node, move in reversed(unknown):
            position = node._position = position.play(move)
        return position

    @property
    def annotations(self) -> Annotations:
        """To read or to change. They are made when first asked for: a collection has millions of nodes."""
        if self._annotations is None:
            self._annotations = Annotations()
        return self._annotations

    @annotations.setter
    def annotations(self, annotations: Annotations) -> None:
        self._annotations = annotations

    def play(self, *moves: str) -> "Node":
        """The node after these moves. A move played here before keeps its node; a new one is a variation."""
        node = self
        for move in moves:
            position = node.position.play(move)
            name = position.last_move
            known = next((child for child in node.variations if child.move == name), None)
            node = known or Node(self.spec, node, move=name)
            node._position = position
        return node

    def set_up(self, position: Position) -> "Node":
        """The node of a position that does not follow from this one by play, such as an edited board."""
        options = position.options
        known = next((child for child in self.variations if child.setup == options), None)
        return (known or Node(self.spec, self, setup=options)).play(*position.history)

    @property
    def mover(self) -> int | None:
        """Who made this move: a player's number, `CHANCE`, or None for a set-up."""
        return None if self.move is None or self.parent is None else self.parent.position.to_move

    @property
    def name(self) -> str:
        """What to call it in a list of moves. A pass or a move out of turn is a set-up, but has its own name."""
        own = self.sgf[0] if self.sgf else {}
        written = own.get("B") or own.get("W") or ["Set-up" if self.parent else "Start"]
        return self.move or written[0]

    @property
    def root(self) -> "Node":
        return self.path()[0]

    @property
    def is_removed(self) -> bool:
        """Whether it, or a node before it, has been taken out of the tree."""
        return any(node.parent and node not in node.parent.variations for node in self.path())

    @property
    def end(self) -> "Node":
        """The last node of the main line from here."""
        node = self
        while node.variations:
            node = node.variations[0]
        return node

    def path(self) -> list["Node"]:
        """The nodes from the root to this one, both included."""
        nodes = [self]
        while (parent := nodes[-1].parent) is not None:
            nodes.append(parent)
        return nodes[::-1]

    def line(self) -> list["Node"]:
        """The whole game that passes through this node: its path, then its main line."""
        return self.end.path()

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, each before its variations, main lines first."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting.extend(reversed(node.variations))

    def promote(self) -> None:
        """Make the line through this node the main line."""
        for node in self.path():
            if node.parent is not None:
                node.parent.variations.remove(node)
                node.parent.variations.insert(0, node)

    def remove(self) -> "Node":
        """Take this node and all below it out of the tree, and return its parent."""
        if self.parent is None:
            raise ValueError("the start of a game cannot be removed")
        self.parent.variations.remove(self)
        return self.parent

    def __repr__(self) -> str:
        return f"<Node {self.move or 'set-up'}>"
