"""The menu bar, with the commands that are not a feature's."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu

from desktop.theme import appearance
from desktop.widgets import Action, tool_button

if TYPE_CHECKING:
    from desktop.window import MainWindow

TITLES = ("&File", "&Edit", "&Game", "&Search", "&View", "&Tools", "E&xamples", "&Help")


def build_menus(window: "MainWindow") -> dict[str, QMenu]:
    menus = {title.replace("&", ""): window.menuBar().addMenu(title) for title in TITLES}
    commands = window.commands
    dark = Action(
        window,
        "&Dark theme",
        "Switch between the light and the dark theme",
        window.set_dark,
        icon="circle-half-full",
        shortcut="Ctrl+D",
        checked=appearance.theme.dark,
    )
    heat = Action(window, "Search on the &board", "Draw the search's candidates on the board", checked=True)
    heat.setChecked(window.preferences.get("search_on_board", True))
    heat.toggled.connect(partial(_show_search, window))
    window.for_each_tab(lambda tab: setattr(tab.board, "shows_search", heat.isChecked()))
    groups: dict[str, list[list[QAction]]] = {
        "File": [[commands.new, commands.previous]],
        "Edit": [[commands.undo, commands.redo]],
        "Game": [[commands.players], [commands.hint, commands.move_now, commands.pause]],
        "Search": [[commands.analyse], commands.variants.actions(), [commands.parameters, commands.formula]],
        "View": [[dark, heat]],
    }
    for name, menu in menus.items():
        menu.setToolTipsVisible(True)
        for group in groups.get(name, []):
            menu.addActions(group)
            menu.addSeparator()
    window.top_right.addWidget(
        tool_button(
            Action(window, "Theme", "Switch between light and dark", dark.trigger, icon="circle-half-full"),
            text=False,
            flat=True,
        )
    )
    menus["Search"].aboutToShow.connect(commands.show_formula)
    for index in range(9):
        QShortcut(QKeySequence(f"Ctrl+{index + 1}"), window, partial(window.tab_bar.setCurrentIndex, index))
    return menus


def finish_menus(window: "MainWindow") -> None:
    """Once the features have added their commands."""
    window.menus["File"].addSeparator()
    window.menus["File"].addAction(Action(window, "&Quit", "Close MCTS Lab", window.close, shortcut="Ctrl+Q"))
    for menu in window.menus.values():
        menu.menuAction().setVisible(not menu.isEmpty())


def _show_search(window: "MainWindow", shown: bool) -> None:
    window.preferences.set("search_on_board", shown)
    for tab in window.tabs.values():
        tab.board.shows_search = shown
        tab.board.update()
