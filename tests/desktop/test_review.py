from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import mcts
from desktop.features.review.panel import ReviewPanel
from desktop.ui.theme import appearance
from mcts.records import Node, Record
from tests.desktop.driving import wait


def review(window, position):
    tab = window.show_game(position.name)
    tab.controller.load(Record(Node.starting_at(position).root))
    panel = tab.findChild(ReviewPanel)
    tab.side.show_page(panel)
    panel.run.trigger()
    return panel


def test_a_review_finds_the_mistake_and_the_graph_is_clickable(qtbot, window):
    panel = review(window, mcts.new_game("tictactoe").play("a1", "c3", "c1", "b1", "a3"))
    controller, graph = window.tab.controller, panel.graph
    wait(qtbot, lambda: not panel.review.running)
    assert [row[1] for row in graph.rows()[1:]] == [0.5, 0.5, 1, 1, 1, 1]
    panel.next.trigger()
    assert controller.position.history == ("a1",)
    assert panel.remark.text() == "2. O played c3, a mistake (−50%). Better: b2."
    assert (panel.marks.position, controller.current_analysis.best) == (controller.position, "b2")
    image = graph.view.grab().toImage()
    colours = {image.pixelColor(x, y).name() for x in range(image.width()) for y in range(image.height())}
    assert {appearance.theme.blue, appearance.theme.orange} <= colours

    QTest.mouseClick(graph.view.viewport(), Qt.MouseButton.LeftButton, pos=graph.point_of(4).toPoint())
    assert len(controller.position.history) == 4
    panel.side.choose(1)
    assert [row[1] for row in graph.rows()[1:]] == [0.5, 0.5, 0, 0, 0, 0]
    window.commands.new.trigger()
    assert graph.empty


def test_luck_is_shown_apart(qtbot, window):
    panel = review(window, mcts.new_game("shutthebox", tiles=9, players=1).play("12", "3+9", "2", "2", "2"))
    wait(qtbot, lambda: not panel.review.running)
    window.tab.controller.go_to(panel.review.line[4])
    assert panel.remark.text().startswith("5. The dice gave 2: luck of −")
    assert panel.graph.legend.keys[-1][1].startswith("Luck −")
    assert 4 not in panel.review.mistakes


def test_a_review_can_be_stopped_and_keeps_what_it_found(qtbot, window):
    start = mcts.new_game("hex")
    panel = review(window, start.play(*start.legal_moves()[:40]))
    wait(qtbot, lambda: panel.progress.value() > 0)
    panel.run.trigger()
    assert not panel.review.running
    assert 0 < len(panel.review.assessments) < 41
    assert panel.remark.text().endswith(" of 41 positions.")
