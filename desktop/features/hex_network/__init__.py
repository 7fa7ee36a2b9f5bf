"""What Hex's network thinks, on the board: its first impression of a position, and a map of the first moves."""

from desktop.features.hex_network.impression import Impression
from desktop.features.hex_network.openings import OpeningMap
from desktop.shell.tab import GameTab
from desktop.shell.window import MainWindow
from desktop.ui.widgets import Action


def install(window: MainWindow) -> None:
    def switch(key: str, text: str, tip: str) -> Action:
        action = Action(window, text, tip, checked=window.preferences.get(f"hex.{key}", False))
        action.toggled.connect(lambda on: window.preferences.set(f"hex.{key}", on))
        window.menus["View"].addAction(action)
        action.setVisible(window.tab.name == "hex")
        window.tab_changed.connect(lambda tab: action.setVisible(tab.name == "hex"))
        return action

    impression = switch(
        "impression",
        "Network's first &impression",
        "Ring the moves that Hex's network likes before any search",
    )
    openings = switch(
        "openings",
        "&Map of first moves",
        "On the empty Hex board, show what each first move is worth to Black",
    )

    def equip(tab: GameTab) -> None:
        if tab.name == "hex":
            for overlay in (Impression(tab, impression), OpeningMap(tab, openings)):
                overlay.withheld.connect(window.show_message)

    window.for_each_tab(equip)
