"""A Gymnasium environment in its tab."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from desktop.features.libraries import GYMNASIUM, GameList
from desktop.ui.panels.visits import value_range
from mcts import new_game
from tests.desktop.accessibility import faults_on_every_page
from tests.desktop.driving import click, hurry, wait

pytest.importorskip("gymnasium")
pytest.importorskip("pygame")


def test_an_environment_is_opened_drawn_and_played_to_its_end(window, qtbot):
    dialog = GameList(window, GYMNASIUM)
    dialog.show()
    wait(qtbot, dialog.list.count)
    dialog.filter.setText("LunarLander-v3")
    assert "Box2D" in dialog.note.text()
    dialog.filter.setText("FrozenLake-v1(max_episode_steps=2)")
    click(dialog.open_button)
    wait(qtbot, lambda: window.tab.name.startswith("gym:"))
    tab, controller = window.tab, window.tab.controller
    hurry(tab, "strongest", iterations=20)
    wait(qtbot, tab.cards.end.isVisible)
    assert tab.view.return_label.text() == "Return 0 after 2 steps"
    assert tab.view.goal().startswith("Each step earns a reward")  # and not a link in Markdown
    assert not window.banner.text()

    controller.take_over()
    seeds = set()
    for _ in range(3):
        controller.navigation.new_game()
        seeds.add(controller.position.options["seed"])
    assert len(seeds) > 1
    frame = controller.position.rules.image(controller.position.state)
    screen = tab.board.grab().toImage()
    on_screen = {screen.pixelColor(x, screen.height() // 3).getRgb()[:3] for x in range(screen.width())}
    assert len(on_screen & set(map(tuple, frame.reshape(-1, 3).tolist()))) >= 3


def test_any_continuous_move_can_be_typed(window, qtbot):
    tab = window.show_game("gym:Pendulum-v1")
    tab.controller.take_over()
    assert list(tab.view.buttons) == ["-2", "-1", "0", "1", "2"]
    assert not faults_on_every_page(tab.view)
    for text in ("3", "0.25"):
        tab.view.move_entry.field.setText(text)
        QTest.keyClick(tab.view.move_entry.field, Qt.Key.Key_Return)
    assert "give a number from -2 to 2" in window.banner.text()
    assert tab.controller.position.history == ("0.25",)


@pytest.mark.parametrize(("least", "most"), [(-107.6, -106.4), (0.001, 0.002), (5, 5), (-3e6, 40)])
def test_an_axis_covers_values_without_a_known_range(least, most):
    low, high = value_range(least, most, 0.1, new_game("gym:CartPole-v1").facts)
    assert low < least <= most < high
    assert high - low <= max(5 * (most - least), abs(most) / 20, 0.02)
