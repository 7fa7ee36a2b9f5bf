"""The kinds of exercise, and making one from a page."""

from collections.abc import Callable
from random import Random

from mcts import registry
from mcts.engine import VARIANTS
from mcts.game import CHANCE
from mcts.position import Position
from mcts.teaching.exercises import predictions, trees
from mcts.teaching.exercises.exercise import BoardPicture, Brief, Exercise, Kind, UnsuitableError, to_move
from mcts.teaching.exercises.page import Page, uncompiled
from mcts.teaching.exercises.syllabus import syllabus

GENERAL = (*trees.KINDS, *predictions.KINDS)
DRAWS, OWN_DRAWS = 400, 40
"""Before giving up: with positions from the seed, and on a teacher's own. The first half are choosy."""


def kinds(game: str = "") -> dict[str, Kind]:
    """Those that suit a game, or all."""
    own = [
        kind
        for name in ([game] if game else registry.names())
        for kind in syllabus(registry.spec(name)).kinds
    ]
    return {kind.name: kind for kind in (*GENERAL, *own)}


def kind_of(page: Page) -> Kind:
    suitable = kinds(page.game)
    if page.kind not in suitable:
        where = f" for {page.game}" if page.game else ""
        raise ValueError(
            f"there is no kind of exercise {page.kind!r}{where}; there are: {', '.join(suitable)}"
        )
    return suitable[page.kind]


def title_of(page: Page) -> str:
    return page.title or (
        kind_of(page).title if page.kind else f"A position in {registry.spec(page.game).title}"
    )


def check(page: Page) -> None:
    """Refuse what is wrong with a page, short of making its exercise."""
    if page.game:
        registry.stored_spec(page.game)
    position = page.position()
    if not page.kind and position is None:
        raise ValueError("it needs a kind of exercise, or a game with its moves")
    searches = not page.kind or kind_of(page).searches
    if not searches and (page.variant or page.parameters):
        raise ValueError(f"{page.kind} runs no search, so it takes no variant or parameters")
    if page.ends and (searches or position is None or len(page.ends) != 2):
        raise ValueError("ends are two, and go with a position and an exercise on a connection")
    page.settings(position or registry.new_game(_game(page, kind_of(page))))


def generate(page: Page, cancelled: Callable[[], bool] = lambda: False) -> Exercise:
    """The same for everyone. Raises a ValueError if a teacher's position or settings do not suit the kind."""
    check(page)
    own = page.position()
    if own is not None and not page.kind:
        return _study(page, own)
    page.search.require_trusted_network()
    kind, draws, reasons = kind_of(page), DRAWS if own is None and not page.parameters else OWN_DRAWS, []
    for draw in range(draws):
        if cancelled():
            raise InterruptedError("cancelled")
        random = Random(f"{page.kind} {page.seed} {draw}")
        position = uncompiled(own or _position(_game(page, kind), kind, random))
        try:
            if own is None and len(position.legal_moves()) not in kind.moves:
                raise UnsuitableError("random play finds no position for it, so it needs one of your own")
            return kind.pose(Brief(position, random, page.settings(position), page.ends, draw < draws / 2))
        except UnsuitableError as error:
            reasons.append(str(error))
    late = reasons[draws // 2 :]
    raise ValueError(f"no fair exercise comes of this: {max(late, key=late.count)}")


def _game(page: Page, kind: Kind) -> str:
    if page.game:
        return page.game
    syllabi = {name: syllabus(registry.spec(name)) for name in registry.names()}
    if kind not in GENERAL:
        return next(name for name, each in syllabi.items() if kind in each.kinds)
    games = [name for name in registry.BUILT_IN if syllabi[name].starts]  # whatever plug-ins are loaded
    return games[page.seed % len(games)]


def _position(game: str, kind: Kind, random: Random) -> Position:
    """Random play, until few enough moves are left."""
    spec, wanted = registry.spec(game), random.choice(kind.moves)
    position = Position.start(spec, random.choice(kind.starts or syllabus(spec).starts or ({},)))
    while position.to_move == CHANCE or len(position.legal_moves()) > wanted:
        dice = position.to_move == CHANCE
        position = position.play(position.roll(random) if dice else random.choice(position.legal_moves()))
    return position


def _study(page: Page, position: Position) -> Exercise:
    told, settings = [f"{to_move(position)}."], page.settings(position)
    if settings:
        own = "".join(f", {name} = {value}" for name, value in settings.overrides.items())
        told.append(f"The search: {VARIANTS[settings.variant].title}{own}, seed {page.seed}.")
    search = settings and settings.changed(seed=page.seed)
    return Exercise(position, tuple(told), (BoardPicture(position, to_move(position)),), search=search)
