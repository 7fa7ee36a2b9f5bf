"""OpenSpiel's games by name."""

import json
import os
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

import mcts
from mcts.adapters import openspiel
from mcts.cli import main
from mcts.engine import Phases, Search, resolve
from mcts.observation import can_see_move, observe
from mcts.records import Node, Record, read_records, write_record

pyspiel = pytest.importorskip("pyspiel")


def test_its_tic_tac_toe_is_solved_as_ours_is():
    ours = mcts.new_game("tictactoe").play("a1", "b1")
    theirs = mcts.new_game("openspiel:tic_tac_toe").play("x(0,0)", "o(0,1)")
    one, other = (mcts.search(each, "solver", iterations=50_000, seed=1) for each in (ours, theirs))
    assert one.proven
    assert other.proven
    assert (one.chosen.value, other.tree.proof) == (1, (1, -1))
    assert str(theirs).splitlines() == ["xo.", "...", "..."]


def test_chess_is_shown_as_a_board():
    assert str(mcts.new_game("openspiel:chess").play("e4")).splitlines()[4] == "4  . . . . P . . ."


def test_a_game_with_parameters_is_saved_and_searched_from_the_command_line(tmp_path, capsys):
    position = mcts.new_game("openspiel:hex(board_size=3)").play("b2")
    node = Node.starting_at(position)
    write_record(Record(node.root, node), tmp_path / "game.json")
    assert read_records(tmp_path / "game.json")[0].shown.position == position
    assert main(["search", "openspiel:tic_tac_toe", "x(1,1)", "--iterations", "20", "--json"]) == 0
    assert len(json.loads(capsys.readouterr().out)["moves"]) == 8


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("mfg_garnet", "mean-field"),
        ("deep_sea", "a search would see it"),
        ("skat", "cannot sample"),
        ("negotiation", "its moves draw random numbers"),
        ("misere", "needs parameters"),
        ("conect_four", "it has: connect_four"),
        ("hex(size=5)", "Unknown parameter 'size'"),
    ],
)
def test_a_game_that_cannot_be_searched_is_refused_with_the_reason(name, words, capfd):
    with pytest.raises(ValueError, match=words):
        mcts.new_game(f"openspiel:{name}")
    assert not capfd.readouterr().err


def test_the_catalogue_has_every_game_as_searchable_or_with_a_reason():
    found = openspiel.catalogue()
    assert len(found) == len(pyspiel.registered_names())
    assert found["openspiel:leduc_poker"] == ("Leduc Poker", "")
    assert "cannot sample" in found["openspiel:hanabi"][1]


def test_games_that_load_in_several_threads_leave_standard_error_working(capfd):
    def load_rejected_game(_):
        with pytest.raises(ValueError, match="cannot sample"):
            openspiel.spec("openspiel:hanabi")

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(load_rejected_game, range(4)))
    os.write(2, b"still here")
    assert capfd.readouterr().err == "still here"


def test_without_openspiel_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    monkeypatch.setattr("mcts.system.extras._installer", lambda: None)
    with pytest.raises(ValueError, match=r"pip install .*\[openspiel\]"):
        mcts.new_game("openspiel:oware(num_houses_per_player=5)")


def test_stepping_shows_the_sample_as_it_was_before_the_iteration_moved_in_it():
    position = mcts.new_game("openspiel:leduc_poker")
    while position.to_move == mcts.CHANCE:
        position = position.play(position.legal_moves()[0])
    search = Search(position, resolve(position.spec, seed=1))
    for _ in range(30):
        phases = Phases(search)
        phases.select()
        phases.expand()
        (playout,) = phases.simulate()
        assert phases.world.legal_moves() == position.legal_moves()
        assert phases.world.play(*playout.leaf.line, *playout.moves).is_over
        phases.backpropagate()


@pytest.mark.parametrize("name", ["goofspiel", "oshi_zumo", "markov_soccer", "matching_pennies_3p"])
def test_choosing_in_turn_gives_the_same_game_as_choosing_at_once(name):
    position = mcts.new_game(f"openspiel:{name}")
    state = pyspiel.load_game(name).new_initial_state()
    random = Random(1)
    while not state.is_terminal():
        if state.is_chance_node():
            actions = [random.choice(state.legal_actions())]
            state.apply_action(actions[0])
        else:
            actions = [random.choice(state.legal_actions(player)) for player in range(state.num_players())]
            state.apply_actions(actions)
        position = position.play(*actions)
    assert position.rewards == tuple(state.returns())


@pytest.mark.parametrize("name", ["goofspiel(num_cards=3,points_order=descending)", "matrix_rps"])
def test_a_simultaneous_choice_is_hidden_from_the_search_and_from_a_person(name):
    start = mcts.new_game(f"openspiel:{name}")
    one, other = (start.play(move) for move in start.legal_moves()[:2])
    assert observe(one, (1,)) == observe(other, (1,))
    assert observe(one, (0,)) != observe(other, (0,))
    assert not can_see_move(start, one.last_move, (1,))
    assert mcts.search(one, iterations=100, seed=1).moves == mcts.search(other, iterations=100, seed=1).moves


def test_both_prisoners_defect_and_matching_pennies_is_mixed_evenly():
    dilemma = mcts.new_game("openspiel:matrix_pd")
    for position in (dilemma, dilemma.play("Cooperate")):
        assert mcts.search(position, iterations=300, seed=1).best == "Defect"
    pennies = mcts.search(mcts.new_game("openspiel:matrix_mp").play("Heads"), iterations=2000, seed=1)
    assert pennies.chosen.probability == pytest.approx(0.5, abs=0.1)


def histories(state, probability=1.0):
    """Yield every state of a game, with its probability when the players move at random."""
    yield state, probability
    moves = state.legal_actions()
    outcomes = (
        state.chance_outcomes() if state.is_chance_node() else [(move, 1 / len(moves)) for move in moves]
    )
    for move, chance in outcomes:
        yield from histories(state.child(move), probability * chance)


def test_a_game_that_cannot_sample_is_sampled_with_the_exact_probabilities():
    position = mcts.new_game("openspiel:first_sealed_auction(max_value=4)").play(3, 2, 1)
    seen = position.state.information_state_string(1)
    exact = {
        tuple(state.history()): probability
        for state, probability in histories(position.rules.start())
        if state.current_player() == 1 and state.information_state_string(1) == seen
    }
    random = Random(1)
    counts = Counter(tuple(position.sample(1, random).state.history()) for _ in range(4000))
    total = sum(exact.values())
    assert len(exact) == 10
    assert {history: count / 4000 for history, count in counts.items()} == pytest.approx(
        {history: probability / total for history, probability in exact.items()}, abs=0.02
    )


def test_samples_of_phantom_tic_tac_toe_keep_what_a_failed_move_has_shown():
    position = mcts.new_game("openspiel:phantom_ttt").play(4, 4, 0, 8)
    random = Random(1)
    boards = {"".join(str(position.sample(1, random).state).split()) for _ in range(200)}
    assert len(boards) == 7  # the second cross may be on any other square
    assert all(board[0] + board[4] == "ox" for board in boards)
