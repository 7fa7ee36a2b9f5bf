"""Hex games on one line: links to HexWorld or trmph, and plain move lists."""

import re
from collections.abc import Iterator
from itertools import islice, zip_longest
from urllib.parse import unquote

from mcts.games import spec
from mcts.games.hex.board import BLACK, COLOURS, WHITE
from mcts.games.hex.formats.replay import DEFAULT_SIZE, MAX_SIZE, Replay, Step, result_of
from mcts.position import Position
from mcts.records.cell_lists import NOT_A_GAME, Listed, listed_games, read_each
from mcts.records.gametree import Node
from mcts.records.record import Record
from mcts.records.text import MAX_GAMES, MAX_NODES, LimitError, Text, check_limit, quoted

LINK = re.compile(
    r"(?im)(?:hexworld\.org|trmph\.com)/[^\s#]{0,100}?(?:#|%23)"
    r"|^[ \t]*+#(?=\d++(?:x\d++)?(?:[a-z]\w*+)?(?:,|%2C))|\A\s*+#(?=\d\w*+\s*+\Z)"
)
SIZED = re.compile(r'(?i)\A[\s"]*+(?:[2-9]|\d\d)(?:x\d++)?"?,[ "]*+[a-z]\d++(?:[a-z]\d|:[sp]|swap)')
"""What follows the # of a link, which databases store alone."""
_LINK_END = re.compile(r"""(?i)[\s<>"'`()\[\]|*;]|https?:|\Z""")
_MOVE = r"(?:[a-z]\d++|:[rf][bw]|:[sp]|swap)"
_NEXT_CELL = r"""(?:[ "']*+[,;\t]|(?<=,)["'])["' \t]*+"""
_CUT_OFF_MOVES = re.compile(
    rf"(?i)(?:{_NEXT_CELL}|(?:(?<=,)\s|[ |])[ \t|]*+(?={_MOVE}{{2}}))({_MOVE}++)"
    rf"(?:(?:,|{_NEXT_CELL})({_MOVE}++))?(?!\w)"
)
"""After a link's size: a table has cut it at its commas, or a space or a line end has crept in."""
_ONLY_MOVES = re.compile(r"(?i)(?:[ \t,]++|[a-z]\d++|:[rf][bw]|:[sp])*+(?=\n|\Z)")
_FRAGMENT = re.compile(r"(\d{1,9})(?:[xX](\d{1,9}))?[a-zA-Z0-9]*(?:,([^,]*)(?:,([^,]*))?)?")
_LINK_MOVE = re.compile(r"(?i)swap|[a-z]\d+|:[rf][bw]|:[sp]|.")
_LINK_WORDS = {":s": "swap", ":p": "pass", ":r": "resign", ":f": "forfeit"}
_WORDS = "swap(?:-pieces|-sides)? | pass | resign | forfeit | :[sp]"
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
        except LimitError:
            raise
        except ValueError as error:
            raise ValueError(f"move {self.count}: {error}") from None

    def _after(self, move: str, colour: int) -> Step:
        if move in ("swap", "swap-pieces"):
            return self.replay.swap_pieces(self.step, colour)
        if move == "swap-sides":
            return self.replay.swap_sides(self.step, colour)
        if move == "pass":
            return self.replay.pass_turn(self.step, colour)
        if move in ("resign", "forfeit"):
            self.record.info["result"] = result_of(colour, move)
            return self.replay.aside(self.step, {"BW"[colour]: [move]})
        return self.replay.play(self.step, colour, move)


def read_links(text: Text) -> Iterator[Record | str]:
    """Each link, such as ``https://hexworld.org/board/#11r9c1,b4:sh4g8``, wherever it stands in the text."""
    content = text.content
    starts = list(islice(LINK.finditer(content), MAX_GAMES + 1))
    check_limit(len(starts), MAX_GAMES, "games in a file")
    links = []
    for start, stop in zip(starts, [*(each.start() for each in starts[1:]), len(content)], strict=True):
        end = next(_LINK_END.finditer(content, start.end(), stop)).start()
        if content.startswith("](http", end):  # Markdown's label: the link itself comes next
            continue
        fragment = content[start.end() : end]
        if fragment.rstrip(",").isalnum() and (cut := _CUT_OFF_MOVES.match(content, end, stop)):
            fragment, end = ",".join(filter(None, (fragment.rstrip(","), *cut.groups()))), cut.end()
        if "," in fragment and (spaced := _ONLY_MOVES.match(content, end)):
            fragment += spaced[0]
        links.append(Listed(start.start(), fragment))
    if not links:
        return iter(["this link leads to no game"])
    return read_each(links, text, _read_link)


def _read_link(link: Listed) -> Record:
    fragment = "".join(unquote(link.written).split())
    match = _FRAGMENT.fullmatch(fragment.rstrip(".,;:!?…”’»_"))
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
    return line.record


def read_move_lists(text: Text, board: Position | None) -> Iterator[Record | str]:
    """Lists without a size are on `board` if all of them fit, and else on the next usual size that they do fit."""
    games = listed_games(text, COLOURS, _WORDS)
    names = {move.name for game in games if not (game.size or game.fault) for move in game.moves}
    reaches = [max(ord(name[0]) - ord("a") + 1, int(name[1:4])) for name in names if name[1:].isdecimal()]
    needed = max((reach for reach in reaches if reach <= MAX_SIZE), default=0)
    sizes = (board.options["size"] if board else DEFAULT_SIZE, *_USUAL_SIZES)
    size = next(usual for usual in sizes if usual >= needed)
    return read_each(games, text, lambda game: _read_list(game, size))


def _read_list(game: Listed, size: int) -> Record:
    if not game.moves:
        raise ValueError(f"{NOT_A_GAME}: there are no moves in it")
    moves = [(_LINK_WORDS.get(move, move), colour) for move, colour in game.moves]
    line = _Line(*game.size or (size, size))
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
    shown = record.shown
    played, ahead = _moves_to(shown), []
    for node in shown.line()[len(shown.path()) :]:
        if (more := _moves_of(node)) is None:
            break
        ahead += more
    parts = ["".join(short.get(move, move) for move in moves) for moves in (played, ahead)]
    return f"https://hexworld.org/board/#{shown.position.options['size']}c1,{','.join(parts)}".rstrip(",")


def _moves_to(node: Node) -> list[str]:
    """Moves that lead to this position, in their order. A list cannot hold a set-up, so its stones are played."""
    backwards: list[str] = []
    while (moves := _moves_of(node)) is not None and node.parent is not None:
        backwards += reversed(moves)
        node = node.parent
    setup = node.position.options
    pairs = zip_longest(setup["black"], setup["white"], fillvalue="pass")
    moves = [move.strip().lower() for pair in pairs for move in pair]
    if setup["to_move"] == "white":
        moves = moves[:-1] if moves[-1:] == ["pass"] else [*moves, "pass"]
    return [*moves, *reversed(backwards)]


def _moves_of(node: Node) -> list[str] | None:
    """What leads here from the node before: a move, after a pass if it is out of turn. None for a true set-up."""
    if node.move is not None:
        return [node.move]
    own = node.sgf[0] if node.sgf else {}
    if node.parent is None or not ("B" in own or "W" in own):
        return None
    if node.name in ("resign", "forfeit", "swap-sides"):
        return []
    move = "swap" if node.name == "swap-pieces" else node.name
    return [move] if ("B" in own) == (_turn_after(node.parent) == BLACK) else ["pass", move]


def _turn_after(node: Node) -> int:
    """Whose turn it would be, even if the game is won."""
    position = node.position
    return (COLOURS.index(position.options["to_move"]) + position.ply) % 2
