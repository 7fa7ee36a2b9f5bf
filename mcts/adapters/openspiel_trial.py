"""Run as a script, this plays an OpenSpiel game at random. With wrong parameters, OpenSpiel crashes its process.

It prints any error that OpenSpiel raises.
"""

import contextlib
import random
import sys
import time

GAMES, SECONDS = 20, 0.3  # whichever comes first
MOST_BYTES = 4 * 2**30
SEM_NOGPFAULTERRORBOX = 2


def _play(text: str) -> None:
    import pyspiel

    game, dice, until = pyspiel.load_game(text), random.Random(0), time.monotonic() + SECONDS
    for _ in range(GAMES):
        state = game.new_initial_state()
        while (moves := state.legal_actions()) and time.monotonic() < until:
            move = dice.choice(moves)
            str(state), state.action_to_string(move)
            state = state.child(move)
        str(state), state.returns()


def _prepare_to_fail() -> None:
    """A crash leaves no core file and opens no dialog. On Linux, a huge board runs out of memory at once."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetErrorMode(SEM_NOGPFAULTERRORBOX)
    elif sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError):  # there is a lower limit already
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


if __name__ == "__main__":
    _prepare_to_fail()
    try:
        _play(sys.argv[1])
    except (RuntimeError, ValueError, IndexError) as error:  # no crash, so the caller may look for the cause
        print(ascii(str(error))[1:-1][:300] or "an error")
