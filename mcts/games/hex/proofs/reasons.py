"""Says which connection a move failed to answer, and which replies would have."""

from collections.abc import Collection, Sequence

from mcts.games.hex.board import BLACK, COLOURS
from mcts.games.hex.geometry import geometry, stones_of
from mcts.games.hex.proofs.defence import Defence
from mcts.games.hex.proofs.strategy import Status
from mcts.games.hex.proofs.survey import skeleton
from mcts.games.hex.proofs.verdict import judge
from mcts.games.hex.proofs.virtual import Connection, Connections, connections
from mcts.games.hex.proofs.workspace import DEFAULT_LIMITS, Limits
from mcts.position import Position
from mcts.reasons import Reason

QUICK = Limits(fulls=3, semis=6, work=400_000)
"""For the search after each cell of a must-play region."""
LARGEST_LINK = 22  # cells; a player does not see a larger one as a connection to be defended
MOST_LISTED = 8


def why(position: Position, move: str) -> Reason | None:
    """The weightiest reason that H-search finds. There is none in a position that it knows to be lost."""
    mover, after = position.to_move or 0, position.play(move)
    if move == "swap" or after.is_over:
        return None
    colour, other = COLOURS[mover], COLOURS[1 - mover]
    # What the opponent has after the move they had before it, though H-search may only find it now.
    threats = [*_across(connections(position, other)), *_across(connections(after, other))]
    if missed := [threat for threat in threats if move not in threat.carrier]:
        return _threat(position, move, missed, threats)
    if any(link.kind == "full" for link in _across(connections(after, colour))):
        return None
    return _missed_win(position, move) or _intrusion(position, move)


def _across(found: Connections) -> list[Connection]:
    return found.between(*found.edges)


def _threat(
    position: Position, move: str, missed: list[Connection], threats: list[Connection]
) -> Reason | None:
    if any(threat.key is None for threat in missed):
        return None  # it is full already
    smallest = min(missed, key=lambda threat: len(threat.carrier))
    region = frozenset.intersection(*(threat.carrier for threat in threats))
    replies = [cell for cell in _in_order(position, region) if not _loses(position, cell)]
    if not replies:
        return None
    replies += {"swap"}.intersection(position.legal_moves())
    key = f"{smallest.colour.title()}'s {smallest.key}"
    text = f"{move} does not stop {key}, which connects {_ends(smallest)}."
    if cut := _cut_link(position, move):
        text = f"{_unanswered(position, move, cut[0])} {key} then connects {_ends(smallest)}."
    caution = ", and those may lose later" if len(replies) > 1 else ""  # or it reads as a list of good moves
    return Reason(
        f"{text} Any move but {_listed(replies)} loses at once{caution}.",
        _in_order(position, smallest.carrier),
        tuple(replies),
    )


def _loses(position: Position, cell: str) -> bool:
    size, (black, white) = stones_of(position)
    board, mover = geometry(size), position.to_move or 0
    stone = board.parse([cell])
    stones = (black | stone, white) if mover == BLACK else (black, white | stone)
    return (
        not board.joins_edges(stones[mover], mover)
        and judge(size, stones, 1 - mover, QUICK).winner == 1 - mover
    )


def _missed_win(position: Position, move: str) -> Reason | None:
    wins = _across(connections(position, COLOURS[position.to_move or 0]))
    keys = _in_order(position, {key for win in wins for key in win.strategy.replies})
    if not keys or move in keys or any(win.key is None for win in wins):
        return None
    text = f"{wins[0].colour.title()} could have connected {_ends(wins[0])} for certain with {_listed(keys)}."
    return Reason(text, _in_order(position, wins[0].carrier), keys)


def _intrusion(position: Position, move: str) -> Reason | None:
    if (cut := _cut_link(position, move)) is None:
        return None
    link, defence = cut
    replies = tuple(defence.replies_inside())
    text = f"{_unanswered(position, move, link)} Within its cells, only {_listed(replies)} keeps it."
    return Reason(text, _in_order(position, link.carrier - {position.last_move}), replies)


def _cut_link(position: Position, move: str) -> tuple[Connection, Defence] | None:
    """The smallest of the mover's full links that the last move intruded on, and that `move` does not keep."""
    size, (black, white) = stones_of(position)
    board, mover = geometry(size), position.to_move or 0
    colour, other = COLOURS[mover], COLOURS[1 - mover]
    if not position.history or (last := position.last_move) not in board.cells:
        return None
    others = ~board.parse([last])
    before = black & others, white & others
    for link in skeleton(Connections(size, before, colour, DEFAULT_LIMITS)):
        if link.key is None and last in link.carrier and len(link.carrier) <= LARGEST_LINK:
            carrier = board.parse(link.carrier)
            defence = Defence(link.strategy, board, before, carrier, carrier).play(other, last)
            if defence.play(colour, move).strategy.status is Status.GIVEN_UP:
                return link, defence
    return None


def _unanswered(position: Position, move: str, link: Connection) -> str:
    what = f"{link.colour.title()}'s {link.name or 'connection'} from {_ends(link)}"
    return f"{move} does not answer the intrusion {position.last_move} into {what}."


def _ends(link: Connection) -> str:
    return " to ".join(link.ends)


def _in_order(position: Position, cells: Collection[str]) -> tuple[str, ...]:
    return tuple(move for move in position.legal_moves() if move in cells)


def _listed(moves: Sequence[str]) -> str:
    if len(moves) > MOST_LISTED:
        return f"one of {len(moves)} cells"
    return " or ".join(filter(None, [", ".join(moves[:-1]), moves[-1]]))
