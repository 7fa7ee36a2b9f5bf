"""Helper methods and constant lists are compiled, and every obstacle to compilation is listed at once."""

import json
import pickle
from random import Random

import msgspec
import numpy as np
import pytest

import mcts
from mcts.cli import main
from mcts.engine import Search, resolve
from mcts.plugins import load
from mcts.plugins.constant_lists import as_arrays
from mcts.plugins.probe import compiled_agrees
from mcts.system.locations import resource

NOUGHTS = """
from typing import NamedTuple
import numpy as np
from mcts.game import OVER, Facts, GameSpec, two_player_rewards

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
THROUGH = [[line for line in LINES if cell in line] for cell in range(9)]
NAMES = [column + row for row in "123" for column in "abc"]
PLAYED, WINNER = 9, 10

def completes(state, cell):
    for a, b, c in THROUGH[cell]:
        if state[a] == state[b] == state[c]:
            return True
    return False

class Noughts(NamedTuple):
    appeal: list
    order: list
    sides: list

    def facts(self):
        return Facts(players=tuple(self.sides), moves=len(self.order + []), length=9)

    def start(self):
        return np.zeros(11, int)

    def size(self, state, extra=0):
        return state[PLAYED] + extra

    def _mover(self, state):
        return self.size(state) % 2

    def to_move(self, state):
        return OVER if state[WINNER] or self.size(state, extra=1) == 10 else self._mover(state)

    def legal_moves(self, state, moves):
        count = 0
        for cell in self.order:
            if not state[cell]:
                moves[count] = cell
                count += 1
        return count

    def apply(self, state, move):
        state[move] = self._mover(state) + 1
        state[PLAYED] += 1
        if completes(state, move):
            state[WINNER] = state[move]

    def weights(self, state, moves, out, scratch):
        for i, move in enumerate(moves):
            out[i] = self.appeal[move // 3][move % 3]

    def rewards(self, state, out):
        two_player_rewards(2.0 - state[WINNER] if state[WINNER] else 0.5, out)

    def move_name(self, move):
        return NAMES[move]

GAME_OBJECT = Noughts([[2, 1, 2], [1, 3.5, 1], [2, 1, 2]], list(range(9)), ["X", "O"])
SPEC = GameSpec("noughts", "Noughts", "", lambda options: GAME_OBJECT)
"""

FAULTY = """
import heapq
from typing import NamedTuple
import numpy as np
from mcts.game import OVER, Facts, GameSpec, two_player_rewards

TAKEN = {0: 1, 1: 2}
MARKS = ["a", "b"]

def triangle(n):
    return n + triangle(n - 1) if n else 0  # calls itself

class Pile(NamedTuple):
    bonus: dict  # the field bonus is a dictionary

    def facts(self):
        return Facts(players=("A", "B"), moves=2, length=9)

    def start(self):
        return np.array([9, 0])

    @property
    def most(self):
        return 2

    def piles(self, state):
        return (state > 0).sum()  # creates a new array

    def to_move(self, state):
        name = f"{state[0]}"  # builds a string
        for step in [1, 2]:
            assert state[0] in [state[0], step], "text that is harmless"
        return state[1] if state[0] > 0 else OVER

    def legal_moves(self, state, moves):
        legal = [move for move in range(2) if move < state[0]]  # creates a list
        spare = np.zeros(3)  # np.zeros() creates a new array
        most = self.most  # most is a property
        for i in range(len(legal)):
            moves[i] = legal[i]
        return len(legal)

    def apply(self, state, move):
        state[0] -= TAKEN[move]  # TAKEN is a dictionary
        mark = MARKS[move]  # MARKS is a list
        heapq.nsmallest(1, state)  # heapq.nsmallest() cannot be compiled
        extra = self.bonus[0]  # self.bonus is a dictionary
        state[1] = 1 - state[1] + 0 * self.piles(state) * triangle(2)

    def rewards(self, state, out):
        first = 1.0 if state[1] else 0.0
        two_player_rewards(first, out)
        out.partition(0) if first > 1 else None  # cannot use .partition

    def move_name(self, move):
        return str(move)

SPEC = GameSpec("pile", "Pile", "", lambda options: Pile({0: 0}))
"""


def loaded(tmp_path, source):
    (tmp_path / "mine.py").write_text(source, "utf-8")
    return load(tmp_path / "mine.py")


def line_with(text, source):
    return source[: source.index(text)].count("\n") + 1


def test_helper_methods_and_lists_compile_and_play_as_the_built_in_game_does(tmp_path):
    plugin = loaded(tmp_path, NOUGHTS)
    assert plugin.summary == "mine.py: the game noughts, compiled"
    start = mcts.Position.start(plugin.spec(), {})
    assert start.game.order == list(range(9))
    assert all(compiled_agrees(start, seed) for seed in range(100))
    random = Random(1)
    for _ in range(20):
        ours, built_in = start, mcts.new_game("tictactoe")
        while not built_in.is_over:
            move = random.choice(built_in.legal_moves())
            ours, built_in = ours.play(move), built_in.play(move)
        assert ours.rewards == built_in.rewards

    interpreted = mcts.Position.start(msgspec.structs.replace(plugin, obstacle="a test").spec(), {})
    visits = []
    for position in (start, interpreted):
        search = Search(position, resolve(position.spec, "biased", iterations=300, seed=1)).finish()
        visits.append([(move.move, move.visits) for move in search.snapshot().moves])
    assert visits[0] == visits[1]
    # A helper called `size` must not hide the field of that name in another game.
    assert mcts.search(mcts.new_game("hex", size=2), "solver", iterations=200).proven
    assert pickle.loads(pickle.dumps(plugin)).compiled


def test_check_lists_every_obstacle_and_nothing_else(tmp_path, capsys):
    (tmp_path / "mine.py").write_text(FAULTY)
    assert main(["check", str(tmp_path / "mine.py"), "--games", "2", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    expected = [
        (number, line.partition("  # ")[2])
        for number, line in enumerate(FAULTY.splitlines(), 1)
        if "  # " in line
    ]
    assert not result["compiled"]
    assert len(result["obstacles"]) == len(expected), result["obstacle"]
    for obstacle, (number, reason) in zip(result["obstacles"], expected, strict=True):
        place, found, fix = obstacle.split(": ", 2)
        assert place == f"mine.py, line {number}"
        assert reason in found
        assert fix


@pytest.mark.parametrize(
    ("old", "new", "marker", "reason"),
    [
        (
            "    for a, b, c",
            "    if not THROUGH[cell]: return False\n    for a, b, c",
            "if not TH",
            "tests a list",
        ),
        (
            "        return np.zeros",
            "        THROUGH[4].reverse()\n        return np.zeros",
            "THROUGH =",
            "changed",
        ),
        (
            "        state[PLAYED] += 1",
            "        state[PLAYED] += 1; THROUGH[0][0] = (0, 1, 2)",
            "+= 1; ",
            "constant",
        ),
        ("= self.appeal[", "= 1 + (3 ** (int(move) + 50) > 2**62) * self.appeal[", "SPEC =", "other results"),
    ],
)
def test_a_list_or_number_that_would_behave_differently_stays_python(tmp_path, old, new, marker, reason):
    source = NOUGHTS.replace(old, new)
    (obstacle,) = loaded(tmp_path, source).obstacles
    assert obstacle.startswith(f"mine.py, line {line_with(marker, source)}: ")
    assert reason in obstacle


@pytest.mark.parametrize(
    "value",
    [[], [1, 2], [0.5, 1], [True], [[1], [], [2, 3]], [[(1, 2)], []], [[[1], []], [[2, 3], [4]]], ([1], [2])],
)
def test_a_converted_list_has_the_same_items(value):
    def as_lists(item):
        return [as_lists(inner) for inner in item] if isinstance(item, list | tuple | np.ndarray) else item

    assert as_lists(as_arrays(value)) == as_lists(value)


@pytest.mark.parametrize("value", [["a"], [None], [1, [2]], [2**63], [2**60 + 1, 0.5], [[[1], []], [[2]]]])
def test_a_list_that_no_array_can_hold_is_not_converted(value):
    assert as_arrays(value) is None


def test_check_says_that_an_ordinary_class_is_compiled_or_lists_its_obstacles(tmp_path, capsys):
    source = resource("examples/nim.py").read_text("utf-8")
    plugin = loaded(tmp_path, source)
    assert plugin.summary == "mine.py: the game nim, compiled"
    assert not plugin.spec().compiled  # the engine compiles a class by itself

    source = "import time, zlib\n" + source.replace("in (1, 2, 3) if", "in (1, 2, 3) if time.time() and")
    source = source.replace("self.stones - move,", "self.stones - move + zlib.crc32(bytes()),")
    (tmp_path / "mine.py").write_text(source, "utf-8")
    assert main(["check", str(tmp_path / "mine.py"), "--games", "2", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert not result["compiled"]
    assert {obstacle.partition(":")[0] for obstacle in result["obstacles"]} == {
        f"mine.py, line {line_with(call, source)}" for call in ("time.time", "zlib.crc32")
    }
