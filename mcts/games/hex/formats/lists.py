"""Hex games on one line: HexWorld links and plain move lists."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from urllib.parse import unquote

from mcts.games import spec
from mcts.games.hex.board import BLACK, WHITE
from mcts.games.hex.formats.replay import DEFAULT_SIZE, MAX_SIZE, Replay, Step, result_of
from mcts.position import Position
from mcts.records.gametree import Node
from mcts.records.record import Record
from mcts.records.text import MAX_NODES, Text, check_limit, quoted

LINK = re.compile(r"(?i)hexworld\.org/[^\s#]{0,100}#|\A\s*+#(?=\d)")
_FRAGMENT = re.compile(r"(\d{1,9})(?:[xX](\d{1,9}))?[a-zA-Z0-9]*(?:,([^,]*)(?:,([^,]*))?)?")
_LINK_MOVE = re.compile(r"(?i)[a-z]\d+|:[rf][bw]|:[sp]|.")
_LINK_WORDS = {":s": "swap", ":p": "pass", ":r": "resign", ":f": "forfeit"}
_LISTED_MOVE = re.compile(
    r"""(?ix) [\s,;]++ | \d{1,6}+ [.):]*+
    | (?: (?P<colour>black|white|b|w) [\s:\[]*+ )?
      (?P<move> swap(?:-pieces|-sides)? | pass | resign | forfeit | :[sp] | [a-z]\d++ ) (?:\s*+\])?
    | (?P<stray>\S++)"""
)
_USUAL_SIZES = (DEFAULT_SIZE, 13, MAX_SIZE)


class _Line:
    """A game without variations, read one move at a time."""

    def __init__(self, columns: int, rows: int) -> None:
        self.replay = Replay(spec("hex"), columns, rows)
        self.step = self.replay.set_up(None)
        self.record = Record(self.step.node)
        self.count = 0

    def add(self, move: str, colour: int | None = None) -> None:
        self.count += 1
        check_limit(self.count, MAX_NODES, "moves in a game")
        try:
            self.step = self._after(move, self.step.turn if colour is None else colour)
        except ValueError as error:
            raise ValueError(f"move {self.count}: {error}") from None

    def _after(self, move: str, colour: int) -> Step:
        if move in ("swap", "swap-pieces"):
            return self.replay.swap_pieces(self.step, colour)
        if move == "swap-sides":
            return self.replay.swap_sides(self.step)
        if move == "pass":
            return self.replay.pass_turn(self.step, colour)
        if move in ("resign", "forfeit"):
            self.record.info["result"] = result_of(colour, move)
            return self.step
        return self.replay.play(self.step, colour, move)


def read_link(text: Text) -> Iterator[Record]:
    """A link such as ``https://hexworld.org/board/#11r9c1,b4:sh4g8``, or only the part from its ``#``."""
    fragment = "".join(unquote(LINK.split(text.content, maxsplit=1)[-1]).strip().split("\n")[0].split())
    match = _FRAGMENT.fullmatch(fragment.rstrip(".)>\"'"))
    if match is None:
        raise ValueError(f"a HexWorld link ends like #11c1,b4:sh4, not like {quoted('#' + fragment)}")
    line = _Line(int(match[1]), int(match[2] or match[1]))
    for moves in match[3] or "", match[4] or "":
        line.record.current = line.step.node  # the second comma marks it
        capitals = moves.isupper()
        for found in _LINK_MOVE.finditer(moves):
            move = found[0].lower()
            if found[0] == ":S" and not capitals:
                line.add("swap-sides")
            else:
                line.add(_LINK_WORDS.get(move[:2], move), {"b": BLACK, "w": WHITE}.get(move[2:]))
    line.replay.finish()
    yield line.record


def read_move_list(text: Text, board: Position | None) -> Record:
    """A list carries no size: it is `board`'s if the moves fit, and else the next usual one that they do fit."""
    moves: list[tuple[str, int | None]] = []
    for token in _LISTED_MOVE.finditer(text.content):
        if token["stray"]:
            cause = f"{text.place(token.start())}: {quoted(token['stray'])} is not a move"
            raise ValueError(cause if moves else f"not a saved game, SGF, link or move list ({cause})")
        if token["move"]:
            move, colour = token["move"].lower(), token["colour"]
            moves.append((_LINK_WORDS.get(move, move), "bw".index(colour[0].lower()) if colour else None))
            check_limit(len(moves), MAX_NODES, "moves in a game")
    if not moves:
        raise ValueError("not a saved game, SGF, link or move list: there are no moves in it")
    cells = [move for move, _ in moves if move[1:].isdecimal()]
    needed = max((max(ord(cell[0]) - ord("a") + 1, int(cell[1:4])) for cell in cells), default=0)
    size = board.options["size"] if board else DEFAULT_SIZE
    size = next((usual for usual in (size, *_USUAL_SIZES) if usual >= needed), MAX_SIZE)
    line = _Line(size, size)
    for (move, colour), (_, following) in zip(moves, [*moves[1:], ("", None)], strict=True):
        moves_again = move.startswith("swap") and following == line.step.turn
        line.add("swap-sides" if moves_again else move, colour)
    line.replay.finish()
    return line.record


def to_move_list(record: Record) -> str:
    return " ".join(_moves_to(record.shown))


def to_link(record: Record) -> str:
    """A link that shows this position, with the rest of its line to step through."""
    short = {word: code for code, word in _LINK_WORDS.items()}
    node = last = record.shown
    ahead = []
    while last.variations and (move := (last := last.variations[0]).move) is not None:
        ahead.append(move)
    parts = ["".join(short.get(move, move) for move in moves) for moves in (_moves_to(node), ahead)]
    return f"https://hexworld.org/board/#{node.position.options['size']}c1,{','.join(parts)}".rstrip(",")


def _moves_to(node: Node) -> list[str]:
    """Moves that lead to this position. A list cannot hold a set-up, so its stones are played, with passes."""
    setup = node.position.options
    pairs = zip_longest(setup["black"], setup["white"], fillvalue="pass")
    moves = [move.strip().lower() for pair in pairs for move in pair]
    if setup["to_move"] == "white":
        moves = moves[:-1] if moves[-1:] == ["pass"] else [*moves, "pass"]
    return [*moves, *node.position.history]
