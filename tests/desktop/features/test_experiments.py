import csv
import multiprocessing

import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFileDialog,
    QMessageBox,
)

from desktop.features.experiments.players import PlayerDialog
from desktop.ui.theme import PAPER, appearance
from mcts import arena, new_game
from mcts.arena import Experiment, Player, Sweep, files
from mcts.arena.exports import drawing
from mcts.players.alphabeta import AlphaBetaPlayer
from mcts.players.scripted import ScriptedPlayer
from mcts.plugins.identify import identify
from tests.desktop.driving import click, wait
from tests.desktop.experiments import answer_dialog, open_lab

RANDOM, MARKUP = Player("Random", script="random"), Player("=<b>bold</b>", script="random")
MATCH = Experiment("tictactoe", (MARKUP, RANDOM), 20)


@pytest.fixture
def choose_file(monkeypatch):
    def choose(path):
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_, **__: (str(path), ""))
        monkeypatch.setattr("desktop.ui.pictures.ask_path", lambda *_: path)
        return path

    return choose


@pytest.fixture
def show(qtbot, lab, choose_file, tmp_path):
    """Return a function that runs an experiment outside the window, and opens its results file."""

    def opened(experiment):
        results = arena.run(experiment, store=choose_file(tmp_path / "results.sqlite"))
        lab.open.trigger()
        wait(qtbot, lambda: lab.view.results.plan.experiment == experiment)
        return results

    return opened


@pytest.fixture
def lab(qtbot, window):
    return open_lab(qtbot, window)


def has_colour(image, colour):
    wanted = QColor(colour).rgb()
    return any(
        image.pixel(x, y) == wanted for x in range(0, image.width(), 2) for y in range(0, image.height(), 2)
    )


def test_every_preset_fills_the_form_and_fits_a_small_screen(qtbot, lab):
    for preset in lab.setup.presets.values():
        lab.setup.preset.choose(preset)
        wait(qtbot, lambda: lab.title.text() == preset.title)  # noqa: B023
        assert lab.setup.experiment() == preset
        assert lab.view.table.rows.rowCount() >= len(lab.view.results.plan.pairings)
        assert lab.minimumSizeHint().width() <= 1280
        assert lab.minimumSizeHint().height() <= 680
    for kind in (QAbstractButton, QComboBox, QAbstractSpinBox):
        for control in filter(kind.isVisible, lab.findChildren(kind)):
            assert control.toolTip()
            assert control.accessibleName()


def test_a_change_made_while_an_experiment_opens_is_kept(qtbot, lab):
    lab.setup.preset.choose(list(lab.setup.presets.values())[1])
    lab.setup.game.choose("shutthebox")
    shown = lab.view.results
    wait(qtbot, lambda: lab.view.results is not shown)
    assert lab.setup.experiment().game == lab.view.results.plan.experiment.game == "shutthebox"


def test_a_newcomer_sets_one_up_stops_it_and_resumes_after_a_restart(qtbot, window, lab, open_window):
    lab.setup.game.choose("tictactoe")
    for _ in range(3):
        lab.setup.players.remove.trigger()
    click(lab.start)
    wait(qtbot, lambda: "at least two players" in lab.banner.text())
    for _ in range(2):
        answer_dialog(
            lambda dialog: (dialog.kind.choose(ScriptedPlayer("random")), click(dialog.done_button))
        )
        lab.setup.players.add.trigger()
    assert [player.name for player in lab.setup.experiment().players] == ["Random", "Random 2"]
    lab.setup.games.setValue(100_000)
    lab.setup.workers.setValue(1)
    click(lab.start)
    wait(qtbot, lambda: len(lab.view.results.games) >= 10)
    assert "of 100,000 games, about" in lab.status.text()
    click(lab.start)
    wait(qtbot, lambda: lab.start.text() == "Resume")
    assert not multiprocessing.active_children()
    played = len(arena.read_results(lab.session.displayed.path).games)
    wait(qtbot, lambda: len(lab.view.results.games) == played)

    window.close()
    again = open_lab(qtbot, open_window())
    assert (len(again.view.results.games), again.start.text()) == (played, "Resume")
    wanted = played + 20 + played % 2
    again.setup.games.setValue(wanted)
    again.setup.workers.setValue(1)
    click(again.start)
    wait(qtbot, lambda: again.status.text().startswith(f"All {wanted:,} games"))
    assert sorted(game.number for game in again.view.results.games) == list(range(wanted))


def test_the_player_dialog_and_the_sweep_change_the_experiment(lab):
    def edit(dialog):
        dialog.editor.variant.choose("rave")
        dialog.editor.form.editors["exploration"].setValue(0.25)
        click(dialog.done_button)

    answer_dialog(edit)
    lab.setup.players.edit.trigger()
    lab.setup.budget.choose("seconds")
    lab.setup.sweep.parameter.choose("playouts")
    experiment = lab.setup.experiment()
    assert experiment.players[0] == Player("RAVE", "rave", {"exploration": 0.25})
    assert experiment.budget == {"seconds": 0.1}
    assert experiment.sweep == Sweep("playouts", start=1, stop=16, scale="log")
    assert (experiment.title, lab.setup.preset.value) == ("", None)

    def look_ahead(dialog):
        dialog.kind.choose(AlphaBetaPlayer())
        dialog.forms["alphabeta"].form.editors["depth"].setValue(4)
        click(dialog.done_button)

    answer_dialog(look_ahead)
    lab.setup.players.add.trigger()
    lab.setup.second_sweep.parameter.choose("depth")
    assert lab.setup.experiment().players[-1] == Player(
        "Alpha-beta", parameters={"depth": 4}, script="alphabeta"
    )
    assert lab.setup.experiment().sweeps == (experiment.sweep, Sweep("depth", (1, 2, 3)))


@pytest.fixture
def heuristic(monkeypatch, tmp_path):
    """Return a function that creates a plug-in, which is then loaded without validation."""

    def make(hook):
        path = tmp_path / "mine.py"
        path.write_text(f"GAME = 'dungeon'\ndef {hook}: out[:] = 1\n")
        plugin = replace(identify(str(path), path.read_text()), obstacle="a test")
        for module in ("mcts.plugins", "mcts.arena.plan"):
            monkeypatch.setattr(f"{module}.load", lambda *_, **__: plugin)
        return plugin

    return make


def test_add_offers_the_loaded_heuristic_once(lab, heuristic, request):
    plugin = heuristic("weights(game, state, moves, out, scratch)")
    plugin.install()
    request.addfinalizer(plugin.uninstall)
    for _ in range(2):
        answer_dialog(lambda dialog: click(dialog.done_button))
        lab.setup.players.add.trigger()
    assert lab.setup.experiment().players[3:] == (
        Player("mine", "biased", plugin=plugin.path),
        Player("UCT 2"),
    )


@pytest.mark.parametrize(
    ("hook", "variant"),
    [
        ("weights(game, state, moves, out, scratch)", "biased"),
        ("evaluate(game, state, out, scratch)", "cutoff"),
    ],
)
def test_choosing_a_file_chooses_a_variant_that_calls_it(qtbot, window, heuristic, hook, variant):
    dialog, path = PlayerDialog(window, new_game("dungeon").spec, Player(""), []), heuristic(hook).path
    dialog.plugin.setText(path)
    assert not dialog.done_button.isEnabled()
    wait(qtbot, dialog.done_button.isEnabled)
    assert (dialog.player(), dialog.caution.text()) == (Player("mine", variant, plugin=path), "")
    dialog.editor.variant.choose("uct")
    assert "never calls mine.py" in dialog.caution.text()


def test_the_preview_follows_the_form_until_there_are_games_to_show(qtbot, lab, show):
    lab.setup.players.remove.trigger()
    wait(qtbot, lambda: lab.status.text() == "400 games to play")
    assert lab.view.table.rows.rowCount() == 2
    assert lab.view.table.height() < 5 * lab.view.table.rowHeight(0)
    for _ in range(2):
        lab.setup.players.remove.trigger()
    wait(qtbot, lambda: "needs at least one player" in lab.status.text())
    show(MATCH)
    lab.setup.seed.setValue(2)
    assert "settings have changed" in lab.status.text()


def test_two_parameters_give_a_heat_map_and_all_rows_plots_all_rows(lab, show):
    sweeps = Sweep("iterations", (1, 30, 300)), Sweep("exploration", (0.5, 1.0))
    results = show(Experiment("tictactoe", (Player("UCT"), RANDOM), 40, sweep=sweeps))
    heat, trends = lab.view.figures
    assert has_colour(heat.view.grab().toImage(), heat.legend.keys[-1].colour)
    assert {line[0] for line in trends.rows()[1:]} == {row.title for row in results.rows}
    assert all(has_colour(trends.view.grab().toImage(), colour) for colour in appearance.theme.series)
    assert sum(map(len, trends.legend.lines(trends.legend.width()))) == 6
    lab.view.row.choose(4)
    assert {line[0] for line in trends.rows()[1:]} == {results.rows[4].title}


def test_results_are_shown_and_a_click_replays_a_game(qtbot, window, lab, show):
    results = show(MATCH)
    table = lab.view.table.rows
    assert [table.index(0, column).data() for column in range(3)] == [
        MARKUP.name,
        "Random",
        str(results.rows[0].total),
    ]
    assert "&lt;b&gt;" in table.index(0, 0).data(Qt.ItemDataRole.ToolTipRole)
    for figure in lab.view.figures:
        assert has_colour(figure.view.grab().toImage(), appearance.theme.blue)
    lab.view.pages.setCurrentWidget(lab.view.games_page)
    games = lab.view.games
    QTest.mouseClick(
        games.viewport(), Qt.MouseButton.LeftButton, pos=games.visualRect(games.rows.index(2, 0)).center()
    )
    wait(qtbot, lambda: window.tab.controller.position.is_over)
    assert (window.tab.name, window.tab.controller.position.history) == ("tictactoe", results.games[2].moves)


def test_a_game_of_openspiels_is_shown_replayed_and_then_offered(qtbot, window, lab, show):
    pytest.importorskip("pyspiel")
    name = "openspiel:tic_tac_toe"
    results = show(Experiment(name, (MARKUP, RANDOM), 2))
    lab.view.game_chosen.emit(results.games[0])
    wait(qtbot, lambda: window.tab.controller.position.history == results.games[0].moves)
    lab.setup.game.choose("hex")
    lab.setup.game.choose(name)
    assert lab.setup.experiment().game == window.tab.name == name


@pytest.mark.parametrize(
    "experiment",
    [
        Experiment("hex", (Player("UCT"), RANDOM), 4, {"size": 4}, sweep=Sweep("iterations", (200, 400))),
        Experiment(
            "hex", (Player("UCT"), RANDOM), 2, {"size": 3}, {"iterations": 9}, Sweep("tree_depth", (1, None))
        ),
        Experiment("shutthebox", (Player("UCT"), RANDOM), 3, sweep=Sweep("iterations", (1, 50))),
        Experiment("dungeon", (RANDOM,), 1),
    ],
)
def test_every_measure_can_be_plotted(lab, show, experiment):
    results = show(experiment)
    for index in range(lab.view.measure.count()):
        lab.view.measure.setCurrentIndex(index)
        lab.view.measure.choose(lab.view.measure.value)
        assert has_colour(lab.view.figures[0].view.grab().toImage(), appearance.theme.blue)
    assert [line[0] for line in lab.view.figures[0].rows()[1:]] == [row.title for row in results.rows]


def test_exports(qtbot, lab, show, choose_file, tmp_path):
    show(MATCH)
    for name, action in {
        "p.png": lab.export_plots,
        "p.svg": lab.export_plots,
        "p.pdf": lab.export_plots,
        "p.csv": lab.export_plots,
        "g.csv": lab.export_games,
        "t.md": lab.export_table,
        "s.toml": lab.save,
    }.items():
        choose_file(tmp_path / name)
        action.trigger()
    assert has_colour(QImage(str(tmp_path / "p.png")), PAPER.blue)
    assert "As games come in" in (tmp_path / "p.svg").read_text("utf-8")
    assert "20 games; seed 1." in (tmp_path / "p.svg").read_text("utf-8")
    assert "row,games," in (tmp_path / "p.csv").read_text("utf-8")
    assert (tmp_path / "p.pdf").read_bytes().startswith(b"%PDF")
    assert len(list(csv.reader((tmp_path / "g.csv").read_text("utf-8").splitlines()))) == 21
    assert files.read_experiment(tmp_path / "s.toml") == MATCH
    assert "| Random |" in (tmp_path / "t.md").read_text("utf-8")
    report = choose_file(tmp_path / "r.html")

    def fill_in():
        dialog = QApplication.activeModalWidget()
        dialog.author.setText("Zoë <i>")
        dialog.discussion.setPlainText("It won.")
        dialog.save.click()

    QTimer.singleShot(0, fill_in)
    lab.report.trigger()
    wait(qtbot, lambda: lab.banner.text() == f"Saved {report}")
    for text in ("Figure 1. Win rate", "<p>Zoë &lt;i&gt;, ", "<p>It won.</p>"):
        assert text in report.read_text("utf-8")
    assert PAPER.series == drawing.COLOURS
    choose_file(tmp_path / "absent" / "g.csv")
    lab.export_games.trigger()
    assert "No such file" in lab.banner.text()


def test_a_file_that_runs_a_program_asks_first_and_a_bad_one_changes_nothing(
    qtbot, lab, choose_file, tmp_path
):
    before, asked = lab.setup.experiment(), []
    files.write_experiment(Experiment("hex", (RANDOM,), plugin="theirs.py"), choose_file(tmp_path / "e.toml"))
    answer_dialog(lambda box: (asked.append(box.text()), click(box.button(QMessageBox.StandardButton.No))))
    lab.open.trigger()
    assert "theirs.py" in asked[0]
    wait(qtbot, lambda: not lab.findChild(QMessageBox))
    choose_file(tmp_path / "bad.toml").write_text("game =")
    lab.open.trigger()
    assert "bad.toml" in lab.banner.text()
    assert lab.setup.experiment() == before
