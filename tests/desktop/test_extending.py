"""Extensions work: those written from the manual, and those written from the first release's."""

import importlib
import re
import sys
from functools import reduce
from pathlib import Path

import pytest
from PySide6.QtWidgets import QLabel

from desktop import boards, features
from tests.desktop.teaching import command

MANUAL = Path(__file__).parents[2] / "docs" / "extending-the-window.md"
RELEASED_NAMES = {
    "window": "MainWindow",
    "tab": "GameTab",
    "controller": "Controller",
    "worker": "Worker",
    "live": "LiveSearch",
    "theme": "appearance PAPER font",
    "widgets": "Action label button Choice card",
    "painting": "pen",
    "formatting": "plural",
    "tasks": "Task",
    "seats": "SEAT_KINDS SearchSettings Lineup",
    "view": "GameView",
    "board": "Board Layer",
    "cells": "Cells",
    "panels.chart": "Figure Chart",
    "panels.form": "Form",
    "panels.parameters": "ParametersEditor",
    "panels.players": "SeatChoice",
    "tabs.generic": "VIEW",
    "tabs.tictactoe": "VIEW",
}
RELEASED_CONTROLLER = """position node root lineup can_play mover analysis analysed current_analysis hint hovered play
engine_move move_now hand_over take_over undo redo go_to new_game start_from set_up record load info tree_changed
set_settings set_seat set_lineup set_pace set_analysing suspend with_search show_analysis resume end_suspension
resumed moved jumped hold dice live.worker.peek"""
RELEASED_FEATURE = """
from PySide6.QtWidgets import QLabel
from desktop.widgets import Action

def count(tab):
    tab.window().show_message(f"Moves so far: {len(tab.controller.position.history)}")

def Notes(controller):
    return QLabel()

def install(window):
    window.menus["Tools"].addAction(Action(window, "&Count", "Count the moves", lambda: count(window.tab)))
    window.for_each_tab(lambda tab: tab.side.add_page(Notes(tab.controller), "Notes", "Your notes"))
"""


@pytest.mark.parametrize("path", RELEASED_NAMES)
def test_a_released_path_is_the_same_module_as_its_present_one(path):
    module = importlib.import_module(f"desktop.{path}")
    assert module.__name__.split(".")[1] in ("shell", "boards", "ui", "session")
    assert module is importlib.import_module(module.__name__)
    assert all(hasattr(module, name) for name in RELEASED_NAMES[path].split())


def test_the_controller_has_its_released_names(window):
    controller = window.tab.controller
    for name in RELEASED_CONTROLLER.split():
        *owners, last = name.split(".")
        assert hasattr(reduce(getattr, owners, controller), last), name
    controller.info = {"black": "Ann"}
    assert controller.record().info == {"black": "Ann"}


@pytest.mark.parametrize("released", [True, False])
def test_the_example_feature(open_window, tmp_path, monkeypatch, released):
    name = f"notes_{released}"
    source = (
        RELEASED_FEATURE
        if released
        else re.search(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.S)[1]
    )
    (tmp_path / f"{name}.py").write_text(source)
    monkeypatch.setattr(features, "__path__", [*features.__path__, str(tmp_path)])
    window = open_window()
    tab = window.show_game("tictactoe")
    tab.controller.play("a1")
    command(window, "Count").trigger()
    assert window.banner.text() == "Moves so far: 1"
    titles = [tab.side.pages.tabText(index) for index in range(tab.side.pages.count())]
    assert isinstance(tab.side.pages.widget(titles.index("Notes")), QLabel)


def test_a_view_in_the_tabs_folder_is_found(tmp_path, monkeypatch, request):
    own, tabs = boards.__path__
    assert Path(tabs) == Path(own).with_name("tabs")
    monkeypatch.setattr(boards, "__path__", [own, str(tmp_path)])
    request.addfinalizer(lambda: sys.modules.pop("desktop.boards.noughts"))
    (tmp_path / "noughts.py").write_text(
        "from desktop.tabs.tictactoe import VIEW as Usual\nclass VIEW(Usual): pass\n"
    )
    assert boards.view_class("noughts").__base__ is boards.view_class("tictactoe")
