import itertools
import json
import statistics
import threading
from pathlib import Path
from random import Random

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

import mcts
from desktop.features.connections import model as model_module
from desktop.features.connections import tools_of
from desktop.features.connections.drawing import BoardLocator
from desktop.features.connections.examples import examples
from desktop.session.seats import PERSON
from mcts.games.hex import Limits, connections
from mcts.games.hex.proofs import survey
from tests.desktop.driving import click, click_cell, press, wait
from tests.desktop.teaching import command

pytestmark = pytest.mark.opens("hex")

WORKED = "d2 ∧ (c3 ∨ d3) ∧ (d1 ∨ e1)"


class HexTabDriver:
    """The Hex tab, with a person in both seats."""

    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot
        self.tab, self.tools = window.show_game("hex"), tools_of(window)
        self.model, self.panel, self.bar = self.tools.model, self.tools.panel, self.tools.bar
        for player in (0, 1):
            self.tab.controller.seating.set_seat(player, PERSON)

    def settle(self):
        wait(self.qtbot, lambda: self.model.survey)
        self.qtbot.wait(1)  # for the layout

    def start(self, **options):
        self.tab.controller.navigation.start_from(mcts.new_game("hex", **options))
        self.settle()

    def example(self, title):
        (action,) = [each for each in self.window.menus["Examples"].actions() if title in each.text()]
        action.trigger()
        self.settle()

    def click(self, *names):
        for name in names:
            if edge := BoardLocator(self.tab.board, self.tab.board.cells).edge(name):
                QTest.mouseClick(self.tab.board, Qt.MouseButton.LeftButton, pos=edge.center().toPoint())
            else:
                click_cell(self.tab, name)
            self.settle()

    def point(self, cell):
        QTest.mouseMove(self.tab.board, self.tab.board.cells.centres[cell].toPoint())

    def colour_at(self, cell):
        """The colour of most of a cell."""
        image = self.tab.board.grab(self.tab.board.cells.box(cell, 0.7).toRect()).toImage()
        points = itertools.product(range(0, image.width(), 4), range(0, image.height(), 4))
        return statistics.mode(image.pixel(x, y) for x, y in points)

    @property
    def formula(self):
        return self.panel.formula.toPlainText()

    @property
    def drawn(self):
        self.tab.board.grab()
        return {(link.ends, link.kind) for link in self.tools.overlay.links()}


@pytest.fixture
def driver(window, qtbot, monkeypatch):
    monkeypatch.setattr(model_module, "INTRUSION_MILLISECONDS", 0)
    return HexTabDriver(window, qtbot)


@pytest.mark.parametrize("flipped", [False, True])
def test_the_worked_example_by_clicks(driver, flipped):
    driver.start(size=6)
    if flipped:
        driver.tab.view.flip.trigger()
    driver.click("c4", "c4", "row 1")
    assert driver.panel.isVisible()
    assert "semi, key d2" in driver.panel.title.text()
    assert driver.formula == WORKED
    assert {driver.colour_at(cell) for cell in ("c3", "d3", "d1", "e1")}.isdisjoint([driver.colour_at("a4")])

    click(driver.panel.follow)
    driver.click("a6", "d2", "e1")
    assert driver.formula == "(c3 ∨ d3) ∧ d1"
    assert driver.bar.line.text() == "Black must reply d1 to keep the connection."
    driver.click("a1")  # it ends the ladder along the second row
    assert driver.panel.meaning.text() == "a1 keeps the connection too, by another strategy."
    press(driver.tab, driver.window.commands.undo)
    driver.click("f6")
    assert driver.panel.meaning.text() == "Given up: Black needed d1 but played f6."
    press(driver.tab, driver.window.commands.undo)
    driver.click("d1", "c3", "d3")
    assert driver.panel.meaning.text() == "The connection is complete."
    driver.start(size=6)
    assert driver.model.focus is None
    assert driver.tab.side.visits.isVisible()


def test_pointing_at_terms_and_carrier_cells(driver):
    driver.example("Worked example")
    view, unshaded = driver.panel.formula, driver.colour_at("c3")
    for text, cells in (("∨", {"c3", "d3"}), ("e1", {"e1"}), ("∧", {"d2", "c3", "d3", "d1", "e1"})):
        cursor = view.textCursor()
        cursor.setPosition(WORKED.index(text))
        QTest.mouseMove(view.viewport(), view.cursorRect(cursor).center() + QPoint(3, 0))
        assert driver.model.highlighted == cells
        assert (driver.colour_at("c3") != unshaded) == ("c3" in cells)
    driver.point("e1")
    assert driver.bar.line.text() == "After d2, if White plays e1, Black answers d1."


def test_switches_filter_the_links_and_are_remembered(driver, open_window):
    driver.start(size=9, black=["e4", "f5"], white=["b7", "d7"])
    bridge, gap = (("e4", "f5"), "full"), (("b7", "d7"), "semi")
    assert {bridge, gap} <= driver.drawn
    for name, hidden, left in (("black", bridge, gap), ("semi", gap, bridge)):
        driver.bar._switches.actions[name].trigger()
        assert driver.drawn & {hidden, left} == {left}
        driver.bar._switches.actions[name].trigger()
    click(driver.bar.switch)
    assert not driver.drawn
    driver.window.close()
    assert not tools_of(open_window()).bar.switch.isChecked()


def test_selecting_ends(driver):
    driver.start(size=9, black=["e4", "f5"], white=["b7"])
    unshaded = driver.colour_at("g6")
    driver.click("f5")
    assert all(driver.model.survey.empty.isdisjoint(each.ends) for each in driver.model.listed)
    assert driver.colour_at("g6") == unshaded
    click(driver.panel.cells)
    assert driver.colour_at("g6") != unshaded
    assert {("e4", "f5"), ("f5", "g6")} <= {each.ends for each in driver.model.listed}
    centre = driver.tab.board.cells.centres["g6"].toPoint()
    QTest.mouseClick(driver.tab.board, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier, centre)
    assert driver.tab.controller.position.history == ()
    sizes = [(each.kind, len(each.carrier)) for each in driver.model.listed]
    assert sizes == sorted(sizes)
    driver.panel.table.setCurrentItem(driver.panel.table.topLevelItem(0))
    assert driver.formula == "g5 ∨ f6"
    driver.panel.first.choose(("white", "b7"))
    driver.panel.second.choose(("column i",))
    assert driver.panel.placeholder.text().startswith("None found")


def test_a_selected_stone_draws_only_its_nearest_links_and_those_to_the_edges(driver):
    driver.start(size=11, black=["d4", "e5", "f6", "g7"], white=["a11"])
    driver.click("d4")
    assert ("d4", "g7") in {each.ends for each in driver.model.listed}
    stones = {end for ends, _ in driver.drawn for end in ends if not end.startswith("row")}
    assert stones == {"d4", "e5"}


def test_no_link_or_key_touches_a_number(driver):
    driver.start(size=9, black=["e4"], white=["b7", "d7"])
    board, position = driver.tab.board, driver.tab.controller.position
    key = next(link.key for link in driver.tools.overlay.links() if link.ends == ("b7", "d7"))

    def middle(*ghosts):
        board.show_position(None, ghosts)
        return board.grab(board.cells.box(key, 0.4).toRect()).toImage()

    with_links = middle(), middle(key)
    driver.tools.overlay.links = list
    assert with_links[0] != middle()
    assert with_links[1] == middle(key)
    analysis = mcts.search(position, iterations=300, seed=1)
    board.show_game()
    driver.tab.controller.display.show_analysis(analysis)
    board.grab()
    assert analysis.best in board.cells.numbered


def test_the_review_the_moves_and_the_connections_are_in_view_together(driver, window):
    driver.start(size=7)
    driver.click("c3", "a1", "d4")
    side = driver.tab.side
    titles = [side.pages.tabText(index) for index in range(side.pages.count())]
    command(window, "Review the game").trigger()
    driver.click("c3", "d4")
    for page in map(side.page_titled, ("Review", "Game", "Connections")):
        assert page.visibleRegion().boundingRect().height() > 80
    assert side.page_titled("Review").graph.height() > 70
    driver.start(size=7)
    assert side.visits.isVisible()
    assert side.timing.isVisible()
    assert [side.pages.widget(index) for index in range(len(titles))] == list(map(side.page_titled, titles))


def test_must_play_and_proven_wins(driver):
    driver.start(size=5, black=["b1", "d1"], white=["e1", "d2"])
    driver.click("c3")
    assert driver.bar.line.text().endswith("White must play b4 or c2.")
    assert driver.colour_at("b4") == driver.colour_at("c2") != driver.colour_at("a1")
    driver.tab.controller.resign()
    assert "must play" not in driver.bar.line.text()
    driver.start(size=5, black=["c3"], to_move="white")
    assert driver.bar.line.text().startswith("Proven win for Black: a full connection joins the edges.")
    driver.point(min(driver.model.survey.winning.carrier))
    assert driver.bar.line.text().startswith("If White plays")
    driver.tab.board.grab()
    driver.start(size=5, swap=True)
    driver.click("c3")
    assert "Proven" not in driver.bar.line.text()


def test_no_puzzle_reveals_its_solution_before_a_move(driver):
    for puzzle in (example for example in examples() if not example.select):
        driver.example(puzzle.title)
        assert driver.bar.line.text().startswith("Click a stone")
        assert not driver.drawn
        assert not driver.model.listed
        assert len(set(map(driver.colour_at, puzzle.position.legal_moves()))) == 1
    driver.example("Puzzle 1")
    driver.click("a5")
    assert driver.bar.line.text().startswith("Proven win for Black")


def test_examples_on_an_edge_have_row_1_at_the_bottom_while_they_are_on_the_board(driver):
    def row_1_is_below():
        return driver.tab.board.cells.centres["a1"].y() > driver.tab.board.cells.centres["a2"].y()

    for title in ("Worked example", "Ziggurat"):
        driver.example(title)
        assert row_1_is_below()
    driver.start(size=5)
    assert not row_1_is_below()


def test_dead_and_captured_cells_are_marked_on_request(driver):
    driver.start(size=9, black=["d2"])
    before = driver.tab.board.grab().toImage()
    driver.bar._switches.actions["inferior"].trigger()
    after, centres = driver.tab.board.grab().toImage(), driver.tab.board.cells.centres
    changed = {
        name for name, at in centres.items() if before.pixel(at.toPoint()) != after.pixel(at.toPoint())
    }
    assert changed == {"d1", "e1"}


def test_practice_does_not_change_the_game(driver, qtbot):
    driver.example("Ziggurat")
    game = driver.tab.controller.position
    click(driver.panel.practise)
    practice = driver.model.practice
    wait(qtbot, lambda: practice.intrusion)
    driver.click("a9")
    assert "a9 lets White cut through the shaded cells" in driver.panel.meaning.text()
    while not practice.strategy.has_ended:
        wait(qtbot, lambda: practice.intrusion)
        driver.click(practice.strategy.reply)
    assert driver.panel.meaning.text().endswith("and 1 mistake.")
    assert connections(driver.tab.board.position, "black").between("d3", "row 1")[0].rule == "adjacent"
    click(driver.panel.stop)
    assert driver.tab.board.position is game
    assert driver.tab.controller.situation.can_play
    assert not driver.tab.controller.situation.suspended


def test_a_full_connection_comes_first_by_name_and_any_good_reply_keeps_it(driver, monkeypatch):
    driver.start(size=11, black=["g4"], to_move="white")
    driver.click("g4", "row 1")
    assert driver.panel.title.text() == "Black: g4 to row 1 · template IVa, 19 cells"
    assert driver.panel.table.topLevelItem(0).text(0) == "Black: g4 to row 1 (template IVa)"
    monkeypatch.setattr(Random, "shuffle", lambda self, cells: cells.sort(key="f2".__ne__))
    click(driver.panel.practise)
    practice = driver.model.practice
    wait(driver.qtbot, lambda: practice.intrusion == "f2")
    assert "h2" not in practice.strategy.replies
    driver.click("h2")
    assert (practice.answers, practice.mistakes) == (1, 0)
    click(driver.panel.stop)
    click(driver.panel.follow)
    driver.click("f2", "h2")
    assert driver.formula == "(g3 ∨ h3) ∧ (h1 ∨ i1)"


def test_solve_marks_every_cell_of_the_puzzles(driver, qtbot):
    lines = (Path(__file__).parents[2] / "games/hex/data/solved.jsonl").read_text().splitlines()
    known = {tuple(case["black"]): case["winning_moves"] for case in map(json.loads, lines)}
    for puzzle in (example for example in examples() if not example.select):
        driver.example(puzzle.title)
        click(driver.bar.solve_button)
        wait(qtbot, lambda: not driver.tools.solver.running)
        wins = driver.tools.solver.progress.wins
        assert set(wins) == set(puzzle.position.legal_moves())
        winners = known[tuple(puzzle.options["black"])]
        assert {move for move in wins if wins[move]} == set(winners)
        assert " or ".join(winners) in driver.bar.line.text()
    driver.click(winners[0])
    assert driver.tools.solver.progress is None


def test_solve_can_be_stopped(driver, qtbot):
    driver.start(size=9)
    click(driver.bar.solve_button)
    wait(qtbot, lambda: driver.tools.solver.progress.positions)
    click(driver.bar.solve_button)
    assert driver.bar.line.text().startswith("Stopped: 0 of Black's 81 moves")


def test_the_search_runs_off_the_gui_thread_and_reports_its_limits(driver, monkeypatch):
    threads = set()

    def limited(position, colour):
        threads.add(threading.current_thread())
        return connections(position, colour, Limits(work=100))

    monkeypatch.setattr(survey, "connections", limited)
    driver.tools.show_panel()
    driver.start(size=7, black=["d4"])
    assert "Black's search was cut short by its work limit" in driver.panel.limits.text()
    assert threading.main_thread() not in threads


def test_a_late_survey_of_another_game_is_dropped(window, qtbot):
    driver = HexTabDriver(window, qtbot)
    driver.example("Hex: Worked example")
    controller, position = driver.tab.controller, driver.tab.controller.position
    controller.navigation.start_from(mcts.new_game("hex", size=2))
    controller.navigation.start_from(position)
    driver.model.select_ends("black", "c4", "row 1")
    wait(qtbot, lambda: not driver.model._task.running)
    assert driver.model.ends == ("c4", "row 1")
    assert driver.model.latest.position == position
