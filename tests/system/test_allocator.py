import platform
import subprocess
import sys

import pytest

# The blocks are below the size from which the library asks the system for each one, and the last keeps them in place.
PROGRAM = """
import psutil
from mcts.system.allocator import release_free_memory
blocks = [b"x" * 100_000 for _ in range(2_000)]
last = blocks.pop()
blocks.clear()
before = psutil.Process().memory_info().rss
release_free_memory()
print((before - psutil.Process().memory_info().rss) // 2**20)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="other allocators need no call")
def test_freed_blocks_go_back_to_the_system():
    assert int(subprocess.check_output([sys.executable, "-c", PROGRAM])) > 150
