"""Glyphs, labels, marks and a review's data, in saved games and in SGF."""

import json
import random
from pathlib import Path

import pytest
from sgfmill import sgf_grammar

import mcts
from mcts.games.hex.formats import line_to_sgf, to_sgf
from mcts.records import Node, Record, parse_records, read_records
from mcts.records.annotations import GLYPHS, Annotations
from mcts.records.json_format import to_json

AWKWARD = ["]", "[", "\\", ":", "(;", ")", "FF[4]", "%5D", " ", "é", "😀", '"', "<b>", "x"]


def one(written):
    (record,) = parse_records(written).records
    return record


def properties(sgf):
    """Of the last node, as another reader sees them."""
    *_, last = sgf_grammar.main_sequence_iter(sgf_grammar.parse_sgf_game(sgf.encode()))
    return {key: [value.decode() for value in values] for key, values in last.items()}


def test_version_3_is_still_read():
    (record,) = read_records(Path(__file__).parent / "samples" / "version-3.json")
    assert record.shown.annotations == Annotations("??", {"c3": "A"}, {"b2": "cross"}, {"values": [0.5, 0]})
    assert json.loads(to_json(record))["version"] == 3
    record.shown.annotations = Annotations()
    assert json.loads(to_json(record))["version"] == 1


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("TE[1]", Annotations("!")),
        ("TE[2]", Annotations("!!")),
        ("BM[1]", Annotations("?")),
        ("BM[2]", Annotations("??")),
        ("IT[]", Annotations("!?")),
        ("DO[]", Annotations("?!")),
        ("LB[a1:A][b2:1\\:0]", Annotations(labels={"a1": "A", "b2": "1:0"})),
        ("TR[a1][a2]SQ[b1]", Annotations(marks={"a1": "triangle", "a2": "triangle", "b1": "square"})),
        ("CR[a1]MA[c3]", Annotations(marks={"a1": "circle", "c3": "cross"})),
    ],
)
def test_the_standard_properties(written, meant):
    sgf = f"(;SZ[5];B[c3]{written})"
    assert (one(sgf).shown.annotations, one(sgf).shown.sgf) == (meant, ())
    assert properties(to_sgf(one(sgf))) == properties(sgf)


def test_as_other_programs_spell_them():
    node = one("(;SZ[5];B[c3]BM[]LB[ab:1:0]TR[ C3 ])").shown
    assert node.annotations == Annotations("?", {"a2": "1:0"}, {"c3": "triangle"})


@pytest.mark.parametrize(
    "written",
    [
        *("LB[a1:A][z9:B]", "LB[a1]", "LB[a1:]", "LB[a1:A][a1:B]", "TR[a1:b2]", "BM[7]", "MLR[{]", "MLR[3]"),
        pytest.param('MLR[{"a":' + "%5B" * 20 + "%5D" * 20 + "}]", id="deep"),
    ],
)
def test_what_is_not_understood_is_kept(written):
    sgf = f"(;SZ[5];B[c3]{written})"
    assert not one(sgf).shown.annotations
    assert properties(to_sgf(one(to_json(one(sgf))))) == properties(sgf)


def test_a_new_label_joins_those_that_are_not_understood():
    record = one("(;SZ[5];B[c3]LB[z9:B])")
    record.shown.annotations.labels["a1"] = "A"
    assert to_sgf(record).replace("\n", "").endswith(";B[c3]LB[z9:B][a1:A])")


@pytest.mark.parametrize("write", [to_json, to_sgf, line_to_sgf])
def test_any_annotations_survive(write):
    dice = random.Random(0)

    def text():
        return "".join(dice.choices(AWKWARD, k=dice.randint(1, 4)))

    start = mcts.new_game("hex", size=4, swap=True)
    cells = start.legal_moves()
    for _ in range(40):
        end = Node.starting_at(start).play("a2", "swap").set_up(start).play("b2")
        for node in end.path():
            node.annotations = Annotations(
                dice.choice(["", *GLYPHS]),
                {cell: text() for cell in dice.sample(cells, dice.randrange(3))},
                {
                    cell: dice.choice(["triangle", "square", "circle", "cross"])
                    for cell in dice.sample(cells, 2)
                },
                {text(): [dice.random(), None, {"best": text()}]},
            )
        read = one(write(Record(end.root)))
        assert [node.annotations for node in read.root.line()] == [node.annotations for node in end.path()]


def test_a_review_is_written_without_backslashes():
    record = one("(;SZ[5];B[c3])")
    record.shown.annotations.review = {"line": ["a1", 'b"2']}
    assert "\\" not in to_sgf(record)


@pytest.mark.parametrize(
    ("annotations", "write", "cause"),
    [
        (Annotations("???"), to_json, r"\$\.glyph"),
        (Annotations(marks={"a1": "star"}), to_sgf, "star"),
        (Annotations(review={"a": object()}), to_json, "only plain data"),
        (Annotations(labels={"swap": "A"}), to_sgf, "'swap' is not a cell"),
    ],
)
def test_what_could_not_be_opened_again_is_not_written(annotations, write, cause):
    record = one("(;SZ[5];B[c3])")
    record.shown.annotations = annotations
    with pytest.raises(ValueError, match=cause):
        write(record)
