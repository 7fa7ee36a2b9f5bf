"""A summary of a position's connections and inferior cells, with everything that the Connections page shows."""

from dataclasses import dataclass

from mcts.games.hex.board import COLOURS
from mcts.games.hex.geometry import geometry, stones_of
from mcts.games.hex.proofs.inferior import fill_in
from mcts.games.hex.proofs.virtual import Connection, Connections, connections
from mcts.position import Position


@dataclass(frozen=True)
class Survey:
    """Both colours' connections, and the inferior cells, of one position. The dictionaries are keyed by colour name."""

    position: Position
    connections: dict[str, Connections]
    links: list[Connection]
    """The connections in the `spanning_links` of both colours."""
    winning: Connection | None
    """The connection between a player's edges that wins the game: a full one, or the mover's semi."""
    must_play: frozenset[str] | None
    """The must-play region of the player to move. It is empty if every move loses, and None if there is no threat."""
    empty: frozenset[str]
    dead: frozenset[str]
    captured: dict[str, frozenset[str]]


def survey(position: Position) -> Survey:
    """Run H-search for both colours and the inferior cell analysis, and return the summary."""
    size, stones = stones_of(position)
    board = geometry(size)
    by_colour = {colour: connections(position, colour) for colour in COLOURS}
    winning = must_play = None
    if position.to_move is not None:
        mover, opponent = by_colour[COLOURS[position.to_move]], by_colour[COLOURS[1 - position.to_move]]
        threats = [
            connection for connection in opponent.between(*opponent.edges) if connection.kind == "full"
        ]
        wins = sorted(mover.between(*mover.edges), key=lambda connection: connection.kind != "full")
        winning = next(iter(threats + wins), None)
        must_play = opponent.must_play()
    filling = fill_in(board, stones)
    return Survey(
        position=position,
        connections=by_colour,
        links=[link for colour in COLOURS for link in spanning_links(by_colour[colour])],
        winning=winning,
        must_play=must_play,
        empty=frozenset(board.named(board.everything & ~(stones[0] | stones[1]))),
        dead=frozenset(board.named(filling.dead)),
        captured={
            name: frozenset(board.named(cells)) for name, cells in zip(COLOURS, filling.captured, strict=True)
        },
    )


def spanning_links(colour_connections: Connections) -> list[Connection]:
    """Return the few connections that imply the others: a spanning forest of the groups and edges.

    Full connections are preferred, and then small ones. Connections with an empty carrier, such as that of a group
    which touches an edge, are left out of the result.
    """
    component: dict[str, set[str]] = {}
    kept = []
    for link in sorted(colour_connections.links(), key=lambda link: link.kind != "full"):
        first, second = (component.setdefault(end, {end}) for end in link.ends)
        if first is not second and link.ends != colour_connections.edges:
            first |= second
            component.update(dict.fromkeys(second, first))
            kept.append(link)
    return [link for link in kept if link.carrier]
