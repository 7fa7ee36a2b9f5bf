"""The search tree, drawn. The Tree page, stepping, Compare and export all use this one drawing."""

from desktop.features.tree.live import LiveTree
from desktop.window import MainWindow


def install(window: MainWindow) -> None:
    window.for_each_tab(
        lambda tab: tab.side.add_page(LiveTree(tab), "Tree", "The most visited part of the search tree")
    )
