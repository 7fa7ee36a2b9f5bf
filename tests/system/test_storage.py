import os
import time

import pytest

from mcts.system.storage import decode, replacing, write_atomically, write_table


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_text_reads_the_same_however_it_was_saved(encoding):
    assert decode("name = 'café €'".encode(encoding)) == "name = 'café €'"


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Café crème à 2 €", "cp1252"),
        ("Łukasz Żółć", "cp1250"),
        ("Иван Петров", "cp1251"),
        ("Иван Петров", "koi8-r"),
        ("山田太郎", "shift_jis"),
        ("王小明", "gbk"),
        ("김철수", "euc-kr"),
    ],
)
def test_older_encodings_are_recognised(name, encoding):
    text = f'game = "hex"\n[[players]]\nname = "{name}"\n'
    assert decode(text.encode(encoding)) == text


def test_what_is_not_text_is_refused():
    with pytest.raises(ValueError, match="not a text file"):
        decode(bytes(range(256)))


def test_a_failure_while_writing_leaves_the_old_file_and_no_draft(tmp_path):
    def write():
        with replacing(tmp_path / "it") as draft:
            draft.write_text("half")
            raise InterruptedError

    (tmp_path / "it").write_text("old")
    with pytest.raises(OSError, match="it"):
        write()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_save_removes_the_drafts_of_old_kills_and_nothing_else(tmp_path):
    with replacing(tmp_path / "game") as abandoned:
        pass
    with replacing(tmp_path / "slow") as unfinished:
        unfinished.write_text("whole")
        foreign = tmp_path / ".game.0123abcd.tmp"
        for path, minutes in ((abandoned, 61), (foreign, 61), (tmp_path / "game", 61), (unfinished, 50)):
            path.touch()
            os.utime(path, (time.time() - 60 * minutes,) * 2)
        write_atomically(tmp_path / "other", b"")
    assert {path.name for path in tmp_path.iterdir()} == {"game", "slow", "other", foreign.name}
    assert (tmp_path / "slow").read_text() == "whole"


@pytest.mark.skipif(os.name == "nt", reason="named pipes are POSIX's")
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_table(pipe, [["=x", 1]])
        assert reader.read().decode("utf-8-sig") == "'=x,1\r\n"
    assert pipe.is_fifo()
