"""How a game stands: its position, seats and modes, and what the search has found."""

from collections.abc import Sequence
from typing import Literal

from PySide6.QtCore import QObject, Signal

from desktop.session.history import History
from desktop.session.live import LiveSearch
from desktop.session.seats import PERSON, Lineup
from mcts import CHANCE, Position
from mcts.engine import Analysis
from mcts.players import SearchSettings
from mcts.records import Node, Record

Purpose = Literal["play", "hint", "analyse"]
HINT_SETTINGS = SearchSettings("strongest", {"seconds": 1.0})  # an easy level would give poor advice


class Situation(QObject):
    """The half of the controller that is read, and its signals. `Controller` adds the commands."""

    moved = Signal(object, str, object)
    """(before, move, after): a move or a roll was played. A view may `hold` the game to animate it."""
    jumped = Signal()
    """The position changed by anything but a move. Holds are void."""
    position_changed = Signal()
    tree_changed = Signal()
    """The game tree has a new node, or is another tree."""
    analysis_changed = Signal()
    lineup_changed = Signal()
    state_changed = Signal()
    """Anything that the status line or a command's availability depends on."""
    hovered_changed = Signal()
    resumed = Signal()
    """A suspension has ended."""
    failed = Signal(str)

    def __init__(self, position: Position, lineup: Lineup, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history = History(Node.starting_at(position))
        self.info: dict[str, str] = {}  # what a file said about this game
        self.previous: Record | None = None  # the last game with moves in it that another replaced
        self.lineup = lineup
        self.analysis: Analysis | None = None  # the latest; it stays on show after its move is played
        self.analysed: Position | None = None  # the position that it is about
        self.milestones: Sequence[Analysis] = ()  # earlier ones of the same search
        self.hint: str | None = None
        self.hovered: str | None = None
        self.purpose: Purpose | None = None  # of the search under way
        self.analysing = self.paused = False
        self.suspended = ""  # why a feature has stopped play
        self._active = self._looking_back = self._hurried = False
        self._asked: Purpose | None = None  # a search that the user wants of this position only
        self._holds: set[object] = set()
        self.live = LiveSearch(self)

    @property
    def root(self) -> Node:
        return self.history.root

    @property
    def node(self) -> Node:
        return self.history.node

    @property
    def position(self) -> Position:
        return self.history.node.position

    @property
    def current_analysis(self) -> Analysis | None:
        """The analysis, if it is of the position on the board."""
        return self.analysis if self.analysed is self.position else None

    @property
    def seated(self) -> list[int]:
        facts = self.position.facts
        return [player for player in range(len(facts.players)) if player not in facts.automatic]

    @property
    def mover(self) -> int | None:
        """The seated player who must now decide, if any."""
        player = self.position.to_move
        return player if player in self.seated else None

    @property
    def person_to_move(self) -> bool:
        return self._is_persons(self.position)

    @property
    def can_play(self) -> bool:
        """Whether a click on the board would make a move."""
        return self.person_to_move and self._asked != "play" and not self._holds

    @property
    def can_undo(self) -> bool:
        return self.history.before(is_decision) is not None

    @property
    def halted(self) -> bool:
        """Whether play waits for `resume`."""
        waiting = self._looking_back and not self.person_to_move and not self.position.is_over
        return self.paused or bool(self.suspended) or waiting

    @property
    def held(self) -> bool:
        return bool(self._holds)

    @property
    def out_of_budget(self) -> bool:
        """Whether an analysis has ended that `resume` could carry on."""
        analysis = self.current_analysis
        ended = self.purpose == "analyse" and self.live.stage == "finished"
        return ended and analysis is not None and not analysis.proven

    def search_settings(self) -> SearchSettings:
        """What a search of this position uses."""
        if self._asked == "hint" and self.lineup.settings.level:
            return HINT_SETTINGS
        return (
            self.lineup.settings
            if self.analysing or self.mover is None
            else self.lineup.settings_of(self.mover)
        )

    def record(self) -> Record:
        seats = [self.lineup.seat(player).to_dict() for player in range(len(self.position.facts.players))]
        return Record(self.root, self.node, self.info, seats, self.lineup.settings.to_dict())

    def hover(self, move: str | None) -> None:
        if move != self.hovered:
            self.hovered = move
            self.hovered_changed.emit()

    def show_analysis(
        self, analysis: Analysis | None, position: Position | None = None, milestones: Sequence[Analysis] = ()
    ) -> None:
        """Put an analysis, by default of the present position, on the board and in the charts."""
        self.analysis, self.analysed, self.milestones = analysis, position or self.position, milestones
        self.analysis_changed.emit()

    def _is_persons(self, position: Position) -> bool:
        player = position.to_move
        return (
            player is not None
            and is_decision(position)
            and (self.analysing or self.lineup.seat(player) == PERSON)
        )


def is_decision(position: Position) -> bool:
    return position.to_move not in (None, CHANCE, *position.facts.automatic)
