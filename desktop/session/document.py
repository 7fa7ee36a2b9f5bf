"""The game document: a tree of moves, the cursor in it, and the line that redo follows from there."""

from collections.abc import Callable, Iterator

from desktop.session.concession import KEY, Concession
from mcts import Position
from mcts.plugins import PluginError, faults
from mcts.records import Node, Record


@faults()
def playable(node: Node, *moves: str) -> None:
    """Raises a PluginError if the rules fail in this position, or in the one after these moves."""
    position = node.position.play(*moves)
    _ = position.legal_moves(), position.chances(), position.rewards


class Document:
    def __init__(self, node: Node) -> None:
        self.root = node.root
        self.info: dict[str, str] = {}  # what a file said about this game
        self.concession: Concession | None = None
        self.previous: Record | None = None  # the last game with moves in it that another replaced
        self._followed: dict[Node, Node] = {}  # the variation by which each node was last left
        self.go_to(node)

    @property
    def position(self) -> Position:
        return self.node.position

    @property
    def just_replaced(self) -> bool:
        """Whether this game has no moves yet, and took the place of one that had."""
        return self.previous is not None and not self.root.variations and self.concession is None

    def record(self) -> Record:
        conceded = self.concession.info(self.root) if self.concession else {}
        return Record(self.root, self.node, self.info | conceded)

    def open(self, record: Record) -> None:
        """Take another game, at the place where it was left or else at its end."""
        node = record.current or record.root.end
        while node.parent and node.is_removed:
            node = node.parent
        if node.root is not self.root and self.root.variations:
            self.previous = self.record()
        elif record is self.previous:
            self.previous = None
        self.root, self.info, self._followed = node.root, dict(record.info), {}
        self.concession = Concession.read(self.info, self.root)
        if self.concession is not None:  # `record` puts them back, unless it is taken back
            self.info = {key: text for key, text in self.info.items() if key not in (KEY, "result")}
        self.go_to(node)

    def go_to(self, node: Node) -> None:
        self.node = node
        while node.parent is not None:
            self._followed[node.parent] = node
            node = node.parent

    def play(self, move: str) -> bool:
        """Says whether the move is new to the tree. A PluginError leaves everything as it was."""
        playable(self.node, move)
        parent, known = self.node, len(self.node.variations)
        self.node = self._followed[parent] = parent.play(move)
        return len(parent.variations) > known

    def retreat(self) -> PluginError | None:
        """Step back from positions in which a plug-in fails, and say how it did. They stay in the tree."""
        fault = None
        while self.node.parent is not None:
            try:
                playable(self.node)
                break
            except PluginError as error:
                fault, self.node = error, self.node.parent
        return fault

    def before(self, wanted: Callable[[Position], bool]) -> Node | None:
        """The nearest earlier node whose position is wanted."""
        node = self.node.parent
        while node is not None and not wanted(node.position):
            node = node.parent
        return node

    def after(self, wanted: Callable[[Position], bool]) -> Node:
        """The nearest later node whose position is wanted, or else the end of the line."""
        line = [self.node, *self.ahead()]
        return next((node for node in line[1:] if wanted(node.position)), line[-1])

    def ahead(self) -> Iterator[Node]:
        """The nodes after this one, along the line last visited."""
        node = self.node
        while node.variations:
            followed = self._followed.get(node)
            node = followed if followed is not None and followed in node.variations else node.variations[0]
            yield node
