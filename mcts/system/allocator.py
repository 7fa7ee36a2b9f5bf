"""Returns freed memory to the operating system."""

import ctypes
import sys


def release_free_memory() -> None:
    """Make the C library give back the pages of freed blocks.

    The GNU C library otherwise keeps them for later use by the same thread. In a program with many threads and large
    arrays, they add up to gigabytes. The allocators of other systems need no such call.
    """
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
