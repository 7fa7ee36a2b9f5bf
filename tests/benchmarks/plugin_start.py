"""How long commands with the Connect Four plug-in take, with an empty cache and then again."""

import os
import subprocess
import sys
import tempfile
import time

from mcts.locations import resource

COMMANDS = (
    "search connectfour --iterations 100000",
    "match connectfour uct random --iterations 10000 --games 8 --workers 2",
)


def seconds(command, cache):
    arguments = [*command.split(), "--plugin", str(resource("examples/connect_four.py"))]
    with tempfile.TemporaryDirectory() as home:
        environment = {**os.environ, "MCTS_LAB_CACHE": cache, "MCTS_LAB_HOME": home}
        started = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "mcts.cli", *arguments], env=environment, capture_output=True, check=True
        )
        return time.perf_counter() - started


if __name__ == "__main__":
    for command in COMMANDS:
        with tempfile.TemporaryDirectory() as cache:
            print(f"{command}: first {seconds(command, cache):.1f} s, second {seconds(command, cache):.1f} s")
