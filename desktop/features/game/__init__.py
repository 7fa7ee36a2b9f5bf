"""The Game panel: moves, variations and comments, and the keys that walk them."""

from desktop.features.game.panel import GamePanel
from desktop.features.game.walking import Walking
from desktop.shell.tab import GameTab
from desktop.shell.window import MainWindow


def install(window: MainWindow) -> None:
    walking = Walking(window)

    def equip(tab: GameTab) -> None:
        panel = GamePanel(tab, walking)
        tab.side.add_page(panel, "Game", "The moves played, with variations and comments")
        for widget in (tab.board, panel.moves):
            widget.addActions(walking.keys)

    window.for_each_tab(equip)
