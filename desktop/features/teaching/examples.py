"""The Examples menu."""

from functools import partial

from desktop.features.teaching.compare import compare
from desktop.shell.window import MainWindow
from desktop.ui.widgets import Action
from mcts.players import SearchSettings
from mcts.records import Node, Record
from mcts.teaching.examples import EXAMPLES, Example


def install(window: MainWindow) -> None:
    menu = window.menus["Examples"]
    first = menu.actions()[0]
    for example in EXAMPLES:
        menu.insertAction(first, Action(window, example.title, example.note, partial(show, window, example)))
    menu.insertSeparator(first)


def show(window: MainWindow, example: Example) -> None:
    """The game that was on the board is kept as the previous game, and the tab's settings stay as they are."""
    controller = window.show_game(example.game).controller
    node = Node.starting_at(example.position)
    controller.load(Record(node.root, node))
    settings = SearchSettings(example.variant, example.parameters)
    if example.rival:
        compare(window, (settings, settings.changed(**example.rival)), example.iterations, example.note)
    else:
        session = window.tab.stepping
        session.compact = example.game == "hex"
        session.start(settings, example.iterations, example.note)
