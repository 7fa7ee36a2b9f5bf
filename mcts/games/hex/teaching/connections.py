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
    Exercise,
    ExerciseRequest,
    Kind,
    Question,
    UnsuitableError,
    require,
)
from mcts.teaching.explanation import listing

NEARBY_CELLS = 12  # H-search uses only this many empty cells, so that it is fast enough when interpreted
LARGEST_CARRIER = 8  # the most cells in a carrier
FEWEST_CELLS = 5  # how many cells are put in play around a teacher's intrusion, if there are enough
MAX_DISTANCE = 2  # the most steps between cells that touch the two ends; more would need a larger carrier
PAIRS_TRIED = 6  # how many pairs of ends are tried in one position
STRENGTHS = {
    "full": "Full: it holds even if {other} moves first.",
    "semi": "Semi: it holds only if {owner} moves first.",
    "neither": "Neither.",
}


@dataclass(frozen=True)
class ExerciseConnection:
    """The connection that an exercise is about, and the empty cells that the student may use."""

    position: Position
    connection: Connection
    ends: dict[str, int]
    """The set of cells of each end, by the end's name."""
    cells: tuple[str, ...]

    @property
    def owner(self) -> str:
        return self.connection.colour.title()

    @property
    def other(self) -> str:
        return COLOURS[1 - COLOURS.index(self.connection.colour)].title()

    @property
    def carrier(self) -> Carrier:
        size, stones = stones_of(self.position)
        own = stones[COLOURS.index(self.connection.colour)]
        return Carrier(geometry(size), own, list(self.ends.values()), self.cells)

    @property
    def introduction(self) -> str:
        """The exercise's opening sentences."""
        return (
            f"{self.owner} wants a chain between {' and '.join(self.ends)}, which are marked. Of the empty cells, "
            f"only the shaded ones are in play: {listing(list(self.cells))}."
        )

    def picture(self, caption: str = "", labels: dict[str, str] | None = None) -> BoardPicture:
        """Return the board with the usable cells shaded and the ends marked."""
        board = geometry(self.position.options["size"])
        named = {end: board.named(cells) for end, cells in self.ends.items()}
        return BoardPicture(
            _set_up(self.position, self.connection.colour),  # with no last move to mark
            caption or f"{self.owner}: {' to '.join(self.ends)}",
            shaded=self.cells,
            ringed=tuple(cell for end, cells in named.items() if end in board.cells for cell in cells),
            sides=tuple((cells[0], cells[-1]) for end, cells in named.items() if end not in board.cells),
            labels=labels or {},
            flipped=True,
        )


def _set_up(position: Position, owner: str, *intrusions: str) -> Position:
    """Return the position as a set-up with `owner` to move, and with opposing stones added on `intrusions`."""
    board = position.to_dict()
    stones = {colour: list(board[colour]) for colour in COLOURS}
    stones[COLOURS[1 - COLOURS.index(owner)]] += intrusions
    return Position.start(position.spec, {"size": board["size"], "to_move": owner, **stones})


def _ends(board: Geometry, stones: int, player: int) -> dict[str, int]:
    """Return the sets of cells of a colour's groups and edges, by name. A group is named by its first stone."""
    groups = dict.fromkeys(board.group(1 << cell, stones) for cell in members(stones))
    named = {board.named(group)[0]: group for group in groups}
    return named | dict(zip(board.edge_names[player], board.borders[player], strict=True))


def _nearby(board: Geometry, own: int, empty: int, ends: dict[str, int]) -> int:
    """Return the empty cells that are closest to both ends, or none if the ends are joined or too far apart."""
    first, second = ends.values()
    distances = dict.fromkeys(members(empty), 0)
    for end in (first, second):
        reached = (end | board.around(board.group(end, own))) & empty
        for _ in range(LARGEST_CARRIER):
            for cell in members(empty & ~reached):
                distances[cell] += 1
            reached |= board.around(reached | board.group(board.around(reached), own)) & empty
    if board.group(first, own) & second or min(distances.values()) > MAX_DISTANCE:
        return 0
    return sum(1 << cell for cell in sorted(distances, key=distances.__getitem__)[:NEARBY_CELLS])


def _pairs(position: Position, chosen: tuple[str, ...]) -> list[tuple[int, dict[str, int]]]:
    """Return pairs of ends, each with its player: the pair that the teacher has `chosen`, or else all pairs."""
    size, stones = stones_of(position)
    board = geometry(size)
    ends = [_ends(board, stones[player], player) for player in (0, 1)]
    if not chosen:
        return [(player, dict(pair)) for player in (0, 1) for pair in combinations(ends[player].items(), 2)]
    for player, player_ends in enumerate(ends):
        stone_of = {
            cell: end for end in player_ends if end in board.cells for cell in board.named(player_ends[end])
        }
        requested = [" ".join(end.lower().split()) for end in chosen]
        names = {stone_of.get(name, name) for name in requested}
        if len(names) == 2 and names <= player_ends.keys():
            return [(player, {end: cells for end, cells in player_ends.items() if end in names})]
    raise ValueError(f"the ends must be two groups or edges of one colour, such as {board.edge_names[0][0]}")


def _strongest(connections: list[Connection]) -> list[Connection]:
    """Return a list of at most one connection: the smallest full one, or else the smallest semi-connection."""
    return sorted(connections, key=lambda candidate: candidate.kind != "full")[:1]


def _connections(position: Position, player: int, ends: dict[str, int], through: int = 0) -> list[Connection]:
    """Return a player's small connections between two ends. There are none unless the cells `through` are nearby."""
    size, stones = stones_of(position)
    board, own = geometry(size), stones[player]
    nearby = _nearby(board, own, board.everything & ~(stones[0] | stones[1]), ends)
    if through & ~nearby:
        return []
    # Fill all distant cells with opposing stones, so that H-search cannot use them.
    walls = board.everything & ~own & ~nearby
    walled = (walls, own) if player else (own, walls)
    connections = Connections(size, walled, COLOURS[player], Limits(largest=LARGEST_CARRIER), compiled=False)
    return connections.between(*ends)


def _example(position: Position, connection: Connection, ends: dict[str, int]) -> ExerciseConnection:
    board = geometry(position.options["size"])
    return ExerciseConnection(position, connection, ends, tuple(board.named(board.parse(connection.carrier))))


def _choose_connection(request: ExerciseRequest, kinds: tuple[str, ...]) -> ExerciseConnection:
    """Find a connection of one of these kinds that is suitable for an exercise, or raise `UnsuitableError`."""
    position = request.position
    require(not position.is_over, "the game is over")
    pairs = _pairs(position, request.ends)
    if not request.ends:
        pairs = request.random.sample(pairs, min(PAIRS_TRIED, len(pairs)))
    for player, ends in pairs:
        between = _connections(position, player, ends)
        # Use only the strongest connection, because any other would leave out cells that obviously help.
        if not request.ends and request.may_reject:
            between = [candidate for candidate in _strongest(between) if len(candidate.carrier) >= 4]
        suitable = [
            candidate for candidate in between if candidate.kind in kinds and len(candidate.carrier) > 1
        ]
        if suitable:
            (connection,) = _strongest(suitable)
            return _example(position, connection, ends)
    raise UnsuitableError(f"there is no {' or '.join(kinds)} connection of 2 to {LARGEST_CARRIER} cells")


def _explain_formula(formula: Formula, example: ExerciseConnection) -> str:
    """Return sentences that explain why the owner can force a formula that needs no move."""
    if not formula.cells:
        return "That joins the ends."
    if formula.operator == "∧":
        return (
            f"The parts of {formula} share no cell, so an intrusion touches only one of them, and {example.owner} "
            "answers within that part."
        )
    keys = listing(list(formula.keys or dict.fromkeys(term.keys[0] for term in formula.terms)))
    return (
        f"In {formula}, no cell is common to all the options. Wherever {example.other} intrudes, one is untouched, "
        f"and {example.owner} plays its key: one of {keys}."
    )


def _explain_connection(example: ExerciseConnection) -> str:
    """Return sentences that explain how the owner keeps the connection, starting with its key if it has one."""
    formula, key = example.connection.strategy.formula, example.connection.key
    if key is None:
        return _explain_formula(formula, example)
    return f"{example.owner} plays the key, {key}. {_explain_formula(formula.after(key, by_owner=True), example)}"


def strength(request: ExerciseRequest) -> Exercise:
    """Return an exercise that asks whether a connection is full, semi or neither, and for its key."""
    wanted = request.random.choice(["full", "full", "semi", "semi", "neither"])
    if request.ends:
        example = _choose_connection(request, ("full", "semi"))
    else:
        example = _choose_connection(request, ("full",) if wanted == "full" else ("semi",))
    expected: str = example.connection.kind
    if wanted == "neither" and not request.ends:  # break a semi-connection by removing one of its cells
        removed = request.random.choice([cell for cell in example.cells if cell != example.connection.key])
        example = replace(example, cells=tuple(cell for cell in example.cells if cell != removed))
        expected = "neither"

    carrier = example.carrier
    cuts = carrier.cuts(carrier.joins)
    if cuts:
        keys = carrier.keys(carrier.joins)
        actual = "semi" if keys else "neither"
    else:
        keys = ()
        actual = "full"
    # H-search may miss a stronger connection in the same cells, and its formula would then explain too little.
    require(actual == expected, "its formula does not explain it")

    options = {
        name: text.format(owner=example.owner, other=example.other) for name, text in STRENGTHS.items()
    }
    return Exercise(
        example.position,
        statement=(example.introduction,),
        pictures=(example.picture(),),
        questions=(
            Question("What kind of connection is this?", OneOf(list(options.values()), options[actual])),
            Question(
                "If it is semi, which cell is its key?",
                AnyMove(keys, example.cells),
                "a cell, or none",
                "none",
            ),
        ),
        solution=_strength_solution(example, cuts, keys),
        solution_pictures=(example.picture("◆ marks each key" if keys else "", dict.fromkeys(keys, "◆")),),
    )


def _strength_solution(
    example: ExerciseConnection, cuts: tuple[str, ...], keys: tuple[str, ...]
) -> tuple[str, ...]:
    """Return the paragraphs that explain why a connection with these cuts and keys is full, semi or neither."""
    if not cuts:
        return (f"It is full, so it needs no key. {_explain_connection(example)}",)
    if keys:
        cutting_moves = f"any of {listing(list(cuts))}" if len(cuts) > 1 else cuts[0]
        strategy = _explain_connection(example)
        if len(keys) > 1:
            strategy += f" Each of {listing(list(keys))} is a key."
        return f"It is semi. If {example.other} moves first, {cutting_moves} cuts it.", strategy
    missing = sorted(example.connection.carrier - {*example.cells})
    return (
        f"It is neither: whichever shaded cell {example.owner} takes first, {example.other} can still cut.",
        f"One cell is missing. With {listing(missing)} in play as well, it would be semi, "
        f"by {example.connection.formula}.",
    )


def formula(request: ExerciseRequest) -> Exercise:
    """Return an exercise that asks for an AND/OR formula which proves a connection."""
    example = _choose_connection(
        request, ("full", "semi") if request.ends else (request.random.choice(["full", "semi"]),)
    )
    connection, carrier = example.connection, example.carrier
    require(
        bool(carrier.cuts(carrier.joins)) == (connection.kind == "semi"), "its formula does not explain it"
    )
    first = example.other if connection.kind == "full" else example.owner
    return Exercise(
        example.position,
        statement=(
            example.introduction,
            f"This is a {connection.kind} connection: it holds when {first} moves first. In a formula, a cell means "
            f"that {example.owner} gets it, ∧ (and, &) means all of these, and ∨ (or, |) any one.",
        ),
        pictures=(example.picture(),),
        questions=(
            Question(
                f"Write an AND/OR formula that {example.owner} can force, and that joins the ends.",
                AnyFormula(connection.formula, carrier, connection.kind == "full"),
                "such as a1 and (b1 or b2)",
            ),
        ),
        solution=(
            _explain_connection(example),
            "Any formula is right if each way of making it true joins the ends, and it can be forced.",
        ),
        solution_pictures=(
            example.picture("◆ marks the key", {connection.key: "◆"})
            if connection.key
            else example.picture(),
        ),
    )


def intrusion(request: ExerciseRequest) -> Exercise:
    """Return an exercise that asks for the reply to an intrusion into a full connection.

    The intrusion is the last move of a teacher's position, if that move threatens a connection. Otherwise it is
    chosen at random.
    """
    if request.is_teachers_position:
        for example in _threatened_connections(request):
            cell = request.position.last_move
            if exercise := _reply_exercise(_with_wrong_replies(example, cell), cell, reject_easy=False):
                return exercise
    example = _choose_connection(request, ("full",))
    for cell in request.random.sample(example.cells, len(example.cells)):
        if exercise := _reply_exercise(example, cell, reject_easy=request.may_reject):
            return exercise
    raise UnsuitableError("no intrusion needs a reply")


def _threatened_connections(request: ExerciseRequest) -> list[ExerciseConnection]:
    """Return the full connections that the last move intruded into, as they were before it, smallest first."""
    position = request.position
    board = geometry(position.options["size"])
    if position.is_over or not position.ply or position.last_move not in board.cells:
        return []
    cell, owner = position.last_move, position.to_move
    before = position.restarted().play(*position.history[:-1])
    if all(player != owner for player, _ in _pairs(position, request.ends)):
        return []
    threatened = []
    for player, ends in _pairs(before, request.ends):
        if player == owner:
            between = _connections(before, player, ends, through=board.parse([cell]))
            full = [connection for connection in between if connection.kind == "full"]
            if full and all(cell in connection.carrier for connection in full):
                threatened.append(_example(before, full[0], ends))
    return sorted(threatened, key=lambda example: len(example.cells))


def _with_wrong_replies(example: ExerciseConnection, intrusion: str) -> ExerciseConnection:
    """Put nearby cells in play that are no reply, so that the shading of a small carrier does not give the answer."""
    size, stones = stones_of(example.position)
    board = geometry(size)

    def replies(cells: tuple[str, ...]) -> set[str]:
        carrier = replace(example, cells=tuple(cell for cell in cells if cell != intrusion)).carrier
        return set(carrier.keys(carrier.joins))

    cells = example.cells
    right = replies(cells)
    carrier = board.parse(cells)
    for cell in board.named(board.around(carrier) & ~(carrier | stones[0] | stones[1])):
        if len(cells) < FEWEST_CELLS and replies((*cells, cell)) == right:
            cells += (cell,)
    return replace(example, cells=tuple(board.named(board.parse(cells))))


def _reply_exercise(example: ExerciseConnection, cell: str, *, reject_easy: bool) -> Exercise | None:
    """Return the exercise about an intrusion at `cell`, or None if that needs no reply.

    With `reject_easy`, the result is also None if more than half of the cells are right replies.
    """
    connection, owner, other = example.connection, example.owner, example.other
    rest = tuple(usable for usable in example.cells if usable != cell)
    after = replace(example, position=_set_up(example.position, connection.colour, cell), cells=rest)
    intruded = Defence.of(example.position, connection.strategy).play(other.lower(), cell)
    replies = tuple(intruded.replies_inside())
    strategy, carrier = intruded.strategy, after.carrier
    threatens = not after.position.is_over and strategy.reply and carrier.cuts(carrier.joins)
    if not threatens or (reject_easy and 2 * len(replies) > len(example.cells)):
        return None
    original = str(connection.formula)
    if connection.name:
        original = f"{'an' if connection.name[0] in 'aeiou' else 'a'} {connection.name}, {original}"
    alternatives = [reply for reply in replies if reply != strategy.reply]
    return Exercise(
        after.position,
        statement=(
            after.introduction,
            f"The connection was full, and {other} has just intruded at {cell}, marked ×.",
        ),
        pictures=(after.picture(labels={cell: "×"}),),
        questions=(
            Question(f"Where does {owner} reply, to keep it?", AnyMove(replies, after.cells), "a cell"),
        ),
        solution=(
            f"The connection was {original}. Striking out {cell} leaves {strategy.formula}, which needs one move: "
            f"{strategy.reply}.",
            f"{listing(alternatives)} would keep it too."
            if alternatives
            else "No other shaded cell keeps it.",
        ),
        solution_pictures=(
            after.picture("✓ marks each reply that keeps it", {cell: "×"} | dict.fromkeys(replies, "✓")),
        ),
    )


_MOVES = range(17, 23)  # how many legal moves a generated position has
_STARTS = ({"size": 5},)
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
