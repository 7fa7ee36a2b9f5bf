"""Lists of moves that are cells, such as ``1.D4 E5`` or ``13,c2d3e4``: which lines make which game."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import NamedTuple

from mcts.records.record import Record
from mcts.records.text import MAX_GAMES, MAX_NODES, LimitError, Text, check_limit, quoted

NOT_A_GAME = "not a saved game, SGF, link or move list"
_LINE = re.compile(r"(?m)^[^\S\n]*+(?!#|//)\S.*")
_SIZE = re.compile(r'(?i)[\s"]*+(?:(?:board)?size\W*+)?(\d{1,6}+)(?:\.0\b|\s*+[x×]\s*+(\d{1,6}+))?(?![.)]):?')
_PAGE_WIDTHS = range(60, 101)
"""At which a mail program or an editor breaks a long line."""


class Move(NamedTuple):
    name: str
    player: int | None
    """If the list says who made it."""


@dataclass
class Listed:
    """One line, or the lines of one game."""

    offset: int
    written: str
    size: tuple[int, int] | None = None
    numbers: list[int] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)
    fault: str = ""


def listed_games(text: Text, players: Sequence[str], words: str = "") -> list[Listed]:
    """A move may follow a player's name or initial. `words` is a pattern for the moves that are not cells."""
    found = list(islice(_LINE.finditer(text.content), MAX_GAMES + 1))
    check_limit(len(found), MAX_GAMES, "lines of moves in a file")
    names = {name.lower()[:length]: seat for seat, name in enumerate(players) for length in (None, 1)}
    token = re.compile(
        rf"""(?ix) [\s,;'"\[\]]++ | (?P<number>\d{{1,6}}+) [.):…]*+
        | (?: (?P<player>{"|".join(map(re.escape, names))}) [\s:\[]*+ )?
          (?P<move> {words or "(?!)"} | [a-z]\d++ ) (?:\s*+\])? (?:\.\s*+$)?
        | (?P<stray>\S++)"""
    )
    # Where the first line starts with a bare 1, such numbers count moves or games. Elsewhere they are sizes.
    counted = bool(found and re.match(r'[\s"]*+[01](?![\d.)])', found[0][0]))
    lines = [_read_line(text, line, token, names, sized=not counted) for line in found]
    lines = [line for line in lines if line.moves or line.fault or line.size]
    faults = [line for line in lines if line.fault and not line.moves]
    if not lines or (faults and len(lines) - len(faults) < max(2, len(faults))):
        at_once = not lines or lines[0] is faults[0]
        cause = faults[0].fault if faults else "there are no moves in it"
        raise ValueError(f"{NOT_A_GAME} ({cause})" if at_once else cause)
    return _games(lines)


def read_each(games: list[Listed], text: Text, read: Callable[[Listed], Record]) -> Iterator[Record | str]:
    """For each game, its record or why it cannot be read."""
    for number, game in enumerate(games, 1):
        place = "" if game.fault else f"{text.place(game.offset)}: "
        try:
            if game.fault:
                raise ValueError(game.fault)
            yield read(game)
        except LimitError:
            raise
        except ValueError as error:
            yield f"game {number}, {place}{error}" if len(games) > 1 else str(error)


def _read_line(
    text: Text, found: re.Match[str], token: re.Pattern[str], names: dict[str, int], sized: bool
) -> Listed:
    line, start = Listed(found.start(), found[0].rstrip()), 0
    if sized and (size := _SIZE.match(line.written)):
        line.size, start = (int(size[1]), int(size[2] or size[1])), size.end()
    for piece in token.finditer(line.written, start):
        if piece["move"]:
            line.moves.append(Move(piece["move"].lower(), names.get((piece["player"] or "").lower())))
            check_limit(len(line.moves), MAX_NODES, "moves in a game")
        elif piece["number"]:
            check_limit(len(line.numbers), MAX_NODES, "moves in a game")
            line.numbers.append(int(piece["number"]) + piece[0].endswith(("..", "…")))  # 1... follows 1.
        elif piece["stray"]:
            line.fault = f"{text.place(line.offset + piece.start())}: {quoted(piece['stray'])} is not a move"
            break
    return line


def _games(lines: list[Listed]) -> list[Listed]:
    if len(lines) > 1 and lines[0].size and not lines[0].moves and not any(line.size for line in lines[1:]):
        games = _games(lines[1:])  # the size is a heading
        for game in games:
            game.size = lines[0].size
        return games
    one_game, games = _laid_out_as_one(lines), lines[:1]
    for before, line in pairwise(lines):
        if line.size or not _goes_on(before, line, one_game):
            games.append(line)
        else:
            games[-1].moves += line.moves
            games[-1].fault = games[-1].fault or line.fault
    return games


def _goes_on(before: Listed, line: Listed, one_game: bool) -> bool:
    """A line is a game of its own unless its numbers or the layout say otherwise."""
    if line.numbers and before.numbers:
        numbers_the_game = len(line.numbers) == 1 and min(len(line.moves), len(before.moves)) > 2
        return line.numbers[0] > 1 and not (numbers_the_game and len(before.numbers) == 1)
    return one_game


def _laid_out_as_one(lines: list[Listed]) -> bool:
    """A move or a pair of moves to a line, a wrapped paragraph, or lines joined by commas; and no cell twice."""
    width = max(len(line.written) for line in lines)
    wrapped = width in _PAGE_WIDTHS and all(
        len(line.written) + 1 + len(following.written.split()[0]) > width
        for line, following in pairwise(lines)
    )
    commas = all(line.written.endswith(",") for line in lines[:-1]) and not lines[-1].written.endswith(",")
    return (wrapped or commas or all(len(line.moves) <= 2 for line in lines)) and _apart(lines)


def _apart(lines: list[Listed]) -> bool:
    names = [move.name for line in lines for move in line.moves]
    if names[1:2] and not names[1][-1].isdecimal():  # a swap frees the first cell
        del names[0]
    cells = [name for name in names if name[-1].isdecimal()]
    return len(set(cells)) == len(cells)
