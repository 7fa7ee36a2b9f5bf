"""A playout heuristic for the dungeon: go for what is near, and fight only in good health."""

from mcts.games.dungeon.state import HP, LEVEL_UP, PLACE, REST, SHIELD, VISIT
from mcts.games.dungeon.things import CHEST, DRAGON

GAME = "dungeon"


def weights(game, state, moves, out, scratch):
    health = state[HP] + state[SHIELD]
    for i, move in enumerate(moves):
        if move < VISIT:  # done on the spot
            out[i] = 100.0 if move == LEVEL_UP else 5.0 if move == REST and health < 10 else 0.5
            continue
        thing = (move - VISIT) % game.objects  # a smite, too, walks to its skeleton
        kind = game.kinds[thing]
        appeal = 4.0 if kind == CHEST else 1.0
        if kind <= DRAGON and health < 7 * (kind + 1):
            appeal = 0.02
        out[i] = appeal * (100 / (20 + game.walks[state[PLACE], thing])) ** 2
