"""Other people's classes: moves in place, end tests, and members that are given as functions."""

import copy
import time
from random import Random

import pytest

import mcts
from mcts.adapters.audit import MAX_SECONDS, check_random_game
from mcts.adapters.members import END_TESTS, Member
from tests.adapters.games import Nim
from tests.engine.truth import begin

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def search(state, variant="uct", *, iterations=300, members=None, **parameters):
    position = mcts.from_state(state, compile=False, **(members or {}))
    return mcts.search(position, variant, iterations=iterations, seed=1, **parameters)


def subclass(base, **members):
    return type(base.__name__, (base,), members)


class Pile:
    """Nim, without a way to move."""

    def __init__(self, stones=10):
        self.heap, self.to_move = [stones], 0

    def legal_moves(self):
        return [take for take in (1, 2, 3) if take <= self.heap[0]]

    def take(self, move):
        self.heap[0] -= move
        self.to_move = 1 - self.to_move

    def rewards(self):
        return (0, 1) if self.to_move == 0 else (1, 0)


class InPlace(Pile):
    apply = Pile.take


def copy_and_take(self, move):
    after = copy.deepcopy(self)
    after.take(move)
    return after


@pytest.mark.parametrize("members", [{}, {"copy": copy.deepcopy}], ids=["deeply", "by a function"])
def test_a_class_that_moves_in_place_gives_the_search_of_one_that_does_not(members):
    start = InPlace()
    assert search(start, members=members).moves == search(Nim(10)).moves
    assert (start.heap, start.to_move) == ([10], 0)


def test_a_position_is_not_changed_by_its_own_moves_or_by_the_users():
    start = InPlace()
    position = mcts.from_state(start)
    assert position.play(3, 2).state.heap == [5]
    start.apply(1)
    assert position.state.heap == [10]


def test_transpositions_of_states_that_change_in_place_give_the_exact_value():
    cls = subclass(
        InPlace, __eq__=lambda self, other: vars(self) == vars(other), __hash__=lambda self: self.heap[0]
    )
    analysis = search(cls(22), "solver", iterations=3_000, transpositions=True)
    assert (analysis.best, analysis.chosen.value, analysis.proven) == ("2", 1, True)


def test_moves_that_equal_only_themselves_are_taken_from_the_copy():
    class Card:
        def __init__(self, rank):
            self.rank = rank

    class Hand:
        players, to_move, reward_range = 1, 0, (0, 3)

        def __init__(self):
            self.cards = [Card(1), Card(3), Card(2)]

        def legal_moves(self):
            return self.cards if len(self.cards) > 1 else []

        def apply(self, card):
            self.cards.remove(card)

        def rewards(self):
            return [self.cards[0].rank]

    assert mcts.from_state(Hand()).play("Card(1)", "Card(2)").rewards == (3,)
    assert search(Hand(), "solver").chosen.value == 3


@pytest.mark.parametrize("has_play", [False, True])
def test_a_class_that_moves_in_place_is_not_copied_for_every_move(has_play):
    copies = []

    class Count:
        def __init__(self):
            self.made, self.to_move = [], 0

        def __deepcopy__(self, memo):
            copies.append(self)
            duplicate = type(self)()
            duplicate.made, duplicate.to_move = self.made[:], self.to_move
            return duplicate

        def take(self, move):
            self.made.append(move)
            self.to_move = 1 - self.to_move

        apply = take

        def legal_moves(self):
            return [0, 1] if len(self.made) < 100 else []

        def rewards(self):
            return (1, 0) if sum(self.made) % 2 else (0, 1)

    search(subclass(Count, play=copy_and_take)() if has_play else Count(), iterations=200)
    assert len(copies) / 200 < 2.5


def shallow_copy_on_a_busy_machine(self):
    time.sleep(1.1 * MAX_SECONDS)
    return copy.copy(self)


def forgetful_copy(self):
    return type(self)(self.heap[0])


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"copy": lambda self: copy.copy(self)}, "copy gave a copy that shares data"),
        ({"copy": shallow_copy_on_a_busy_machine}, "copy gave a copy that shares data"),
        ({"copy": forgetful_copy}, "copy gave a copy that does not behave like"),
        ({"copy": lambda self: self}, "copy returned the state itself"),
        ({"copy": lambda self: None}, "copy returned None"),
        ({"apply": copy_and_take}, "apply returned a new state and did not change its own"),
        ({"apply": lambda self, move: self.take(Random().randint(1, move))}, "apply .* draws random numbers"),
    ],
)
def test_a_faulty_copy_or_apply_is_named_and_leaves_the_first_state_alone(members, words):
    start = subclass(InPlace, **members)(30)
    with pytest.raises(ValueError, match=rf"^test_members.py, line \d+: InPlace.{words}"):
        search(start)
    assert (start.heap, start.to_move) == ([30], 0)


@pytest.mark.parametrize("variant", ["uct", "solver"])
def test_a_game_that_ends_where_it_went_on_before_is_refused(variant):
    """Every audit passes, since the game is the same before that moment and after it."""
    rules = {"has ended": False}

    def legal_moves(self):
        return [] if rules["has ended"] and self.heap[0] < 30 else Pile.legal_moves(self)

    running = begin(mcts.from_state(subclass(InPlace, legal_moves=legal_moves)(30), compile=False), variant)
    running.run(iterations=3)
    rules["has ended"] = True
    with pytest.raises(ValueError, match="has ended in a state in which it went on before"):
        running.run(iterations=100)


def play_with_a_rare_rule(self, move):
    after = copy.deepcopy(self)
    after.apply(move)
    if after.heap == [1_000]:
        after.heap = [0]
    return after


def only_declared(self):
    raise NotImplementedError


def remove_stones(self, move):
    self.heap[0] -= move


@pytest.mark.parametrize(
    "members",
    [
        {"apply": lambda self, function, value: function(value)},
        {"apply": lambda self, function: function(self)},
        {"apply": copy_and_take},
        {"apply": remove_stones},
        {"apply": "a label"},
        {"apply": Pile.take, "copy": lambda self: copy.copy(self)},
        {"apply": Pile.take, "play": play_with_a_rare_rule},
        {"is_over": lambda self, limit: self.heap[0] > limit},
        {"is_over": lambda self: self.heap[0] > 5},
        {"is_over": [False, False]},
        {"is_over": only_declared},
        {"game_over": lambda self: print("Thank you for playing") or True},
    ],
)
def test_a_helper_that_only_has_the_name_of_a_member_is_not_used(members):
    start = subclass(Pile, **{"play": copy_and_take} | members)()
    assert set(mcts.from_state(start).rules.members) == {"to_move", "legal_moves", "play", "rewards"}
    assert search(start).moves == search(Nim(10)).moves
    assert start.heap == [10]


class Noughts:
    """Its `legal_moves` lists the empty squares even after a win."""

    def __init__(self, board="." * 9, to_move=0):
        self.board, self.to_move = board, to_move

    def winner(self):
        board = self.board
        return next((board[a] for a, b, c in LINES if board[a] == board[b] == board[c] != "."), None)

    def won_or_full(self):
        return self.winner() is not None or "." not in self.board

    def legal_moves(self):
        return [square for square in range(9) if self.board[square] == "."]

    def play(self, move):
        return type(self)(self.board[:move] + "XO"[self.to_move] + self.board[move + 1 :], 1 - self.to_move)

    def rewards(self):
        return {"X": (1, 0), "O": (0, 1), None: (0.5, 0.5)}[self.winner()]


@pytest.mark.parametrize("name", [*END_TESTS, "game_over", "isGameOver", "is_finished"])
@pytest.mark.parametrize(
    "end_test",
    [Noughts.won_or_full, property(Noughts.won_or_full), Noughts.winner],
    ids=["method", "property", "only wins"],
)
def test_the_game_ends_when_its_end_test_says_so(name, end_test):
    cls = subclass(Noughts, **{name: end_test})
    analysis = search(cls("XX.....O.", 1), "solver", iterations=5_000)
    assert (analysis.best, analysis.chosen.value, analysis.proven) == ("2", 0.5, True)
    won = mcts.from_state(cls("XXX...OO.", 1))
    assert (won.legal_moves(), won.rewards) == ([], (1, 0))


def test_a_whole_game_may_be_given_as_functions_of_a_plain_value():
    members = {
        "to_move": lambda state: state[1],
        "legal_moves": lambda state: [1, 2, 3][: state[0]],
        "play": lambda state, move: (state[0] - move, 1 - state[1]),
        "rewards": lambda state: (5, -5) if state[1] else (-5, 5),
        "players": ["Ann", "Ben"],
        "reward_range": (-5, 5),
    }
    analysis = search((10, 0), "solver", iterations=2_000, members=members)
    assert (analysis.best, analysis.chosen.value) == ("2", 5)
    position = mcts.from_state((10, 0), **members)
    assert position.facts.players == ("Ann", "Ben")
    check_random_game(position.rules, Random(0))


def test_the_rules_say_which_members_the_search_uses():
    rules = mcts.from_state(subclass(Pile, play=copy_and_take)(), apply=Pile.take, compile=False).rules
    assert rules.members == {
        "to_move": Member("to_move"),
        "legal_moves": Member("legal_moves", is_method=True),
        "apply": Member(function=Pile.take),
        "rewards": Member("rewards", is_method=True),
    }
    assert (rules.in_place, rules.may_compile) == (True, False)


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"rewardes": len}, "no keyword 'rewardes': did you mean rewards"),
        ({"to_move": 0}, r"to_move must be a function of \(state\), not 0"),
        ({"apply": lambda move: None}, r"apply must be a function of \(state, move\)"),
        ({"apply": Pile.take, "play": copy_and_take}, "not both"),
        ({"copy": copy.copy}, "copy is used only together with apply"),
        ({"is_over": bool, "is_terminal": bool}, "two end tests"),
        ({"compile": "no"}, "compile must be True or False"),
        (
            {"rewards": lambda state: (1, -1), "reward_range": (0, 1)},
            r"line \d+: the rewards given to from_state gave \(1, -1\)",
        ),
    ],
)
def test_a_wrong_keyword_is_named(members, words):
    with pytest.raises(ValueError, match=words):
        mcts.search(mcts.from_state(Nim(), **members), iterations=10)


def test_python_chess_needs_one_call():
    chess = pytest.importorskip("chess")
    fen = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"
    board = chess.Board(fen)
    members = {
        "to_move": lambda board: 0 if board.turn else 1,
        "apply": chess.Board.push,
        "rewards": lambda board: {"1-0": (1, 0), "0-1": (0, 1)}.get(board.result(), (0.5, 0.5)),
        "evaluate": lambda board: (0.5, 0.5),
    }
    assert search(board, "solver", playout_depth=2, members=members).best == "a1a8"
    assert (board.fen(), board.move_stack) == (fen, [])
    assert mcts.from_state(chess.Board("k7/8/8/8/8/8/8/K7 w - - 0 1"), **members).rewards == (0.5, 0.5)
    with pytest.raises(ValueError, match="the to_move given to from_state is a bool"):
        mcts.from_state(board, **members | {"to_move": lambda board: board.turn})
