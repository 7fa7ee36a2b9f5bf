import pytest

import mcts
from mcts import arena
from mcts.arena import Experiment, Player
from mcts.external import EngineError
from mcts.games.hex.gtp.client import Engine

RANDOM = Player("Random", script="random")


def test_an_engine_is_set_up_and_plays_whole_games(fake_engine, tmp_path):
    log = tmp_path / "the log.txt"
    engine = Player("Fake", command=fake_engine("none", log), setup=("tune {seconds} {seed}",))
    results = arena.run(Experiment("hex", (engine, RANDOM), 2, {"size": 4}, {"seconds": 0.5}))
    assert all(mcts.new_game("hex", size=4).play(*game.moves).is_over for game in results.games)
    first = results.games[0]
    assert log.read_text().splitlines()[:6] == [
        "boardsize 4 4",
        f"tune 0.5 {first.sides[0].seed}",
        "clear_board",
        f"play black {first.moves[0]}",
        f"play white {first.moves[1]}",
        "genmove black",
    ]


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("die", "out of cheese"),
        ("hang", "did not answer 'genmove black' within 1 s"),
        ("illegal", "which is illegal"),
        ("nonsense", "played 'hello'"),
    ],
)
def test_a_faulty_engine_forfeits_and_the_run_goes_on(fake_engine, fault, reason):
    engine = Player("Fake", command=fake_engine(fault), timeout=1 if fault == "hang" else None)
    results = arena.run(Experiment("hex", (engine, RANDOM), 2, {"size": 5}))
    assert (results.rows[0].total, results.rows[0].endings) == ((0, 0, 2), {"forfeit": 2})
    assert reason in results.games[0].reason


def test_resigning_is_a_loss_but_no_forfeit(fake_engine):
    [row] = arena.run(Experiment("hex", (RANDOM, Player("Fake", command=fake_engine("resign"))), 2)).rows
    assert (row.total, row.forfeits) == ((2, 0, 0), 0)


def test_a_refused_set_up_command_is_named(fake_engine):
    with Engine(fake_engine(), ["fly"]) as engine, pytest.raises(EngineError, match="refused 'fly': unknown"):
        engine.choose(mcts.new_game("hex"))


def test_a_missing_program_stops_the_run_before_it_starts(tmp_path):
    engine = Player("Nothing", command=(tmp_path / "absent").as_posix())
    with pytest.raises(ValueError, match="cannot find the program"):
        arena.run(Experiment("hex", (engine, RANDOM)), store=tmp_path / "results")
    assert not list(tmp_path.iterdir())


def test_the_board_is_rebuilt_after_a_swap_or_an_undo(fake_engine, tmp_path):
    log, opened = tmp_path / "log", mcts.new_game("hex", size=3, swap=True).play("b1")
    with Engine(fake_engine("swap", log)) as engine:
        assert engine.choose(opened) == "swap"
        assert engine.choose(opened.play("swap")) == "a1"
        engine.show(opened)
    assert log.read_text().splitlines()[4:] == [
        *("clear_board", "play white a2", "genmove black"),
        *("clear_board", "play black b1", "quit"),
    ]
