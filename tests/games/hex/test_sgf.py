"""Each kind of real file has a small fixture here."""

import pytest

import mcts
from mcts.records import parse_records, read_records, text

GOLEM = "(;FF[4]EV[hex.ch.1]PB[{}]PW[{}]SZ[13]RE[B]GC[ game #7]SO[http://www.littlegolem.com]{})"


def one(sgf):
    collection = parse_records(sgf)
    assert collection.problems == []
    (record,) = collection.records
    return record


def board(record):
    state = record.position.to_dict()
    return " ".join(sorted(state["black"])), " ".join(sorted(state["white"])), state["to_move"]


@pytest.mark.parametrize(
    ("moves", "expected"),
    [
        (";B[i9];W[k11]", ("i9", "k11", "black")),
        ("; B [ A1 ] ;\tw[B 2]\n", ("a1", "b2", "black")),
        ("AB[a1][b2]AW[c3]PL[B]", ("a1 b2", "c3", "black")),
        (";AB[a1][b2]\nAW[c3]", ("a1 b2", "c3", "white")),
        (";AddBlack[a1]AW[c3];W[d4]", ("a1", "c3 d4", "black")),
        (";B[a1];W[b2];AE[a1]AB[b2]PL[W]", ("b2", "", "white")),
        (";B[a2];W[swap-pieces];B[c3]", ("c3", "b1", "white")),
        (";B[a2];W[SWAP];C[why not];B[c3]", ("c3", "b1", "white")),
        (";B[a2];W[swap-pieces]", ("", "b1", "black")),
        (";B[a2];W[swap-pieces];W[c3]", ("a2", "c3", "black")),
        (";B[a2];W[Swap](;W[c3])(;W[d4])", ("a2", "c3", "black")),
        (";B[a2];W[swap-sides]", ("a2", "", "white")),
        ("AP[HexGui:0.9.GIT];B[a2];W[swap-pieces]", ("a2", "", "white")),
        ("AP[HexGui:0.9.GIT];B[a2];W[swap-pieces];B[c3]", ("c3", "b1", "white")),
        ("AP[HexGui:0.10];B[a2];W[swap-pieces]", ("", "b1", "black")),
        (";W[a2];B[swap-pieces];W[c3]", ("b1", "c3", "black")),
        (";B[a1];W[PASS];B[a2];W[]", ("a1 a2", "", "black")),
        (";B[a1];W[b1];W[b2];B[c3]", ("a1 c3", "b1 b2", "white")),
        (";B[a1];W[Resign]", ("a1", "", "white")),
        ("B[a1];W[b1]", ("a1", "b1", "black")),
        (";B[ab];W[cd]", ("a2", "c4", "black")),
    ],
)
def test_moves_and_set_ups(moves, expected):
    assert board(one(f"(;FF[4]GM[11]SZ[11]{moves})")) == expected


def test_a_bare_list_of_moves_is_on_the_usual_board():
    assert one("(\n;B[k11]\n;W[a1]\n)").position == mcts.new_game("hex").play("k11", "a1")
    assert one("(;SZ[7:7];B[a1])").position == mcts.new_game("hex", size=7).play("a1")


def test_moves_out_of_turn_or_after_the_end_are_set_ups():
    record = one("(;SZ[2];B[a1];B[a2];W[b1])")
    assert [node.move for node in record.root.walk()] == [None, "a1", None, None]
    assert board(record) == ("a1 a2", "b1", None)
    assert [node.move for node in one("(;SZ[2];B[a1];W[b1];B[a2];W[b2])").root.walk()][-2:] == ["a2", None]


def test_variations_and_comments():
    record = one("(;C[start];B[a1]C[a \\] b\\\\\nc\\\nd](;W[b1];C[more];B[c1])(;W[b2]C[other];B[resign]))")
    assert [(node.move, node.comment) for node in record.root.walk()] == [
        (None, "start"),
        ("a1", "a ] b\\\ncd"),
        ("b1", "more"),
        ("c1", ""),
        ("b2", "other"),
    ]
    assert "result" not in record.info
    assert one("(;B[a1];W[forfeit])").info["result"] == "B+Forfeit"


def test_a_comment_may_quote_sgf():
    assert one("(;B[a1]C[see\n(;FF[4\\];B[c3\\])])").root.end.comment == "see\n(;FF[4];B[c3])"


def test_little_golem_exchanges_the_colours_and_does_not_transpose():
    record = one(GOLEM.format("ann", "bob", ";W[mf];B[ab];W[resign]"))
    assert board(record) == ("m6", "a2", "black")
    assert (record.info["black"], record.info["result"]) == ("ann", "B")
    assert board(one(GOLEM.format("a", "b", ";W[ac];B[swap];W[gg]"))) == ("g7", "c1", "white")
    assert board(one(GOLEM.format("a", "b", ""))) == ("", "", "black")


@pytest.mark.parametrize("name", ["x;]", "[club]x", "a]b", ":])", "Zoë (pl)", "back\\", "<b>x</b>"])
def test_little_golem_does_not_escape_names(name):
    record = one(GOLEM.format(name, name, ";W[mm]"))
    assert (record.info["black"], record.info["white"]) == (name, name)
    assert board(record) == ("m13", "", "white")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "latin-1"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_how_a_file_was_saved_changes_nothing(tmp_path, encoding, line_end):
    content = "Our games (all; of them)\n\n(;PB[René]SZ[5]\n;B[a1]C[one\ntwo])\n\nand\n(;SZ[3])  \n"
    path = tmp_path / "games.txt"
    path.write_bytes(content.replace("\n", line_end).encode(encoding))
    first, second = read_records(path)
    assert (first.info["black"], first.root.end.comment) == ("René", "one\ntwo")
    assert first.position == mcts.new_game("hex", size=5).play("a1")
    assert second.position == mcts.new_game("hex", size=3)


@pytest.mark.parametrize(
    ("sgf", "message"),
    [
        ("(;SZ[5]\n;B[a1];W[b", "line 2, column 11: the game is cut off"),
        ("(;SZ[5];B[a1](;W[b1])", "cut off"),
        ("(;SZ[5]\n;B[a1];W[a1])", "line 2, column 7: move 2: a1 is illegal: that cell is taken"),
        ("(;SZ[5];B[f1])", "move 1: 'f1' is not a cell of the 5×5 board"),
        ("(;B[a1];W[a2];B[a3];W[swap];B[a4])", "move 4: swap is illegal"),
        ("(;GM[1]SZ[19];B[pd])", "line 1, column 2: this is a record of Go"),
        ("(;FF[4]SZ[19]KM[6.5];B[pd])", "record of Go"),
        ("(;EV[twixt.ch.1]SZ[24])", "record of twixt"),
        ("(;B[a1]W[a2]B[a3])", "several moves share a node"),
        ("(;SZ[7:9])", "7×9 board is not supported"),
        ("(;SZ[20])", "20×20 board is not supported"),
        ("(;SZ[big])", "'big' is not a board size"),
        ("(;AB[a1]AW[a1])", "a1 is given to both"),
        ("Well done (;)", "nothing in these brackets"),
        ("(;PL[red])", "'red' is not a player"),
        ("(;B[a1] ?? ;W[a2])", r"column 9: '\?\?' does not belong"),
        ("(;B[a1]);W[a2])", "column 8: this bracket closes the game"),
    ],
)
def test_a_bad_game_gets_its_cause_and_place(sgf, message):
    with pytest.raises(ValueError, match=message):
        parse_records(sgf)


def test_a_game_cut_off_anywhere_does_not_hide_the_others(tmp_path):
    whole = "(;FF[4]PB[ann]SZ[5];B[a1]C[so so](;W[b1])(;W[c1]))"
    path = tmp_path / "games.sgf"
    for length in range(len("(;FF["), len(whole)):
        path.write_text(f"{whole}\n{whole[:length]}\n{whole}\n{whole}")
        with pytest.warns(UserWarning, match=r"games\.sgf: skipped game 2.*line \d") as caught:
            records = read_records(path)
        assert len(caught) == 1
        assert [board(record) for record in records] == [("a1", "b1", "black")] * 3


def test_a_skipped_game_is_named_by_its_players():
    games = [GOLEM.format("ann", "bob", moves) for moves in (";W[aa]", ";W[aa];B[aa]", ";W[bb]")]
    collection = parse_records("\n".join(games))
    assert len(collection.records) == 2
    assert collection.problems[0].startswith("game 2 (ann v bob), line 2")


def test_nesting_up_to_the_limit_is_read():
    depth = text.MAX_NESTING
    assert len(one("(;B[pass]" * depth + ")" * depth).root.line()) == depth + 1


@pytest.mark.parametrize(
    ("unit", "count", "message"),
    [
        ("(;", text.MAX_NESTING + 1, "10,000 variations"),
        ("(;)", text.MAX_GAMES + 1, "100,000 games"),
        (";", text.MAX_NODES + 1, "100,000 moves"),
        (" ", text.MAX_BYTES, "32,000,000 bytes"),
    ],
)
def test_limits(unit, count, message):
    with pytest.raises(ValueError, match=message):
        parse_records("(;" + unit * count)
