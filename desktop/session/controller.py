"""Runs a game of any kind: the commands, and who or what must move next."""

from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import Any

from PySide6.QtCore import QObject, QTimer

from desktop.session.history import History
from desktop.session.seats import ENGINE, PERSON, Lineup, Seat, choose_move
from desktop.session.situation import Purpose, Situation, is_decision
from desktop.session.tasks import Task
from desktop.session.worker import Report
from mcts import CHANCE, Position
from mcts.engine import Search
from mcts.players import SearchSettings
from mcts.records import Node, Record
from mcts.schema import fields


class Controller(Situation):
    """Every command changes the state and then calls `_proceed`, which starts whatever that state calls for."""

    def __init__(self, position: Position, lineup: Lineup, parent: QObject | None = None) -> None:
        super().__init__(position, lineup, parent)
        self.dice = Random()  # the real game's rolls; no search ever sees it
        self.delay = 350  # milliseconds before a move that takes no thought, so that it can be followed
        self.live.reported.connect(self._take_report)
        self.live.stalled.connect(self.state_changed)
        self._chooser = Task(self)
        self._chooser.finished.connect(self._play_later)
        self._chooser.failed.connect(self._fail)
        self._planned = ""
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(lambda: self._play(self._planned))

    # Moving

    def play(self, move: str) -> None:
        """A person's move; ignored out of turn. An illegal one raises a ValueError."""
        if self.can_play:
            self.position.move_number(move)
            self.paused = False
            self._play(move)

    def request_hint(self) -> None:
        if self.can_play:
            self._ask("hint")

    def engine_move(self) -> None:
        """Let the engine make this one decision, whoever has the seat."""
        if self.mover is not None:
            self._ask("play")

    def move_now(self) -> None:
        """Play the best move found so far; with no search under way, let the engine make this move."""
        if self.mover is None or self._holds:
            return
        if self.current_analysis is not None:
            self._play(self.current_analysis.best)
        elif self.purpose == "play" and not self.halted:
            self._hurried = True
        else:
            self.engine_move()

    def hand_over(self, player: int = 0) -> None:
        """Give a seat to the engine, and play on."""
        self.analysing = False
        self.set_seat(player, ENGINE)
        self.resume()

    def take_over(self, player: int = 0) -> None:
        self._asked = None
        self.set_seat(player, PERSON)

    # Getting about

    def new_game(self, **changes: Any) -> None:
        """Start again with the same options, less any set-up, plus `changes`. May raise a ValueError."""
        first = self.position
        kept = {field.name: first.options[field.name] for field in fields(first.spec.options)}
        self.start_from(Position.start(first.spec, {**kept, **changes}))

    def start_from(self, position: Position) -> None:
        self.load(Record(Node.starting_at(position).root), play_on=True)

    def load(self, record: Record, *, play_on: bool = False, trusted: bool = False) -> None:
        """Show a game, with its seats and settings if it has any. A ValueError leaves everything as it was.

        Without `play_on`, the engine waits for `resume`. Only a `trusted` record may seat an external program.
        """
        node, kept = record.current or record.root.end, self.lineup.to_dict()
        data = {"seats": record.seats or kept["seats"], "search": record.search or kept["search"]}
        self.lineup = Lineup.from_dict(node.position.spec, data, trusted=trusted or not record.seats)
        if node.root is not self.root and self.root.variations:
            self.previous = Record(self.root, self.node, self.info)
        self.history = History(node)
        self.info, self.paused = dict(record.info), False
        self._jump(looking_back=not play_on)
        self.lineup_changed.emit()
        self.tree_changed.emit()

    def go_to(self, node: Node, *, play_on: bool = False) -> None:
        """The engine waits there for `resume`, unless `play_on` and it is the end of a line."""
        if node is not self.node:
            self.history.go_to(node)
            self._jump(looking_back=bool(node.variations) or not play_on)

    def set_up(self, position: Position) -> None:
        """Go on from an edited position. The moves so far stay in the tree, before it."""
        if self.root.variations:
            self.go_to(self.node.set_up(position), play_on=True)
            self.tree_changed.emit()
        else:
            self.start_from(position)

    def undo(self) -> None:
        """Go back to a person's last decision, or to anyone's if no person has made one."""
        self.go_to(self.history.before(self._is_persons) or self.history.before(is_decision) or self.node)

    def redo(self) -> None:
        stop = (
            self._is_persons
            if self.analysing or PERSON in map(self.lineup.seat, self.seated)
            else is_decision
        )
        self.go_to(self.history.after(stop), play_on=True)

    # Modes and settings

    def set_analysing(self, analysing: bool) -> None:
        """While analysing, the search only looks, and the user moves for every seat."""
        self.analysing, self._asked, self.paused = analysing, None, False
        if not analysing:
            self.live.stop()  # its budget may have been lifted
        self._end_suspension()
        self._proceed()

    def pause(self) -> None:
        self.paused = True
        self._proceed()

    def resume(self) -> None:
        if self.out_of_budget and not self.halted:
            self.live.worker.lift_budget()
        self.paused = self._looking_back = False
        self._end_suspension()
        self._proceed()

    def set_lineup(self, lineup: Lineup) -> None:
        self.lineup = lineup
        self._chooser.cancel()
        self._timer.stop()
        self._proceed()
        self.lineup_changed.emit()

    def set_seat(self, player: int, seat: Seat) -> None:
        self.set_lineup(self.lineup.with_seat(player, seat))

    def set_settings(self, settings: SearchSettings) -> None:
        """Change the search panel's settings. Raises a ValueError if they are wrong."""
        settings.parameters(self.position.spec)
        self.set_lineup(replace(self.lineup, settings=settings))

    def set_pace(self, pace: int) -> None:
        """Iterations per frame, AUTOMATIC or UNLIMITED."""
        self.live.worker.pace = pace
        self.lineup_changed.emit()

    def set_active(self, active: bool) -> None:
        """Only the tab on show plays and keeps a tree, which is how all tabs share one memory cap."""
        self._active = active
        self._proceed()
        if not active:
            self.live.worker.release()

    def close(self) -> None:
        self.set_active(False)
        self.live.worker.close()

    # For views and features

    def hold(self) -> Callable[[], None]:
        """Keep the game from going on until the returned function is called, or the game jumps."""
        token = object()
        self._holds.add(token)
        self._proceed()

        def release() -> None:
            if token in self._holds:
                self._holds.remove(token)
                self._proceed()

        return release

    def suspend(self, reason: str) -> None:
        """Pause, with `reason` as the status, until `resume` or a change of position."""
        self.suspended = reason
        self._proceed()

    def end_suspension(self) -> None:
        """Go back to how things were before `suspend`, paused or not."""
        self._end_suspension()
        self._proceed()

    def with_search(self, use: Callable[[Search], Any], done: Callable[[Any], object]) -> None:
        """Run `use` in the worker on this position's search, new if there is none, and give `done` the result.

        `done` is never called if the position or the settings change first. Suspend play before this.
        """
        if self.live.request is None:
            self.purpose = "analyse"
            self.live.start(self.position, self.search_settings().parameters(self.position.spec))
        self.live.lend(use, done)

    # The machinery

    def _ask(self, purpose: Purpose) -> None:
        self._asked, self.paused, self._looking_back = purpose, False, False
        self._end_suspension()
        self._chooser.cancel()
        self._timer.stop()
        self._proceed()

    def _wanted_search(self) -> Purpose | None:
        if self.mover is None or not self._active or self._holds:
            return None
        if self._asked or self.analysing:
            return self._asked or "analyse"
        if self.lineup.seat(self.mover).kind == "engine" and not self._looking_back:
            return "play"
        return None

    def _proceed(self) -> None:
        position, purpose, request = self.position, self._wanted_search(), self.live.request
        parameters = self.search_settings().parameters(position.spec)
        unchanged = request is not None and request.position is position and request.parameters == parameters
        self.live.worker.pause(self.halted)
        if not (unchanged and self._active and (purpose or self.suspended)):
            self.live.stop()
            if purpose:
                if self.current_analysis is not None:  # of other settings, so Move now must not play it
                    self.show_analysis(None)
                self.live.start(position, parameters)
        self.purpose = purpose or (self.purpose if self.live.request else None)
        if self.halted or self._holds or not self._active or purpose or self.person_to_move:
            self._chooser.cancel()
            self._timer.stop()
            self._conclude()
        elif not (position.is_over or self._timer.isActive() or self._chooser.running):
            self._move_without_search(position)
        self.state_changed.emit()

    def _move_without_search(self, position: Position) -> None:
        if self.mover is None:
            forced = position.roll(self.dice) if position.to_move == CHANCE else position.legal_moves()[0]
            self._play_later(forced, 0)
        else:
            seat = self.lineup.seat(self.mover)
            self._chooser.start(lambda job: choose_move(seat, position, job))

    def _take_report(self, report: Report) -> None:
        if report.stage == "failed":
            self._fail(f"The search failed: {report.error}")
            return
        if report.analysis is not None and not self.suspended:
            self.show_analysis(report.analysis, milestones=report.milestones)
        self._conclude()
        self.state_changed.emit()

    def _conclude(self) -> None:
        """Act on a search that has done its job."""
        report = self.live.report
        if report is None or report.analysis is None or self.halted:
            return
        done = report.stage == "finished" or self._hurried or len(report.analysis.moves) == 1
        if done and self.purpose == "play":
            self._play_later(report.analysis.best, 0)
        elif done and self.purpose == "hint":
            self.hint, self._asked = report.analysis.best, None
            self._proceed()
            self.analysis_changed.emit()

    def _fail(self, message: str) -> None:
        self.live.stop()
        self._asked, self.analysing = None, False
        self._looking_back = True  # or the same failure would come straight back
        self._end_suspension()
        self._proceed()
        self.failed.emit(message)

    def _play_later(self, move: str, delay: int | None = None) -> None:
        self._planned = move
        self._timer.start(self.delay if delay is None else delay)

    def _play(self, move: str) -> None:
        before = self.position
        self._leave_position()
        self._looking_back = False
        if self.history.play(move):
            self.tree_changed.emit()
        self.moved.emit(before, self.position.history[-1], self.position)
        self._arrive()

    def _jump(self, *, looking_back: bool) -> None:
        self._leave_position()
        self._looking_back = looking_back
        self._holds.clear()
        self.jumped.emit()
        self.show_analysis(None)
        self._arrive()

    def _leave_position(self) -> None:
        self.live.stop()
        self._chooser.cancel()
        self._timer.stop()
        self.hint, self._asked, self._hurried = None, None, False
        self.hover(None)

    def _arrive(self) -> None:
        self._end_suspension()
        self.position_changed.emit()
        self._proceed()

    def _end_suspension(self) -> None:
        if self.suspended:
            self.suspended = ""
            self.resumed.emit()
