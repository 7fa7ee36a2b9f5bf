import os

import pytest

from mcts.storage import decode, replacing, write_table


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_text_reads_the_same_however_it_was_saved(encoding):
    assert decode("name = 'café €'".encode(encoding)) == "name = 'café €'"


def test_a_failure_while_writing_leaves_the_old_file_and_no_draft(tmp_path):
    def write():
        with replacing(tmp_path / "it") as draft:
            draft.write_text("half")
            raise InterruptedError

    (tmp_path / "it").write_text("old")
    with pytest.raises(OSError, match="it"):
        write()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(os.name == "nt", reason="named pipes are POSIX's")
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_table(pipe, [["=x", 1]])
        assert reader.read().decode("utf-8-sig") == "'=x,1\r\n"
    assert pipe.is_fifo()
