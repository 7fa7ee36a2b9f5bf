"""Links and move lists as people paste and store them, one game or many."""

import random

import pytest

import mcts
from mcts.records import parse_records, read_records, text

A, B = "https://hexworld.org/board/#11c1,a2f6g5", "https://trmph.com/hex/board#13,c2d3e4"
FIRST, SECOND = (11, "a2 f6 g5"), (13, "c2 d3 e4")


def games(written, board=None):
    collection = parse_records(written, board)
    assert collection.problems == []
    return [
        (each.position.options.get("size"), " ".join(each.position.history)) for each in collection.records
    ]


@pytest.mark.parametrize(
    "written",
    [
        "13,c2d3e4",
        "#13,c2d3e4",
        "13, c2 d3 e4",
        "13 c2d3e4",
        '"13","c2d3e4"',
        "13.0,c2d3e4",
        "13x13: C2 D3 E4",
        "size 13\nc2\nd3\ne4",
        B,
    ],
)
def test_a_size_before_the_moves(written):
    (record,) = parse_records(written, mcts.new_game("hex", size=9)).records
    state = record.position.to_dict()
    assert (state["size"], state["black"], state["white"]) == (13, ["c2", "e4"], ["d3"])


def test_a_list_that_says_it_is_hex_opens_from_any_board():
    for written in "13,c2d3e4", "13, c2d3e4", '"13,c2d3e4"', '"13","c2d3e4"':
        assert games(written, mcts.new_game("isolation")) == [SECOND]
    assert games("Hex: a2 f6 g5", mcts.new_game("tictactoe")) == [FIRST]


@pytest.mark.parametrize(
    "written",
    [
        "https://trmph.com/hex/board#11,a2f6g5",
        "http://www.trmph.com/hex/board#11,a2f6g5 1",
        "https://hexworld.org/board/#11c1,a2 f6 g5",
        f"Have a look at {A} and tell me what you think.",
        f"After {A}, b3 is better!",
        f"What of {A}? c4 loses.",
        f"My game ({A}).",
        "See hexworld.org/board/#11c1, a2f6g5 and tell me",
        f"“{A}”",
        f"[{A}]({A})",
        f'<a href="{A}">my game</a>',
        f"**{A}**",
        *(A.replace(",", cut) for cut in ("\t", ";", " , ", ",\t", ",\n", " ", " | ", ',"')),
        *(f'"{A}","Ann"'.replace("c1,", f"c1{cut}") for cut in ('","', '";"', '"\t"', '", "')),
        "Ann\thttps://hexworld.org/board/#11c1\ta2\tf6g5\t1-0",
    ],
)
def test_a_link_wherever_it_stands(written):
    assert games(written) == [FIRST]


@pytest.mark.parametrize("after", [" a2 is best", "\tAnn", "\tr2d2x", "\na2f6"])
def test_a_link_to_an_empty_board_takes_no_moves_from_its_neighbours(after):
    assert games(f"https://hexworld.org/board/#11c1{after}") == [(11, "")]


@pytest.mark.parametrize(
    "written",
    [
        f"{A}\n{B}",
        f"{A} {B}",
        f"{A},{B}",
        f"{A},{B}".replace("https://", ""),
        f"First {A}, then {B}.",
        "#11,a2f6g5\n#13,c2d3e4",
        "11,a2f6g5\n13,c2d3e4",
    ],
)
def test_two_links_are_two_games(written):
    assert games(written) == [FIRST, SECOND]


@pytest.mark.parametrize(
    "written",
    [
        "a4 g7 h6 f9\nb2 c3 d4",
        "# Openings\r\n\r\na4g7h6f9\r\n\r\nb2c3d4\r\n",
        "1. a4 g7 h6 f9\n2. b2 c3 d4",
        "1,a4,g7,h6,f9\n2,b2,c3,d4",
        "1.a4 g7 2.h6 f9\n1.b2 c3 2.d4",
        "1. a4 g7\n2. h6 f9\n\n1. b2 c3\n2. d4",
        "11\na4 g7 h6 f9\nb2 c3 d4",
    ],
)
def test_one_game_on_each_line(written):
    assert games(written) == [(11, "a4 g7 h6 f9"), (11, "b2 c3 d4")]


@pytest.mark.parametrize(
    "written",
    [
        "a4\ng7\nh6\nf9",
        "a4 g7\nh6 f9",
        "['a4', 'g7', 'h6', 'f9']",
        "1.a4 2.g7 3.h6\n4.f9",
        "1,a4\n2,g7\n3,h6\n4,f9",
        "a4, g7, h6,\nf9.",
    ],
)
def test_one_game_on_several_lines(written):
    assert games(written) == [(11, "a4 g7 h6 f9")]


def test_a_wrapped_game_is_one():
    moves = [f"{column}{row}" for row in range(1, 6) for column in "abcdefghi"]
    assert games(" ".join(moves[:24]) + "\n" + " ".join(moves[24:])) == [(11, " ".join(moves))]


def test_short_lines_that_share_a_cell_are_games_on_one_board():
    assert games("a4 g7\na4 m13") == [(13, "a4 g7"), (13, "a4 m13")]


def test_a_file_may_hold_more_moves_than_a_game(tmp_path):
    dice, cells = random.Random(0), mcts.new_game("hex").legal_moves()
    lines = [dice.sample(cells, 20) for _ in range(text.MAX_NODES // 20 + 1)]
    (tmp_path / "games.txt").write_text("\n".join(map(" ".join, lines)))
    records = read_records(tmp_path / "games.txt")
    assert [[node.move for node in record.root.line()[1:]] for record in records] == lines
    with pytest.raises(ValueError, match="limit is 100,000 lines"):
        parse_records("a1 b2 c3\n" * (text.MAX_GAMES + 1))


def test_a_bad_line_or_link_spoils_only_its_own_game():
    collection = parse_records("a1 b2 c3\na1 b2 a1\na1 oops c3\nd4 e5 f6")
    assert [record.position.history[0] for record in collection.records] == ["a1", "d4"]
    assert collection.problems == [
        "game 2, line 2, column 1: move 3: a1 is illegal: that cell is taken",
        "game 3, line 3, column 4: 'oops' is not a move",
    ]
    assert parse_records(f"{A}a2\n{B}").problems[0].startswith("game 1, line 1, column 9: move 4: a2")


@pytest.mark.parametrize(
    "written", ["1.D4 E5", "1. d4 e5", "1) D4, E5", "d4e5", "1.D4\n1...E5", "Blue d4; Orange e5", "8x8 d4 e5"]
)
def test_isolation_moves(written):
    start = mcts.new_game("isolation")
    assert parse_records(written, start.play("a2")).records[0].position == start.play("d4", "e5")


def test_a_heading_names_the_game():
    assert parse_records("Isolation\n1.D4 E5").records[0].position == mcts.new_game("isolation").play(
        "d4", "e5"
    )
    assert games("isolation 5x5: c3 e4", mcts.new_game("hex")) == [(5, "c3 e4")]


def test_other_games_have_one_on_each_line_too():
    assert games("a1 b2 c3\nb1 a2 c1", mcts.new_game("tictactoe")) == [(None, "a1 b2 c3"), (None, "b1 a2 c1")]
    with pytest.raises(ValueError, match="move 1: it is not O's turn"):
        parse_records("O a1", mcts.new_game("tictactoe"))


@pytest.mark.parametrize(
    ("written", "what"),
    [
        ("BoardSize: 7x7\nFirst: V\nSwap: 1\nMoves:\n  1. B2 (5 ms) D4 (90 ms)\n", "Six's .six format"),
        ("InitialBoard: \n  A B\n 1 . H 1\n  2 V . 2\n\nFirst: V\nSwap: 1\nMoves:\n", "Six's .six format"),
        ("(;GM[11]SZ[7:9];B[a1])", "rectangular Hex"),
        ("https://hexworld.org/board/#7x9c1,a1", "rectangular Hex"),
        ("7x9,a1b2", "rectangular Hex"),
        ("(;GM[1]SZ[11];B[a1];W[f6])", "Hex saved as Go (GM[1])"),
        ("(;GM[1]SZ[11];B[aa];W[ff])", "Go (GM[1])"),
    ],
)
def test_what_is_not_supported_is_named_in_one_line(written, what):
    with pytest.raises(ValueError, match="not supported") as caught:
        parse_records(written)
    assert what in str(caught.value)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("written", "game"),
    [("1.D4 E5", "isolation"), ("1. D4 E5\n2. D1 E8\n", "isolation"), ("1.D4 E6", "hex"), ("1.d4 e5", "hex")],
)
def test_a_file_of_numbered_pairs_in_capitals_is_isolation_if_it_can_be(written, game):
    (record,) = parse_records(written).records
    assert (record.position.name, record.position.history[0]) == (game, "d4")
