import subprocess
import sys

import psutil

from mcts.system.processes import PIPE, Child, python_environment

SLEEPER = [sys.executable, "-c", "import os, time; print(os.getpid(), flush=True); time.sleep(600)"]
WRAPPER = [sys.executable, "-c", f"import subprocess; subprocess.call({SLEEPER!r})"]


def has_ended(process):
    _, alive = psutil.wait_procs([process], timeout=60)
    return not alive or process.status() == psutil.STATUS_ZOMBIE


def test_it_is_written_to_drained_and_waited_for():
    lines, echo = [], "import sys; print(input() * 100_000); sys.exit(3)"
    with Child([sys.executable, "-c", echo], stdin=PIPE, stdout=PIPE) as child:
        child.drain(child.stdout, lines.extend)
        assert child.status is None
        child.send(b"ab\n")
        assert child.wait(60) == 3
        child.send(b"to nobody\n")
    assert [line.strip() for line in lines] == [b"ab" * 100_000]


def test_killing_it_ends_what_it_started():
    with Child(WRAPPER, stdout=PIPE) as child:
        grandchild = psutil.Process(int(child.stdout.readline()))
    assert has_ended(grandchild)


def test_it_ends_with_a_parent_that_is_killed():
    code = f"from mcts.system.processes import Child; c = Child({WRAPPER!r}, stdout=1); c.wait(600)"
    with subprocess.Popen([sys.executable, "-c", code], env=python_environment(), stdout=PIPE) as parent:
        grandchild = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    assert has_ended(grandchild)
