"""Everything that a view of a position's connections needs, worked out in one go."""

from dataclasses import dataclass

from mcts.games.hex.board import COLOURS
from mcts.games.hex.geometry import geometry, stones_of
from mcts.games.hex.proofs.inferior import fill_in
from mcts.games.hex.proofs.virtual import Connection, Connections, connections
from mcts.position import Position


@dataclass(frozen=True)
class Survey:
    position: Position
    found: dict[str, Connections]
    links: list[Connection]
    """Both colours' `skeleton`."""
    winning: Connection | None
    """The connection between a player's edges that wins the game: a full one, or the mover's semi."""
    must_play: frozenset[str] | None
    """For the player to move; empty if every move loses, and None if nothing threatens."""
    empty: frozenset[str]
    dead: frozenset[str]
    captured: dict[str, frozenset[str]]

    def is_solid(self, connection: Connection) -> bool:
        """Whether its ends are both groups or edges."""
        return self.empty.isdisjoint(connection.ends)


def survey(position: Position) -> Survey:
    size, stones = stones_of(position)
    board, found = geometry(size), {colour: connections(position, colour) for colour in COLOURS}
    winning = must_play = None
    if position.to_move is not None:
        mover, opponent = found[COLOURS[position.to_move]], found[COLOURS[1 - position.to_move]]
        threats = [each for each in opponent.between(*opponent.edges) if each.kind == "full"]
        wins = sorted(mover.between(*mover.edges), key=lambda each: each.kind != "full")
        winning, must_play = next(iter(threats + wins), None), opponent.must_play()
    filling = fill_in(board, stones)
    return Survey(
        position=position,
        found=found,
        links=[link for each in found.values() for link in skeleton(each)],
        winning=winning,
        must_play=must_play,
        empty=frozenset(board.named(board.everything & ~(stones[0] | stones[1]))),
        dead=frozenset(board.named(filling.dead)),
        captured={
            name: frozenset(board.named(cells)) for name, cells in zip(COLOURS, filling.captured, strict=True)
        },
    )


def skeleton(found: Connections) -> list[Connection]:
    """The few links that imply the rest: a spanning forest of groups and edges, full and small ones first.

    A group that touches an edge needs no link to it.
    """
    component: dict[str, set[str]] = {}
    kept = []
    for link in sorted(found.links(), key=lambda link: link.kind != "full"):
        first, second = (component.setdefault(end, {end}) for end in link.ends)
        if first is not second and link.ends != found.edges:
            first |= second
            component.update(dict.fromkeys(second, first))
            kept.append(link)
    return [link for link in kept if link.carrier]
