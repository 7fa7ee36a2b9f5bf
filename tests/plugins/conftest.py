import pytest

from mcts.plugins import installed


@pytest.fixture(autouse=True)
def _no_plugin_is_left_installed():
    yield
    for plugin in installed():
        plugin.uninstall()
