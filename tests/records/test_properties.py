"""Seeded: any tree survives saving and opening, and any damage to a file gives a record or a ValueError."""

import contextlib
import random

import pytest
from sgfmill import sgf_grammar

import mcts
from mcts import games
from mcts.games.hex.formats.sgf_writer import to_sgf
from mcts.records import Node, Record, parse_records, read_records, write_record
from mcts.records.charsets import decode
from mcts.records.formats import copy_formats

AWKWARD = ["]", "[", "\\", "\n", "(;", ")", "FF[4]", "]SZ[", " ", "é", "碁", "😀", '"', "<b>", "x"]
OPTIONS = {"hex": {"size": 4}, "isolation": {"size": 5}, "shutthebox": {"players": 3}}


def random_text(dice):
    return "".join(dice.choices(AWKWARD, k=dice.randint(1, 6)))


def random_hex_set_up(dice, start):
    size = start.options["size"]
    cells = dice.sample(mcts.new_game("hex", size=size).legal_moves(), dice.randint(0, size * size))
    stones = {"black": cells[::2], "white": cells[1::2], "to_move": dice.choice(["black", "white"])}
    return mcts.new_game("hex", **start.options | stones)


def random_isolation_set_up(dice):
    size = dice.randint(4, 12)
    cells = dice.sample(mcts.new_game("hex", size=size).legal_moves(), dice.randint(2, size * size // 2))
    to_move = dice.choice(["blue", "orange", None])
    return mcts.new_game("isolation", size=size, queens=cells[:2], taken=cells[2:], to_move=to_move)


def random_record(name, dice):
    start = mcts.new_game(name, **OPTIONS.get(name, {}))
    if name == "hex":
        start = mcts.new_game(name, size=dice.randint(2, 5), swap=dice.random() < 0.5)
        start = random_hex_set_up(dice, start) if dice.random() < 0.3 else start
    if name == "isolation" and dice.random() < 0.5:
        start = random_isolation_set_up(dice)
    nodes = [Node.starting_at(start)]
    for _ in range(dice.randint(0, 40)):
        node = nodes[-1] if dice.random() < 0.8 else dice.choice(nodes)
        if dice.random() < 0.08:
            nodes.append(node.set_up(random_hex_set_up(dice, start) if name == "hex" else start))
        elif moves := node.position.legal_moves():
            nodes.append(node.play("swap" if "swap" in moves and dice.random() < 0.5 else dice.choice(moves)))
        if dice.random() < 0.3:
            nodes[-1].comment = random_text(dice)
    info = {key: f"a{random_text(dice)}z" for key in ("black", "white", "title")}
    return Record(nodes[0], dice.choice(nodes), info, [{"kind": "human"}], {"exploration": dice.random()})


def shape(record):
    return [
        (node.move, node.comment, len(node.variations), node.position.to_dict())
        for node in record.root.walk()
    ]


@pytest.mark.parametrize("name", games.BUILT_IN)
def test_any_tree_survives_json(name, tmp_path):
    dice = random.Random(name)
    for _ in range(15):
        record = random_record(name, dice)
        write_record(record, tmp_path / "game.json")
        (read,) = read_records(tmp_path / "game.json")
        assert shape(read) == shape(record)
        assert (read.info, read.seats, read.search) == (record.info, record.seats, record.search)
        assert list(read.root.walk()).index(read.current) == list(record.root.walk()).index(record.current)


def test_any_hex_tree_survives_sgf_and_another_reader_agrees(tmp_path):
    dice = random.Random(1)
    for _ in range(150):
        record = random_record("hex", dice)
        sgf = to_sgf(record)
        write_record(record, tmp_path / "game.sgf")
        (read,) = read_records(tmp_path / "game.sgf")
        assert (shape(read), read.info) == (shape(record), record.info), sgf
        theirs = sgf_grammar.main_sequence_iter(sgf_grammar.parse_sgf_game(sgf.encode()))
        comments = [sgf_grammar.text_value(node.get("C", [b""])[0]).decode() for node in theirs]
        assert comments == [node.comment for node in record.root.line()]


@pytest.mark.parametrize("name", games.BUILT_IN)
def test_any_position_survives_each_format_that_copies_it(name):
    dice = random.Random(name)
    for _ in range(60 if name in ("hex", "isolation", "tictactoe") else 10):
        record = random_record(name, dice)
        position = record.shown.position
        for entry in copy_formats():
            if entry.game in (None, name) and (written := entry.write(record)):
                (read,) = parse_records(written, position).records
                again = read.shown.position
                assert (str(again), again.to_move) == (str(position), position.to_move), written
                assert sorted(set(again.legal_moves()) - {"swap"}) == sorted(
                    set(position.legal_moves()) - {"swap"}
                )


def mutated(data, dice):
    data = bytearray(data)
    for _ in range(dice.randint(1, 3)):
        at, span = dice.randrange(len(data) + 1), dice.randint(1, 8)
        pieces = [b"", dice.randbytes(1), data[at : at + span] * 2, dice.choice(AWKWARD).encode()]
        pieces += dice.choices(
            [b"-1", b"9" * 30, b"null", b"[]", b"{}", b"1e999", b"swap", b"W", "²".encode()]
        )
        data[at : at + dice.choice([0, 1, span])] = dice.choice(pieces)
    return bytes(data[: dice.randrange(len(data) + 1)] if dice.random() < 0.1 else data)


@pytest.mark.parametrize("name", games.BUILT_IN)
def test_damaged_input_gives_a_record_or_a_value_error(name):
    dice = random.Random(name)
    opened = 0
    for _ in range(25 if name == "hex" else 5):
        record = random_record(name, dice)
        texts = [entry.write(record) for entry in copy_formats() if entry.game in (None, name)]
        for text in [*texts, to_sgf(record)] if name == "hex" else texts:
            for _ in range(15):
                records = []
                with contextlib.suppress(ValueError):
                    records = parse_records(decode(mutated(text.encode(), dice)), record.position).records
                # What the light replay accepts, the rules must accept too.
                opened += sum(len(shape(read)) > 0 for read in records)
    assert opened > 0
