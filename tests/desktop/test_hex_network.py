"""The network's first impression and the map of first moves."""

import pytest

import mcts
from desktop.features.hex_network.impression import Impression
from desktop.features.hex_network.openings import OpeningMap
from desktop.session.seats import PERSON
from mcts import learning
from tests.desktop.driving import wait

pytestmark = pytest.mark.opens("hex")


def switch_on(window, words):
    (action,) = (each for each in window.menus["View"].actions() if words in each.text())
    assert action.isVisible()
    action.trigger()
    return action


def test_the_first_impression_follows_the_game_and_goes_when_it_is_switched_off(window, qtbot):
    controller, shown = window.tab.controller, window.tab.findChild(Impression)
    controller.set_seat(1, PERSON)
    controller.new_game(size=7)
    assert shown.caption.isHidden()
    switch = switch_on(window, "impression")
    controller.play("a2")
    wait(qtbot, lambda: shown.found)
    priors, _ = learning.opinion("built-in", mcts.new_game("hex", size=7).play("a2"))
    assert dict(shown.found[0]) == pytest.approx(priors, abs=0.02)
    assert "gives White" in shown.caption.text()
    marked = window.tab.board.grab().toImage()
    switch.trigger()
    assert shown.caption.isHidden()
    assert window.tab.board.grab().toImage() != marked
    window.show_game("tictactoe")
    assert not switch.isVisible()


def test_the_map_is_only_of_an_empty_board(window, qtbot):
    controller, shown = window.tab.controller, window.tab.findChild(OpeningMap)
    controller.set_seat(1, PERSON)
    controller.new_game(size=3, swap=True)
    switch_on(window, "first moves")
    wait(qtbot, lambda: shown.found and len(shown.found) == 9)
    assert {move for move, value in shown.found.items() if value > 0.5} == {"c1", "a2", "b2", "c2", "a3"}
    window.tab.board.grab()
    controller.play("a1")
    assert (shown.found, shown.caption.isHidden()) == (None, True)
