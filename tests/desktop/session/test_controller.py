"""The controller and its worker, without a window."""

import subprocess
import sys
import threading
from random import Random

import pytest
from PySide6.QtCore import QCoreApplication

import mcts
from desktop.session import worker
from desktop.session.controller import Controller
from desktop.session.seats import ENGINE, PERSON, Lineup, Seat
from desktop.session.situation import Mode, is_decision
from desktop.session.worker import AUTOMATIC, UNLIMITED, quota
from mcts.engine import BUDGETS, NO_BUDGET, Budget, Search, SearchSettings
from tests.desktop.driving import PATIENCE, wait

RANDOM = Seat("scripted", "random")


@pytest.fixture
def start(qtbot):
    made = []

    def started(position, seats=(PERSON, ENGINE), pace=UNLIMITED, variant="uct", **parameters):
        made.append(Controller(position, Lineup(seats, SearchSettings(variant, parameters))))
        made[-1].delay = 0
        made[-1].seating.set_pace(pace)
        made[-1].set_active(True)
        return made[-1]

    yield started
    for controller in made:
        controller.close()
        controller.live.worker.close(PATIENCE / 1000)
    assert "search" not in [thread.name for thread in threading.enumerate()]


def tictactoe(*moves):
    return mcts.new_game("tictactoe").play(*moves)


def test_the_result_is_the_librarys_whatever_the_pace(qtbot, start):
    mcts.Bot("uct").prepare(tictactoe())  # interpreted, 170 iterations may not fit in a frame
    game = start(tictactoe("a1"), pace=170, iterations=500, seed=4)
    seen = []
    game.display.analysis_changed.connect(lambda: seen.append(game.display.analysis.iterations))
    wait(qtbot, lambda: game.situation.can_play)
    expected = mcts.search(tictactoe("a1"), iterations=500, seed=4)
    assert seen == [170, 340, 500]
    assert game.display.analysis.moves == expected.moves
    assert game.position.history == ("a1", expected.best)


def test_the_automatic_pace_spreads_a_budget_and_speeds_up_without_one():
    assert quota(AUTOMATIC, Budget(iterations=36_000), 0) == 1000
    assert quota(AUTOMATIC, Budget(iterations=10), 0) == 1
    assert quota(AUTOMATIC, Budget(seconds=2.0), 0) is None
    assert quota(AUTOMATIC, NO_BUDGET, 0) < quota(AUTOMATIC, NO_BUDGET, 1000)


def test_a_time_budget_ends_even_at_the_slowest_pace(qtbot, start):
    game = start(tictactoe("a1"), pace=1, seconds=0.1)
    wait(qtbot, lambda: game.situation.can_play)
    assert game.display.analysis.iterations <= 4


def test_without_a_budget_the_engine_waits_for_move_now(qtbot, start):
    game = start(tictactoe("a1"), pace=50)
    wait(qtbot, lambda: game.display.analysis and game.display.analysis.iterations >= 150)
    best = game.display.analysis.best
    game.move_now()
    assert game.position.history == ("a1", best)


def test_pause_keeps_the_tree_and_resume_goes_on(qtbot, start):
    game = start(tictactoe("a1"), pace=10)
    wait(qtbot, lambda: game.display.analysis and game.display.analysis.iterations >= 30)
    game.pause()
    game.live.worker.peek(id).result(PATIENCE / 1000)  # answered once the slice in hand has ended
    wait(qtbot, lambda: game.live.report is game.live.worker.report)
    paused_at = game.display.analysis.iterations
    qtbot.wait(120)
    assert game.display.analysis.iterations == paused_at
    game.resume()
    wait(qtbot, lambda: game.display.analysis.iterations != paused_at)
    assert game.display.analysis.iterations > paused_at


def test_analysis_plays_nothing_and_can_outrun_its_budget(qtbot, start):
    game = start(tictactoe(), iterations=100)
    game.set_mode(Mode.ANALYSE)
    game.play("a1")
    wait(qtbot, lambda: game.out_of_budget)
    assert (game.position.history, game.display.analysis.iterations) == (("a1",), 100)
    game.resume()
    wait(qtbot, lambda: game.display.analysis.iterations > 100)
    game.set_mode(Mode.PLAY)
    wait(qtbot, lambda: game.situation.can_play)
    assert game.display.analysis.iterations == 100


@pytest.mark.parametrize("kind", BUDGETS)
def test_resume_goes_past_a_spent_budget_of_any_kind(qtbot, start, kind):
    game = start(tictactoe(), **{kind: 0.05 if kind == "seconds" else 100})
    game.set_mode(Mode.ANALYSE)
    wait(qtbot, lambda: game.out_of_budget)
    assert game.live.report.progress >= 1
    spent = game.display.analysis.iterations
    game.resume()
    wait(qtbot, lambda: game.display.analysis.iterations > 2 * spent)
    assert (game.live.stage, game.out_of_budget) == ("searching", False)


def test_a_finished_search_that_was_overtaken_is_neither_shown_nor_played(qtbot, start):
    game = start(tictactoe(), iterations=10)
    game.play("a1")
    while not (game.live.worker.report and game.live.worker.report.stage == "finished"):
        threading.Event().wait(0.005)  # no events are handled, so the report stays unread
    game.navigation.undo()
    game.set_mode(Mode.ANALYSE)
    game.pause()
    qtbot.wait(100)
    assert game.position.history == ()
    assert (
        game.display.analysis is None or game.display.analysis.player == 0
    )  # the new search may beat the pause


@pytest.mark.parametrize("seed", range(2))
def test_random_commands_in_mid_search_never_let_a_stale_result_through(qtbot, start, seed):
    chance, game = Random(seed), start(tictactoe(), pace=40, iterations=80)
    failures = []
    game.failed.connect(failures.append)

    def check_analysis():
        if game.display.analysis is not None:
            assert game.display.analysed is game.position
            assert sorted(move.move for move in game.display.analysis.moves) == sorted(
                game.position.legal_moves()
            )
            assert game.live.report.request.parameters == game.situation.settings.parameters(game.root.spec)

    game.display.analysis_changed.connect(check_analysis)
    commands = [
        lambda: game.play(chance.choice(game.position.legal_moves() or ["a1"])),
        lambda: game.seating.set_settings(
            SearchSettings("uct", {"iterations": chance.choice([5, 80]), "reuse": chance.random() < 0.5})
        ),
        lambda: game.seating.set_seat(chance.randrange(2), chance.choice([PERSON, ENGINE, RANDOM])),
        lambda: game.set_mode(Mode.ANALYSE if chance.random() < 0.3 else Mode.PLAY),
        lambda: (game.set_active(False), game.set_active(True)),
        *(
            game.navigation.undo,
            game.navigation.redo,
            game.navigation.new_game,
            game.move_now,
            game.request_hint,
            game.pause,
            game.resume,
        ),
    ]
    for _ in range(120):
        chance.choice(commands)()
        qtbot.wait(chance.choice([1, 1, 1, 40]))
    game.seating.set_lineup(Lineup((ENGINE, RANDOM), SearchSettings("uct", {"iterations": 5})))
    game.set_mode(Mode.PLAY)
    game.resume()
    wait(qtbot, lambda: game.position.is_over)
    assert not failures


def test_undo_then_another_move_makes_a_variation_and_redo_follows_the_last_one(qtbot, start):
    game = start(tictactoe(), (PERSON, RANDOM))
    for move in ("a1", "c3"):
        game.navigation.undo()
        game.play(move)
        wait(qtbot, lambda: game.situation.can_play)
    line = game.position.history
    game.navigation.undo()
    assert [node.move for node in game.node.variations] == ["a1", "c3"]
    game.navigation.redo()
    assert game.position.history == line


def test_the_engine_waits_while_the_user_looks_back(qtbot, start):
    game = start(tictactoe("a1", "b2"), iterations=10)
    game.navigation.go_to(game.node.parent)
    qtbot.wait(80)
    assert game.situation.halted
    assert game.position.history == ("a1",)
    game.resume()
    wait(qtbot, lambda: game.situation.can_play)


def test_dice_are_rolled_from_the_controllers_stream_and_undo_skips_them(qtbot, start):
    first = mcts.new_game("shutthebox", players=1)
    game = start(first, (PERSON,))
    game.set_active(False)
    game.dice.seed(5)
    game.set_active(True)
    wait(qtbot, lambda: game.situation.can_play)
    rolled = game.position
    assert rolled.history == (first.roll(Random(5)),)
    game.play(rolled.legal_moves()[0])
    wait(qtbot, lambda: game.situation.can_play or game.position.is_over)
    game.navigation.undo()
    assert game.position is rolled
    assert game.document.before(is_decision) is None


def test_players_without_a_seat_move_by_themselves(qtbot, start):
    game = start(mcts.new_game("dungeon"), (RANDOM, PERSON))
    wait(qtbot, lambda: game.position.is_over)
    assert game.situation.seated == [0]


def test_a_hold_stops_the_game_until_it_is_released(qtbot, start):
    game, releases = start(tictactoe(), (RANDOM, RANDOM)), []
    game.moved.connect(lambda *_: releases.append(game.pause_for_animation()))
    wait(qtbot, lambda: releases)
    qtbot.wait(100)
    assert len(game.position.history) == 1
    releases[0]()
    wait(qtbot, lambda: len(releases) == 2)


def test_an_error_in_the_worker_is_a_message_and_play_can_go_on(qtbot, start, monkeypatch):
    game = start(tictactoe(), iterations=10)
    with monkeypatch.context() as patch, qtbot.waitSignal(game.failed, timeout=PATIENCE) as failure:
        patch.setattr(Search, "run", lambda *_, **__: 1 / 0)
        game.play("a1")
    assert "ZeroDivisionError" in failure.args[0]
    assert game.position.history == ("a1",)
    game.resume()
    wait(qtbot, lambda: game.situation.can_play)


def test_compilation_is_off_the_gui_thread_and_is_reported(qtbot, start, monkeypatch):
    gate, prepare = threading.Event(), Search.prepare
    monkeypatch.setattr(Search, "prepare", lambda search: (gate.wait(30), prepare(search)))
    monkeypatch.setattr("desktop.session.live.NOTICEABLE", 0.0)
    game = start(tictactoe("a1"), iterations=10)
    wait(qtbot, lambda: game.live.compiling_for)
    gate.set()
    wait(qtbot, lambda: game.situation.can_play)


def test_a_feature_borrows_the_suspended_search(qtbot, start):
    game, results = start(tictactoe(), seed=2), []
    game.suspend("Stepping")
    game.with_search(lambda search: (search.run(25), threading.current_thread().name), results.append)
    wait(qtbot, lambda: results)
    assert results == [(25, "search")]
    game.with_search(Search.snapshot, results.append)
    with qtbot.waitSignal(game.resumed):
        game.play("a1")
    qtbot.wait(80)
    assert len(results) == 1


def test_more_threads_than_cores_all_contribute(qtbot, start, monkeypatch):
    monkeypatch.setattr(worker, "CORES", 1)
    game = start(tictactoe("a1"), iterations=3000, threads=3)
    wait(qtbot, lambda: game.situation.can_play)
    assert sum(game.display.analysis.thread_iterations) == 3000
    assert len(game.display.analysis.thread_iterations) == 3


def test_an_added_kind_of_player_plays_has_its_errors_reported_and_is_not_started_by_a_file(
    qtbot, start, stubborn
):
    game = start(tictactoe("a1"), (PERSON, Seat("stubborn", options={"cell": "b2"})))
    wait(qtbot, lambda: game.situation.can_play)
    with qtbot.waitSignal(game.failed, timeout=PATIENCE) as failure:
        game.play("c3")
    assert "illegal" in failure.args[0]
    game.navigation.load(game.navigation.record())
    assert game.situation.lineup.seats == (PERSON, PERSON)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"search": {"variant": "best"}}, "unknown variant"),
        ({"search": {"parameters": {"exploration": -1}}}, "exploration"),
        ({"search": {"parameters": 3}}, "table of parameters"),
        ({"seats": [7]}, "seat"),
    ],
)
def test_a_record_with_bad_settings_changes_nothing(start, change, cause):
    game = start(tictactoe("a1", "b2"))
    record, before = start(tictactoe()).navigation.record(), (game.node, game.situation.lineup)
    vars(record).update(change)
    with pytest.raises(ValueError, match=cause):
        game.navigation.load(record)
    QCoreApplication.processEvents()
    assert (game.node, game.situation.lineup) == before


SCREENLESS = """
import sys
from PySide6.QtCore import QCoreApplication
import mcts
from desktop.session.controller import Controller
from desktop.session.seats import ENGINE, Lineup, Seat
from mcts.engine import SearchSettings

application = QCoreApplication([])
lineup = Lineup((ENGINE, Seat("scripted", "random")), SearchSettings("uct", {"iterations": 5}))
game = Controller(mcts.new_game("tictactoe"), lineup)
game.delay = 0
game.position_changed.connect(lambda: game.position.is_over and application.quit())
game.set_active(True)
application.exec()
game.close()
print(game.position.is_over, [name for name in ("PySide6.QtGui", "PySide6.QtWidgets") if name in sys.modules])
"""


def test_a_whole_game_is_played_without_qts_screen_modules():
    printed = subprocess.check_output([sys.executable, "-c", SCREENLESS], text=True, timeout=PATIENCE / 1000)
    assert printed.strip() == "True []"
