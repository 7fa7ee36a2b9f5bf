import hashlib
import pickle
from itertools import pairwise
from random import Random

import numpy as np
import pytest

import mcts
from mcts import games
from mcts.games.dungeon import maps
from mcts.games.dungeon.draft import Draft
from mcts.system.locations import resource

CLEAN = "#######\n#@.s.$#\n#.h####\n#######\n"


def test_the_crypt_is_unchanged():
    text = resource("maps/crypt.txt").read_text(encoding="utf-8")
    assert hashlib.sha256(text.encode()).hexdigest().startswith("08298cb26a8a7fba")


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", " \t \n").encode(),
        f"\n  \n{CLEAN}\n\n".encode(),
        CLEAN.strip().encode(),
        b"#######\n#@.s.$\n#.h\n##\n",
    ],
)
def test_a_map_as_people_save_it_reads_like_a_clean_one(tmp_path, data):
    path = tmp_path / "my map.txt"
    path.write_bytes(data)
    assert mcts.new_game("dungeon", map=path) == mcts.new_game("dungeon", map=CLEAN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n\n#@.\n#x$", "line 4, column 2: unknown symbol 'x'"),
        ("\ufeff@ $\n", "line 1, column 2: unknown symbol ' '"),
        ("\n#.$", "line 2, column 1: the map has no start"),
        ("@.$\r\n..@", r"line 2, column 3: a second start \(@\); the first is at line 1, column 1"),
        ("@.o", "line 1, column 1: the map has no chest"),
        ("@$#\n##h", "line 2, column 3: this health potion is unreachable"),
        ("@#\n#$", "line 2, column 2: this chest is unreachable"),
        ("@" + "$" * 61, "line 1, column 62: past the limit of 60"),
        ("@$" + "." * 249, "line 1, column 251: past the limit of 250×250"),
        ("@$\n" + ".\n" * 250, "line 251, column 1: past the limit of 250×250"),
        ("\n \n", "line 1, column 1: the map is empty"),
    ],
    ids=lambda value: value[:24],
)
def test_a_fault_is_named_with_its_line_and_column(text, message):
    with pytest.raises(ValueError, match=message) as caught:
        mcts.new_game("dungeon", map=text)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)  # as a worker would report it


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"\x89PNG\r\n", "line 1, column 1: unknown"), (b"@$" + b" " * 2**20, "limit of 1 MB")],
    ids=["picture", "huge"],
)
def test_a_file_that_is_no_map_is_refused(tmp_path, data, message):
    (tmp_path / "map").write_bytes(data)
    with pytest.raises(ValueError, match=message):
        mcts.new_game("dungeon", map=tmp_path / "map")


def test_a_wrong_name_or_a_folder_is_explained(tmp_path):
    with pytest.raises(ValueError, match="no map file 'cript'; the shipped maps are crypt, cellar, keep"):
        mcts.new_game("dungeon", map="cript")
    with pytest.raises(ValueError, match="cannot read the map"):
        mcts.new_game("dungeon", map=tmp_path)


def test_options_hold_the_text_and_saved_options_never_open_a_file(tmp_path):
    path = tmp_path / "map.txt"
    path.write_text(CLEAN)
    assert mcts.new_game("dungeon", map=str(path)).options["map"] == CLEAN
    with pytest.raises(ValueError, match="map must be crypt, cellar, keep or the text of a map"):
        mcts.Position.start(games.spec("dungeon"), {"map": str(path)})


def test_the_largest_map_can_be_played():
    rows = ["@" + "$sohmD" * 10, *["." * maps.MAX_SIDE] * (maps.MAX_SIDE - 1)]
    start = mcts.new_game("dungeon", map="\n".join(rows), awake=False)
    assert start.play("mana-10").to_dict()["clock"] == 29.5
    assert mcts.search(start, "strongest", iterations=300, seed=1).best in start.legal_moves()


@pytest.mark.parametrize("name", maps.SHIPPED)
def test_paths_are_walkable_and_take_the_time_that_the_rules_charge(name):
    plan, walks = maps.load(name), mcts.new_game("dungeon", map=name).game.walks
    for origin, start in enumerate(plan.places):
        for goal, end in enumerate(plan.places):
            path, time = plan.path(origin, goal), 0
            for (x, y), (column, row) in pairwise(path):
                assert max(abs(column - x), abs(row - y)) == 1
                assert "#" not in (plan.rows[row][column], plan.rows[y][column], plan.rows[row][x])
                time += 7 if x != column and y != row else 5
            assert (path[0], path[-1], time) == (start, end, walks[origin, goal])


def test_a_draft_has_a_fault_exactly_when_its_text_is_refused():
    random, playable = Random(0), 0
    for _ in range(150):
        draft = Draft(tuple("".join(random.choices("#.$o", (4, 12, 1, 0.5), k=6)) for _ in range(4)))
        draft = draft.painted([(0, 0), (random.randrange(7), 2)], "@")
        if draft.fault:
            with pytest.raises(maps.MapError):
                maps.parse(draft.text)
        else:
            playable += 1
            no_path = np.isinf(maps.parse(draft.text).times[-1])
            assert (draft.cut_off == (no_path & (draft.tiles != "#"))).all()
    assert 30 < playable < 120
