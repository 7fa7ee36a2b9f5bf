"""Exercises on a virtual connection: its kind and key, its formula, and the reply to an intrusion."""

from dataclasses import dataclass, replace
from itertools import combinations

from mcts.games.hex.board import COLOURS
from mcts.games.hex.geometry import Geometry, geometry, members, stones_of
from mcts.games.hex.proofs.defence import Defence
from mcts.games.hex.proofs.formula import Formula
from mcts.games.hex.proofs.virtual import Connection, Connections
from mcts.games.hex.proofs.workspace import Limits
from mcts.games.hex.teaching.carrier import Carrier
from mcts.games.hex.teaching.formulas import AnyFormula
from mcts.position import Position
from mcts.teaching.exercises.answers import AnyMove, OneOf
from mcts.teaching.exercises.exercise import (
    BoardPicture,
    Brief,
    Exercise,
    Kind,
    Question,
    UnsuitableError,
    require,
)
from mcts.teaching.explanation import listing

NEARBY = 12  # empty cells; H-search looks no further, so that it is quick as plain Python
LARGEST = 8  # cells in a carrier
FARTHEST = 2  # steps between cells that touch the two ends; a longer link needs a larger carrier
PAIRS = 6  # of ends, tried on one position
STRENGTHS = (
    "Full: it holds even if {other} moves first.",
    "Semi: it holds only if {owner} moves first.",
    "Neither.",
)


@dataclass(frozen=True)
class Subject:
    """A connection, on the cells that the student may use."""

    position: Position
    found: Connection
    ends: dict[str, int]
    """Each one's cells."""
    cells: tuple[str, ...]

    @property
    def owner(self) -> str:
        return self.found.colour.title()

    @property
    def other(self) -> str:
        return COLOURS[1 - COLOURS.index(self.found.colour)].title()

    @property
    def carrier(self) -> Carrier:
        size, stones = stones_of(self.position)
        own = stones[COLOURS.index(self.found.colour)]
        return Carrier(geometry(size), own, list(self.ends.values()), self.cells)

    @property
    def told(self) -> str:
        return (
            f"{self.owner} wants a chain between {' and '.join(self.ends)}, which are marked. Of the empty cells, "
            f"only the shaded ones are in play: {listing(list(self.cells))}."
        )

    def picture(self, caption: str = "", labels: dict[str, str] | None = None) -> BoardPicture:
        board = geometry(self.position.options["size"])
        named = {end: board.named(cells) for end, cells in self.ends.items()}
        return BoardPicture(
            _set_up(self.position, self.found.colour),  # with no last move to mark
            caption or f"{self.owner}: {' to '.join(self.ends)}",
            shaded=self.cells,
            ringed=tuple(cell for end, cells in named.items() if end in board.cells for cell in cells),
            sides=tuple((cells[0], cells[-1]) for end, cells in named.items() if end not in board.cells),
            labels=labels or {},
            flipped=True,
        )


def _set_up(position: Position, owner: str, *intrusions: str) -> Position:
    board = position.to_dict()
    stones = {colour: [*board[colour], *intrusions * (colour != owner)] for colour in COLOURS}
    return Position.start(position.spec, {"size": board["size"], "to_move": owner, **stones})


def _ends(board: Geometry, stones: int, player: int) -> dict[str, int]:
    """A colour's groups, each by its first stone, and its edges."""
    groups = dict.fromkeys(board.group(1 << cell, stones) for cell in members(stones))
    named = {board.named(group)[0]: group for group in groups}
    return named | dict(zip(board.edge_names[player], board.borders[player], strict=True))


def _nearby(board: Geometry, own: int, empty: int, ends: dict[str, int]) -> int:
    """The empty cells that lie most nearly between the ends; none if they are joined, or too far apart."""
    first, second = ends.values()
    distances = dict.fromkeys(members(empty), 0)
    for end in (first, second):
        reached = (end | board.around(board.group(end, own))) & empty
        for _ in range(LARGEST):
            for cell in members(empty & ~reached):
                distances[cell] += 1
            reached |= board.around(reached | board.group(board.around(reached), own)) & empty
    if board.group(first, own) & second or min(distances.values()) > FARTHEST:
        return 0
    return sum(1 << cell for cell in sorted(distances, key=distances.__getitem__)[:NEARBY])


def _pairs(brief: Brief) -> list[tuple[int, dict[str, int]]]:
    """Pairs of ends to try, each with its player."""
    size, stones = stones_of(brief.position)
    board = geometry(size)
    ends = [_ends(board, stones[player], player) for player in (0, 1)]
    if not brief.ends:
        pairs = [(player, dict(pair)) for player in (0, 1) for pair in combinations(ends[player].items(), 2)]
        return brief.random.sample(pairs, min(PAIRS, len(pairs)))
    for player, own in enumerate(ends):
        stone_of = {cell: end for end in own if end in board.cells for cell in board.named(own[end])}
        names = {stone_of.get(name, name) for name in (" ".join(end.lower().split()) for end in brief.ends)}
        if len(names) == 2 and names <= own.keys():
            return [(player, {end: cells for end, cells in own.items() if end in names})]
    raise ValueError(f"the ends must be two groups or edges of one colour, such as {board.edge_names[0][0]}")


def _strongest(connections: list[Connection]) -> list[Connection]:
    """The smallest full one, or else the smallest semi, if there is any."""
    return sorted(connections, key=lambda each: each.kind != "full")[:1]


def _subject(brief: Brief, kinds: tuple[str, ...]) -> Subject:
    position = brief.position
    require(not position.is_over, "the game is over")
    size, stones = stones_of(position)
    board = geometry(size)
    empty = board.everything & ~(stones[0] | stones[1])
    for player, ends in _pairs(brief):
        own = stones[player]
        walls = board.everything & ~own & ~_nearby(board, own, empty, ends)
        walled = (walls, own) if player else (own, walls)
        between = Connections(size, walled, COLOURS[player], Limits(largest=LARGEST), compiled=False).between(
            *ends
        )
        if not brief.ends and brief.choosy:  # a larger one would leave out cells that plainly help
            between = [each for each in _strongest(between) if len(each.carrier) >= 4]
        for found in _strongest([each for each in between if each.kind in kinds and len(each.carrier) > 1]):
            return Subject(position, found, ends, tuple(board.named(board.parse(found.carrier))))
    raise UnsuitableError(f"there is no {' or '.join(kinds)} connection of 2 to {LARGEST} cells")


def _strategy(formula: Formula, subject: Subject) -> str:
    """Why a formula that needs no move holds."""
    if not formula.cells:
        return "That joins the ends."
    if formula.operator == "∧":
        return (
            f"The parts of {formula} share no cell, so an intrusion touches only one of them, and {subject.owner} "
            "answers within that part."
        )
    keys = listing(list(formula.keys or dict.fromkeys(term.keys[0] for term in formula.terms)))
    return (
        f"In {formula}, no cell is common to all the options. Wherever {subject.other} intrudes, one is untouched, "
        f"and {subject.owner} plays its key: one of {keys}."
    )


def _explained(subject: Subject) -> str:
    formula, key = subject.found.strategy.formula, subject.found.key
    if key is None:
        return _strategy(formula, subject)
    return f"{subject.owner} plays the key, {key}. {_strategy(formula.after(key, own=True), subject)}"


def strength(brief: Brief) -> Exercise:
    wanted = brief.random.choice(["full", "full", "semi", "semi", "neither"])
    subject = _subject(
        brief, ("full", "semi") if brief.ends else ("full",) if wanted == "full" else ("semi",)
    )
    spoiled = wanted == "neither" and not brief.ends
    if spoiled:
        lost = brief.random.choice([cell for cell in subject.cells if cell != subject.found.key])
        subject = replace(subject, cells=tuple(cell for cell in subject.cells if cell != lost))
    carrier, owner, other = subject.carrier, subject.owner, subject.other
    cuts, keys = carrier.cuts(carrier.joins), carrier.keys(carrier.joins)
    index = 0 if not cuts else 1 if keys else 2
    # H-search may miss a stronger connection in the same cells, and its formula would then explain too little.
    require(index == (2 if spoiled else subject.found.kind == "semi"), "its formula does not explain it")

    worked = [
        (f"It is full, so it needs no key. {_explained(subject)}",),
        (
            f"It is semi. If {other} moves first, {'any of ' * (len(cuts) > 1)}{listing(list(cuts) or [''])} cuts it.",
            _explained(subject) + (f" Each of {listing(list(keys))} is a key." if len(keys) > 1 else ""),
        ),
        (
            f"It is neither: whichever shaded cell {owner} takes first, {other} can still cut.",
            f"One cell is missing. With {listing(sorted(subject.found.carrier - {*subject.cells}) or [''])} in play "
            f"as well, it would be semi, by {subject.found.formula}.",
        ),
    ][index]
    options, keys = [each.format(owner=owner, other=other) for each in STRENGTHS], keys if cuts else ()
    return Exercise(
        subject.position,
        told=(subject.told,),
        shown=(subject.picture(),),
        questions=(
            Question("What kind of connection is this?", OneOf(options, options[index])),
            Question(
                "If it is semi, which cell is its key?",
                AnyMove(keys, subject.cells),
                "a cell, or none",
                "none",
            ),
        ),
        worked=worked,
        solved=(subject.picture("◆ marks each key" if keys else "", dict.fromkeys(keys, "◆")),),
    )


def formula(brief: Brief) -> Exercise:
    subject = _subject(brief, ("full", "semi") if brief.ends else (brief.random.choice(["full", "semi"]),))
    found, carrier = subject.found, subject.carrier
    require(bool(carrier.cuts(carrier.joins)) == (found.kind == "semi"), "its formula does not explain it")
    first = subject.other if found.kind == "full" else subject.owner
    return Exercise(
        subject.position,
        told=(
            subject.told,
            f"This is a {found.kind} connection: it holds when {first} moves first. In a formula, a cell means "
            f"that {subject.owner} gets it, ∧ (and, &) means all of these, and ∨ (or, |) any one.",
        ),
        shown=(subject.picture(),),
        questions=(
            Question(
                f"Write an AND/OR formula that {subject.owner} can force, and that joins the ends.",
                AnyFormula(found.formula, carrier, found.kind == "full"),
                "such as a1 and (b1 or b2)",
            ),
        ),
        worked=(
            _explained(subject),
            "Any formula is right if each way of making it true joins the ends, and it can be forced.",
        ),
        solved=(subject.picture("◆ marks the key", {found.key: "◆"}) if found.key else subject.picture(),),
    )


def intrusion(brief: Brief) -> Exercise:
    subject = _subject(brief, ("full",))
    found, owner, other = subject.found, subject.owner, subject.other
    defence = Defence.of(subject.position, found.strategy)
    for cell in brief.random.sample(subject.cells, len(subject.cells)):
        rest = tuple(each for each in subject.cells if each != cell)
        after = replace(subject, position=_set_up(subject.position, found.colour, cell), cells=rest)
        intruded = defence.play(other.lower(), cell)
        replies, strategy, carrier = tuple(intruded.replies_inside()), intruded.strategy, after.carrier
        threatens = not after.position.is_over and strategy.reply and carrier.cuts(carrier.joins)
        if threatens and (2 * len(replies) <= len(subject.cells) or not brief.choosy):
            break
    else:
        raise UnsuitableError("no intrusion needs a reply")
    was = f"a {found.name}, {found.formula}" if found.name else found.formula
    besides = [reply for reply in replies if reply != strategy.reply]
    return Exercise(
        after.position,
        told=(after.told, f"The connection was full, and {other} has just intruded at {cell}, marked ×."),
        shown=(after.picture(labels={cell: "×"}),),
        questions=(
            Question(f"Where does {owner} reply, to keep it?", AnyMove(replies, after.cells), "a cell"),
        ),
        worked=(
            f"The connection was {was}. Striking out {cell} leaves {strategy.formula}, which needs one move: "
            f"{strategy.reply}.",
            f"{listing(besides)} would keep it too." if besides else "No other shaded cell keeps it.",
        ),
        solved=(
            after.picture("✓ marks each reply that keeps it", {cell: "×"} | dict.fromkeys(replies, "✓")),
        ),
    )


_MOVES, _STARTS = range(17, 23), ({"size": 5},)
KINDS = (
    Kind("connection", "Full or semi", "A connection's kind, and its key", strength, _MOVES, _STARTS, False),
    Kind("formula", "AND/OR formula", "A formula that proves a connection", formula, _MOVES, _STARTS, False),
    Kind(
        "intrusion",
        "Reply to an intrusion",
        "A move that keeps a connection",
        intrusion,
        _MOVES,
        _STARTS,
        False,
    ),
)
