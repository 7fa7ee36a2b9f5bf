"""The built-in network, and the search that uses it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import mcts
from mcts import learning
from mcts.engine import Search, SearchSettings, ignored, resolve
from mcts.games.hex.openings import first_move_values
from mcts.plugins.identify import identify
from mcts.system.locations import resource

DATA = Path(__file__).parent / "data"
SOLVED = [json.loads(line) for line in (DATA / "solved.jsonl").read_text().splitlines()]
WINNING_OPENINGS = json.loads((DATA / "winning-openings.json").read_text())


def opinion(position):
    return learning.opinion("built-in", position)


def mirrored(cell):
    return f"{chr(ord('a') + int(cell[1:]) - 1)}{ord(cell[0]) - ord('a') + 1}"


@pytest.mark.parametrize("size", [2, 5, 12, 19])
def test_one_network_plays_every_size_and_likes_the_first_move(size):
    start = mcts.new_game("hex", size=size)
    priors, values = opinion(start)
    assert [*priors] == start.legal_moves()
    assert sum(priors.values()) == pytest.approx(1)
    assert values[0] > values[1]


def test_white_is_black_in_a_mirror():
    black, white = ["c2", "e5", "b6"], ["d4", "f1"]
    priors, values = opinion(mcts.new_game("hex", size=7, black=black, white=white))
    twin = {"black": [*map(mirrored, white)], "white": [*map(mirrored, black)], "to_move": "white"}
    assert opinion(mcts.new_game("hex", size=7, **twin)) == (
        pytest.approx({mirrored(move): prior for move, prior in priors.items()}),
        pytest.approx(values[::-1]),
    )


def test_alone_it_finds_a_winning_move_in_most_solved_positions():
    right = 0
    for line in SOLVED:
        priors, _ = opinion(mcts.new_game("hex", **{k: v for k, v in line.items() if k != "winning_moves"}))
        right += max(priors, key=priors.get) in line["winning_moves"]
    assert right >= 70


def test_under_the_swap_rule_white_gets_the_better_side():
    for move in ("d4", "a1"):
        (priors, values), (with_swap, better) = (
            opinion(mcts.new_game("hex", size=7, swap=swap).play(move)) for swap in (False, True)
        )
        assert with_swap == pytest.approx(
            {**{cell: prior / 2 for cell, prior in priors.items()}, "swap": 0.5}
        )
        assert better == pytest.approx(sorted(values))


def test_the_map_of_first_moves_agrees_with_the_solver():
    *_, values = first_move_values(5)
    assert len(values) == 25
    assert {move for move, value in values.items() if value > 0.5} == set(WINNING_OPENINGS["5"])


def test_a_seed_repeats_a_search_and_another_varies_it():
    position = mcts.new_game("hex", size=9).play("a2", "e5")
    first, again, other = (
        mcts.search(position, "strongest", iterations=150, seed=seed) for seed in (1, 1, 2)
    )
    assert first.moves == again.moves != other.moves


@pytest.mark.parametrize("parallel", ["shared", "independent"])
def test_threads_and_the_games_analysis_work_with_a_network(parallel):
    position = mcts.new_game("hex", size=8).play("a2", "d5")
    asked = {"threads": 3, "parallel": parallel, "examine_after": 20, "iterations": 600, "seed": 1}
    search = Search(position, resolve(position.spec, "strongest", **asked)).finish()
    analysis = search.snapshot()
    assert [count > 0 for count in analysis.thread_iterations] == [True] * 3
    assert sum(move.visits for move in analysis.moves) == 600
    for tree in search.state.trees:
        assert not tree.edges["virtual_losses"].any()
        assert tree.nodes["examined"].sum() > 2


def test_it_starts_interpreted_and_ends_as_if_it_had_waited(cold):
    position = mcts.new_game("hex", size=9)
    parameters = resolve(position.spec, "strongest", iterations=40, seed=1)
    search = Search(position, parameters)
    search.compilation.warm_up()
    assert search.run(iterations=3) == 3
    assert search.compilation.provisional
    assert {"_run_steps", "_fill_planes"} <= {call.kernel.python.__name__ for call in cold.orders[0][0]}
    cold.end()
    assert search.finish().snapshot().moves == Search(position, parameters).finish().snapshot().moves


@pytest.mark.parametrize(
    "given", [{"rave": 500}, {"policy": "random"}, {"playouts": 2}, {"prior_bias": 1}, {"network": None}]
)
def test_a_parameter_of_playouts_makes_the_strongest_search_the_one_with_patterns(given):
    spec = mcts.new_game("hex").spec
    assert resolve(spec, "strongest").network == "built-in"
    assert resolve(spec, "strongest", **given) == resolve(spec, "patterns", **given)
    assert ignored(mcts.new_game("hex"), "strongest", given) == []
    for level in spec.levels:
        assert not SearchSettings.of_level(level).overlaid(given).parameters(spec).network


def test_a_users_patterns_or_heuristic_are_still_what_the_strongest_search_uses():
    source = 'GAME = "hex"\n\n\ndef weights(game, state, moves, out, scratch):\n    out[: len(moves)] = 1.0\n'
    plugin, start = identify("mine.py", source), mcts.new_game("hex", size=5)
    assert resolve(plugin.adapt(start).spec, "strongest") == resolve(start.spec, "patterns")
    assert not plugin.called_by(resolve(start.spec, "strongest"))
    assert plugin.called_by(SearchSettings.level_named(plugin.spec(), "Hard").parameters(plugin.spec()))
    program = "import mcts; print(mcts.new_game('hex').spec.strongest['policy'])"
    chosen = {**os.environ, "MCTS_LAB_HEX_PATTERNS": str(resource("hex/patterns.npz"))}
    assert subprocess.check_output([sys.executable, "-c", program], env=chosen, text=True).strip() == "expert"


def test_a_game_without_one_says_so():
    with pytest.raises(ValueError, match="Tic-Tac-Toe has no built-in network"):
        mcts.search(mcts.new_game("tictactoe"), "puct", network="built-in")
