"""The row under the Hex board: what the connections say about the game, their switch, and Solve."""

from PySide6.QtWidgets import QSizePolicy, QWidget

from desktop.features.connections import sentences
from desktop.features.connections.explorer import Explorer
from desktop.features.connections.solving import Solving
from desktop.features.connections.switches import Switches
from desktop.ui.widgets import Action, column, label, plain_tip, row, set_role, tool_button
from mcts.records.gametree import Node

ADVICE = (  # with no end selected, with one, and with two
    "Click a stone or an edge to see its connections.",
    "Click a second stone or edge, or Shift-click a cell, to list the connections between the two.",
    "Click either end to let go of it, or beside the board to let go of both.",
)


class Bar(QWidget):
    def __init__(self, explorer: Explorer, solving: Solving, switches: Switches) -> None:
        super().__init__()
        self._explorer, self._solving, self._switches = explorer, solving, switches
        self.line = label(wrap=True)
        self.line.setSizePolicy(
            QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored
        )  # or the board would jump
        self.note = label(role="muted", wrap=True)
        self.note.hide()
        self._noted: Node | None = None
        self.solve = Action(self, "Solve", "", self._solve, icon="check-decagram-outline")
        self.switch, self.solve_button = tool_button(switches.actions["overlay"]), tool_button(self.solve)
        controls = row(self.switch, self.solve_button, spacing=5)
        controls.insertWidget(0, self.line, 1)
        controls.addStrut(2 * self.line.fontMetrics().height() + 2)
        self.setLayout(column(self.note, controls))
        for source in (explorer, solving, switches):
            source.changed.connect(self._show)
        self._show()

    def show_note(self, text: str) -> None:
        """Say something about this game for as long as it is on the board."""
        self.note.setText(text)
        self._noted = self._explorer.controller.root
        self._show()

    def _solve(self) -> None:
        if self._solving.progress is None:
            self._explorer.put_away()
        self._solving.toggle()

    def _show(self) -> None:
        explorer, solving, survey = self._explorer, self._solving, self._explorer.survey
        news = explorer.news() or solving.sentence() or explorer.error
        outlook = sentences.outlook(survey) if survey and self._switches.on("overlay") else ""
        text = news or outlook or ADVICE[len(explorer.ends)]
        self.note.setVisible(self._noted is explorer.controller.root)
        self.line.setText(text)
        self.line.setToolTip(plain_tip(text))
        set_role(self.line, "body" if news or outlook else "muted")
        if solving.running:
            title, tip = "Stop solving", "Stop, and keep the marks found so far"
        elif solving.progress:
            title, tip = "Clear marks", "Take the solver's marks off the board"
        else:
            title, tip = "Solve", "Mark each empty cell as winning (✓) or losing (×) for the player to move"
        self.solve.setText(title)
        self.solve.set_tip(tip)
        self.solve.setEnabled(not explorer.controller.position.is_over and not explorer.practice)
