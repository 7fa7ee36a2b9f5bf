"""Stepping through a search, with each phase explained on the board, in the tree and in words."""

from desktop.features.stepping.commands import StepCommands
from desktop.features.stepping.session import Session
from desktop.features.stepping.stage import Stage
from desktop.widgets import tool_button
from desktop.window import MainWindow


def install(window: MainWindow) -> None:
    commands = StepCommands(window)
    window.for_each_tab(lambda tab: Stage(tab, commands))
    menu = window.menus["Search"]
    first = menu.actions()[0]
    steps = menu.addMenu("St&ep")
    steps.setToolTipsVisible(True)
    steps.addActions(
        [commands.next_phase, commands.last_phase, commands.next_iteration, commands.last_iteration]
    )
    steps.addActions([commands.ahead, commands.back, commands.restart, commands.animate])
    menu.insertActions(first, [commands.toggle, steps.menuAction()])
    menu.insertSeparator(first)
    window.top_right.insertWidget(0, tool_button(commands.toggle, flat=True))

    def stop_all() -> None:  # only the tab on show may keep a tree
        for session in window.findChildren(Session):
            session.stop()

    for signal in (window.tab_changed, window.tab_closing, window.closing):
        signal.connect(stop_all)
    window.tab_changed.connect(commands.refresh)
    commands.refresh()
