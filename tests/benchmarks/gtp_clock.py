"""50 games between two `mcts gtp` processes, timed by a controller. None may be lost on time."""

import shlex
import sys
import time

from mcts.games.hex.gtp.client import Engine
from tests.games.hex.flag import Flag

GAMES = 10
# The board's size, the arguments of time_settings, and whether the controller sends time_left.
CLOCKS = [
    (11, (3, 0, 0), False),
    (11, (3, 0, 0), True),
    (13, (2, 0, 0), False),
    (9, (0, 1, 8), False),
    (9, (1, 1, 10), True),
]


def play(engines, settings, told, opening):
    """The least time that either side ever had left, and the seconds that both used."""
    flags, used = {colour: Flag(*settings) for colour in engines}, 0.0
    for engine in engines.values():
        engine.send("clear_board")
        engine.send(f"play black {opening}")
    colour, other = "white", "black"
    while True:
        if told:
            engines[colour].send(f"time_left {colour} {flags[colour].time_left}")
        started = time.perf_counter()
        move = engines[colour].send(f"genmove {colour}")
        seconds = time.perf_counter() - started
        if move == "resign":
            return min(flag.least for flag in flags.values()), used
        flags[colour].spend(seconds)
        used += seconds
        engines[other].send(f"play {colour} {move}")
        colour, other = other, colour


def main():
    command, lost = shlex.join([sys.executable, "-m", "mcts.cli", "gtp"]), 0
    with Engine(command, timeout=600) as black, Engine(command, timeout=600) as white:
        for size, settings, told in CLOCKS:
            clock = "time_settings {} {} {}".format(*settings)
            for engine in (black, white):
                engine.send(f"boardsize {size}")
                engine.send(clock)
            openings = [f"{'abcde'[number % 5]}{2 + number // 5}" for number in range(GAMES)]
            games = [play({"black": black, "white": white}, settings, told, opening) for opening in openings]
            late = sum(least < 0 for least, _ in games)
            lost += late
            print(
                f"{size}×{size}, {clock}{', with time_left' * told}: {late} of {GAMES} lost on time; at least "
                f"{min(games)[0]:.3f} s left; {sum(used for _, used in games) / GAMES / 2:.2f} s used a side",
                flush=True,
            )
    print(f"{lost} of {GAMES * len(CLOCKS)} games lost on time")


if __name__ == "__main__":
    main()
