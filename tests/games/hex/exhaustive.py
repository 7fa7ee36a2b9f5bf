"""Brute-force answers for Hex that share no code with the library."""

from functools import cache

import mcts

OTHER = {"black": "white", "white": "black"}


def random_position(rng, size, stones):
    """An unfinished position with about that many stones."""
    position = mcts.new_game("hex", size=size)
    for _ in range(stones):
        following = position.play(rng.choice(position.legal_moves()))
        if following.is_over:
            break
        position = following
    return position


@cache
def graph(size, colour):
    """Neighbours by name, with that colour's two edges."""

    def name(column, row):
        across, along = (row, column) if colour == "black" else (column, row)
        if not 0 <= along < size:
            return None
        if 0 <= across < size:
            return f"{chr(97 + column)}{row + 1}"
        return edges(size, colour)[across > 0]

    beside = {}
    for row in range(size):
        for column in range(size):
            for right, down in ((1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1)):
                if other := name(column + right, row + down):
                    beside.setdefault(name(column, row), set()).add(other)
                    beside.setdefault(other, set()).add(name(column, row))
    return beside


def edges(size, colour):
    return ("row 1", f"row {size}") if colour == "black" else ("column a", f"column {chr(96 + size)}")


def joined(size, colour, ends, stones):
    beside, seen, waiting = graph(size, colour), {ends[0]}, [ends[0]]
    while waiting:
        for cell in beside[waiting.pop()] - seen:
            if cell == ends[1]:
                return True
            if cell in stones:
                seen.add(cell)
                waiting.append(cell)
    return False


def can_join(size, colour, ends, stones, free, moves_first):
    """Whether `colour` can force a chain between `ends` when only the cells `free` are left to play."""

    @cache
    def wins(own, left, on_move):
        if joined(size, colour, ends, own):
            return True
        if not joined(size, colour, ends, own | left):
            return False
        if on_move:
            return any(wins(own | {cell}, left - {cell}, False) for cell in left)
        return all(wins(own, left - {cell}, True) for cell in left)

    return wins(frozenset(stones), frozenset(free), moves_first)


def winner(size, black, white, mover):
    free = set(graph(size, "black")) - {*edges(size, "black"), *black, *white}
    return (
        "black" if can_join(size, "black", edges(size, "black"), black, free, mover == "black") else "white"
    )
