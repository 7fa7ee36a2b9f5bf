"""The controls under the board while stepping."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QSpinBox, QWidget

from desktop.features.teaching.stepping.commands import StepCommands
from desktop.session.stepping import Stepping
from desktop.ui.widgets import STRETCH, Choice, Line, button, column, describe, label, row, tool_button
from mcts.teaching.stepper import STEPS

PACES = (  # (phases, milliseconds)
    ("3 s a phase", (1, 3000)),
    ("1 s a phase", (1, 1000)),
    ("3 phases/s", (1, 333)),
    ("2 iter./s", (STEPS, 500)),
    ("10 iter./s", (STEPS, 100)),
    ("100 iter./s", (20 * STEPS, 200)),
)


class StepBar(QWidget):
    def __init__(self, session: Stepping, commands: StepCommands) -> None:
        super().__init__()
        self._commands = commands
        self.caption = Line(role="muted")
        self.caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.note = label(role="formula", wrap=True)
        steps = (commands.last_iteration, commands.last_phase, commands.next_phase, commands.next_iteration)
        self.buttons = {action: tool_button(action) for action in steps}
        for action, each in self.buttons.items():
            each.setAccessibleName(action.text().replace("&", ""))
            each.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        for action in steps[2:]:
            self.buttons[action].setLayoutDirection(
                Qt.LayoutDirection.RightToLeft
            )  # the arrow after the word
        for action in (commands.restart, commands.back, commands.ahead, commands.animate):
            self.buttons[action] = tool_button(action, text=False)
        self.stride = describe(
            QSpinBox(minimum=1, maximum=1_000_000, prefix="N = "), "N", "How many iterations − and + step"
        )
        self.stride.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.stride.valueChanged.connect(lambda value: setattr(commands, "stride", value))
        self.pace = Choice(
            "Pace", "How fast the animation steps", PACES, lambda pace: session.set_pace(*pace)
        )
        self.pace.choose((1, 1000))
        self.done = button("Done", "Stop stepping, and go back to the game", session.stop)
        get = self.buttons.__getitem__
        jumps = row(get(commands.back), self.stride, get(commands.ahead), spacing=2)
        self.setLayout(
            column(
                self.caption,
                self.note,
                row(*map(get, (commands.restart, *steps)), spacing=5),
                row(jumps, STRETCH, row(get(commands.animate), self.pace, spacing=2), STRETCH, self.done),
            )
        )

    def showEvent(self, event: QShowEvent) -> None:
        self.stride.setValue(self._commands.stride)
