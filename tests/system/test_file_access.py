from mcts.system import file_access


def test_a_listener_hears_of_reading_and_writing_but_not_of_what_it_opens_itself(tmp_path):
    heard, file = [], tmp_path / "file"

    def listener(path, access):
        heard.append((path, access))
        (tmp_path / "log").write_text(path)

    with file_access.listening(listener):
        file.write_text("")
        file.read_text()
    file.read_text()
    assert heard == [(str(file), "write"), (str(file), "read")]
