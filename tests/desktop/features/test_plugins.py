import os
import time

import pytest
from PySide6.QtCore import QEventLoop, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QFileDialog

import mcts
from desktop.boards.generic.board import GridBoard
from desktop.boards.generic.coordinates import Coordinates
from desktop.boards.generic.inference import GridConventions
from desktop.features.files.opener import load_record
from desktop.features.plugins.bar import PluginBar
from desktop.features.plugins.menu import EXAMPLES, PluginMenu
from desktop.session.seats import PERSON
from desktop.ui.panels.parameters import ParametersEditor
from desktop.ui.theme import PAPER
from mcts.plugins import installed
from mcts.plugins.identify import identify
from mcts.plugins.modules import read_source
from mcts.system.locations import resource
from tests.desktop.driving import click, click_cell, hurry, wait
from tests.desktop.plugins import use
from tests.desktop.teaching import command
from tests.plugins.tutorial import GAME as NIM

CONNECT_FOUR = resource("examples/connect_four.py").read_text()
CHOMP = resource("examples/chomp.py").read_text()
HEURISTIC = 'GAME = "tictactoe"\ndef weights(game, state, moves, out, scratch):\n    out[:] = 1'


@pytest.fixture
def menu(window):
    yield window.findChild(PluginMenu)
    for plugin in installed():
        plugin.uninstall()


def test_a_file_is_loaded_reloaded_with_its_game_kept_and_unloaded(window, menu, qtbot, tmp_path):
    file, source = tmp_path / "four.py", CONNECT_FOUR.replace("(NamedTuple)", "")
    file.write_text(source)
    menu.manager.load(str(file))
    wait(qtbot, lambda: not menu.manager.loading_path)
    assert "plain Python" in window.banner.text()
    tab = window.tab
    hurry(tab, iterations=20)
    click_cell(tab, "4")
    wait(qtbot, lambda: len(tab.controller.position.history) == 2)
    played = tab.controller.position.history

    file.write_text(source + "oops(")
    menu.reload.trigger()
    wait(qtbot, lambda: not menu.manager.loading_path)
    assert f"four.py, line {source.count(chr(10)) + 1}: SyntaxError" in window.banner.text()
    assert window.tab is tab

    file.write_text(source.replace('"Orange"', '"Amber"'))
    menu.reload.trigger()
    wait(qtbot, lambda: not menu.manager.loading_path)
    assert window.tab.controller.position.history == played
    assert window.tab.status.text() == "Your move (Amber)"

    window.tab.findChild(PluginBar).unload.trigger()
    assert "connectfour" not in window.game_names
    assert not installed()


@pytest.fixture
def files(menu, qtbot, tmp_path, monkeypatch):
    """Return a function that writes a file and loads it without validation, by calling `load_with` if given."""

    def write(name, source, load_with=None):
        (tmp_path / name).write_text(source)
        os.utime(tmp_path / name, (time.time(),) * 2)  # a file system's own clock may lag
        if load_with:
            load_with()
        else:
            menu.manager.load(str(tmp_path / name))
        wait(qtbot, lambda: not menu.manager.loading_path)

    monkeypatch.setattr("mcts.plugins.load", lambda path, **_: identify(path, read_source(path)))
    return write


def test_a_copy_of_an_example_is_saved_loaded_and_clicked(window, menu, qtbot, tmp_path, monkeypatch):
    assert all(resource(f"examples/{name}").is_file() for name in EXAMPLES.values())
    monkeypatch.setattr(QFileDialog, "exec", lambda _: True)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(tmp_path / "mine")])
    assert not menu.stop.isVisible()
    command(window, "A game: Chomp…").trigger()
    assert menu.stop.isVisible()
    wait(qtbot, lambda: not menu.manager.loading_path)
    assert (tmp_path / "mine.py").read_text() == CHOMP
    assert window.banner.text() == "Loaded mine.py. Edit it, then press F5."
    board = window.tab.board
    QTest.mouseClick(board, Qt.MouseButton.LeftButton, pos=board.cells.centres["(1, 2)"].toPoint())
    assert window.tab.controller.position.state.rows == (5, 2, 2, 2)


def test_the_banner_does_not_cover_the_new_tab(window, files):
    files("a_long_name_that_takes_all_the_room_there_is.py", CHOMP)
    banner, bar = window.banner, window.tab_bar
    places = [each.rect().translated(each.mapTo(window, each.rect().topLeft())) for each in (banner, bar)]
    assert bar.width() == bar.sizeHint().width()
    assert not places[0].intersects(places[1])


@pytest.mark.parametrize("button", [False, True])
def test_reload_takes_the_file_that_is_being_worked_on(window, menu, files, button):
    def reload():
        (window.tab.findChild(PluginBar) if button else menu).reload.trigger()

    files("other.py", CHOMP.replace("Chomp", "Other"))
    files("chomp.py", "oops(")
    files("chomp.py", "oops((", reload)
    assert window.banner.text().startswith("chomp.py, line 1")
    files("other.py", CHOMP.replace("Chomp", "Another"), reload)
    assert window.tab.name == "another"
    files("chomp.py", "oops(")
    files("chomp.py", CHOMP, reload)
    assert window.tab.name == "chomp"


def test_the_bar_says_when_an_old_version_is_in_use(window, menu, files):
    files("chomp.py", CHOMP)
    files("chomp.py", "oops(", menu.reload.trigger)
    assert window.banner.text().startswith("The old version stays in use. chomp.py, line 1")
    assert "old version" in window.tab.findChild(PluginBar).line.text()
    files("chomp.py", CHOMP, menu.reload.trigger)
    assert "old version" not in window.tab.findChild(PluginBar).line.text()


def test_moves_that_no_longer_fit_are_kept_with_a_notice(window, files, home):
    files("chomp.py", CHOMP)
    window.tab.controller.seating.set_seat(1, PERSON)
    window.tab.controller.play("(3, 4)")
    files("chomp.py", CHOMP.replace("(5, 5, 5, 5)", "(5, 5)"))
    assert window.banner.text().startswith("Loaded chomp.py. The old moves no longer fit Chomp.")
    assert window.banner.property("role") == "notice"
    (kept,) = (home / "data" / "autosave").glob("chomp.*.unreadable")
    assert "(3, 4)" in kept.read_text()


def test_after_a_restart_f5_is_offered_once(window, files, open_window, qtbot):
    files("chomp.py", CHOMP)
    window.close()
    installed()[0].uninstall()
    window = open_window()
    assert (window.banner.text(), installed()) == ("Press F5 to load chomp.py again.", [])
    window.close()
    window = open_window()
    assert window.banner.text() == ""
    window.findChild(PluginMenu).reload.trigger()
    wait(qtbot, lambda: window.tab.name == "chomp")


def test_a_name_gives_a_square_only_if_the_move_changes_that_square():
    def habits(source):
        namespace = {}
        exec(source, namespace)
        return GridConventions.of(mcts.from_state(namespace["Chomp"]()))

    lettered = CHOMP.replace("[(row, column) for", "[f'{chr(97 + column)}{row + 1}' for").replace(
        "= move", "= int(move[1]) - 1, ord(move[0]) - 97"
    )
    crossed = CHOMP.replace("[(row, column) for", "[(column, row) for").replace("= move", "= move[::-1]")
    assert habits(CHOMP) == GridConventions({}, named=True, coordinates=Coordinates.NUMBERS)
    assert habits(lettered) == GridConventions({}, named=True, coordinates=Coordinates.LETTERS)
    assert not habits(crossed).named


def test_a_game_without_a_grid_gets_a_hint_and_shows_all_its_moves(window, files, qtbot):
    files("chomp.py", CHOMP.replace("def grid", "def unused"))
    assert "add grid()" in window.tab.findChild(PluginBar).line.text()
    buttons = window.tab.view.buttons.values()
    assert len(buttons) == 20
    wait(qtbot, lambda: all(each.visibleRegion().boundingRect() == each.rect() for each in buttons))


def test_a_click_anywhere_in_a_column_drops_a_disc(window, menu):
    use(menu, CONNECT_FOUR)
    tab = window.tab
    tab.controller.seating.set_seat(1, PERSON)
    for _ in range(2):
        top = QPointF(tab.board.cells.centres["3"].x(), tab.board.cells.frame.top() + 20)
        QTest.mouseClick(tab.board, Qt.MouseButton.LeftButton, pos=top.toPoint())
    assert tab.controller.position.history == ("3", "3")
    assert tab.board.conventions == GridConventions({"x": 0, "o": 1}, drops=True)
    assert tab.board.cells.paths["3"] == ((3, 2),)
    assert not tab.view.buttons


def test_moves_with_squares_of_their_own_are_not_taken_for_drops():
    position = mcts.new_game("tictactoe")
    assert not GridConventions.of(position).drops
    assert GridConventions.of(position).coordinates is Coordinates.LETTERS
    assert GridConventions.of(position).paths(position)["c2"] == ((1, 2),)


def test_only_a_game_of_drops_is_drawn_as_a_rack(window, menu):
    use(menu, CONNECT_FOUR.replace('"Orange", "Green"', '"Black", "White"'))
    rack, flat = window.tab.board, GridBoard(window.tab_of("tictactoe").controller)
    for board, ground in ((rack, PAPER.surface), (flat, PAPER.board)):
        image = QImage(400, 400, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            cells = board.draw(painter, QRectF(image.rect()), board.position, PAPER)
        move = board.position.legal_moves()[0]
        assert image.pixelColor(cells.centres[move].toPoint()).name() == ground
        assert (cells.at(cells.box(move).bottomLeft()) == move) or board is rack
    assert [QColor(rack.player_colour(player, PAPER)).lightness() > 128 for player in (0, 1)] == [False, True]


def test_a_game_without_a_grid_has_its_buttons_and_options(window, menu):
    use(menu, NIM.replace("def grid", "def unused"))
    view = window.tab.view
    view.options.set_values({"stones": 2})
    view.start_with_options()
    assert list(view.buttons) == ["take-1", "take-2"]
    assert not view.grab().isNull()
    click(view.buttons["take-2"])
    assert window.tab.status.text() == "You win (First)"


def test_a_heuristic_is_used_in_the_current_game(window, menu):
    controller = window.show_game("tictactoe").controller
    controller.seating.set_seat(1, PERSON)
    controller.play("b2")
    use(menu, HEURISTIC)
    controller, bar = window.tab.controller, window.tab.findChild(PluginBar)
    assert (controller.position.history, controller.situation.lineup.settings.variant) == (("b2",), "biased")
    assert controller.position.spec is installed()[0].spec()
    hurry(window.tab, "uct")
    assert bar.line.text().endswith("this variant does not use it")
    bar.unload.trigger()
    assert window.tab.controller.position.history == ("b2",)
    assert window.tab.controller.position.spec.compiled


def test_a_rule_applies_to_every_tab_is_reloaded_and_is_removed_with_its_plugin(window, menu, tmp_path):
    other = window.show_game("isolation").name
    window.show_game("tictactoe").controller.seating.set_seat(1, PERSON)
    window.tab.controller.play("b2")
    for weight in (2, 3):  # loaded, then reloaded
        use(menu, f"def selection_score(mean, visits):\n    return mean + {weight} / visits")
        page = window.tab.findChild(ParametersEditor)
        assert page.formula.text() == f"score = mean + {weight} ÷ n"
        assert page.form.editors["selection"].value == "mine.py"
    assert window.tab.controller.position.history == ("b2",)
    page.variant.choose("puct")
    assert page.formula.text() == "score = mean + 3 ÷ n"
    saved = window.tab.controller.navigation.record()

    bar = window.tabs[other].findChild(PluginBar)
    assert "does not use it" in bar.line.text()
    bar.use.trigger()
    assert window.tabs[other].controller.situation.lineup.settings.overrides["selection"] == "mine.py"

    bar.unload.trigger()
    assert not any(
        "selection" in tab.controller.situation.lineup.settings.overrides for tab in window.tabs.values()
    )
    assert "selection=mine.py is a plug-in's rule" in load_record(window.tab.controller, saved)
    assert window.tab.controller.position.history == ("b2",)


@pytest.mark.parametrize("closes_first", [False, True])
def test_a_tab_is_not_replaced_until_the_command_that_opened_a_dialog_has_ended(
    window, menu, qtbot, closes_first
):
    tab, dialog, program = window.show_game("tictactoe"), QDialog(window), QEventLoop()
    seen_by_command = []

    def finish_loading():
        if closes_first:  # the dialog is then hidden, but its `exec` has not yet returned
            dialog.accept()
        use(menu, HEURISTIC)
        dialog.accept()

    def run_command():
        QTimer.singleShot(0, finish_loading)
        dialog.exec()
        seen_by_command.append(window.tab)
        program.quit()

    QTimer.singleShot(0, run_command)
    program.exec()
    assert seen_by_command == [tab]
    wait(qtbot, lambda: window.tab is not tab)
    assert [plugin.game for plugin in installed()] == ["tictactoe"]
