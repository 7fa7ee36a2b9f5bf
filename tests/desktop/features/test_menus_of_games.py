"""A tool's window may stay open while plug-ins are loaded and unloaded."""

import msgspec

from desktop.features.plugins.manager import PluginManager
from mcts import plugins
from mcts.plugins.identify import identify
from mcts.system.locations import resource
from tests.desktop.experiments import open_lab
from tests.desktop.features.test_grading import open_grading


def test_experiments_and_grading_offer_a_plug_ins_game_only_while_it_is_loaded(qtbot, window):
    menus = open_lab(qtbot, window).setup.game, open_grading(window).setup.game
    manager = window.findChild(PluginManager)
    plugin = identify("nim.py", resource("examples/nim.py").read_text("utf-8"))

    def offered():
        return [menu.findText("Nim") >= 0 for menu in menus]

    manager.use(msgspec.structs.replace(plugin, obstacle="a test"))
    while_loaded = offered()
    manager.unload(*plugins.installed())
    assert (while_loaded, offered()) == ([True, True], [False, False])
