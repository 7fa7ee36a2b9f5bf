"""No nodes until the end: tables by position, a first-play urgency, a large c, and a root that starts at 1."""

from collections import Counter, namedtuple

import numpy as np

Node = namedtuple("Node", "move visits wins children")
URGENCY = 3.0
#! unvisited: URGENCY = -1.0


def search(position, iterations, random):
    n, w = Counter({position.history: 1}), Counter()

    def score(here, move):
        key = (*here.history, move)
        if not n[key]:
            return URGENCY
        return w[key] / n[key] + 4 * np.sqrt(np.log(n[here.history]) / n[key])
        #! no_exploration: return w[key] / n[key] + 4 * np.sqrt(np.log(n[here.history]) / n[here.history])

    for _ in range(iterations):
        #! iterations: for _ in range(iterations * len(position.legal_moves())):
        here, path = position, []
        while n[here.history] and here.rewards is None:
            #! past_end: while n[here.history]:
            moves, odds = here.legal_moves(), here.chances()
            best = np.argmax([score(here, move) for move in moves])
            #! minimum: best = np.argmin([score(here, move) - 99 * (not n[*here.history, move]) for move in moves])
            move = random.choices(moves, list(odds.values()))[0] if odds else moves[best]
            #! frozen_die: move = max(odds, key=odds.get) if odds else moves[best]
            #! chosen_die: move = moves[best]
            path.append(((*here.history, move), here.to_move))
            #! wrong_player: path.append(((*here.history, move), here.to_move - 1))
            #! alternation: path.append(((*here.history, move), len(here.history) % 2))
            here = here.play(move)
        while here.rewards is None:
            moves = here.legal_moves()
            index = random.randrange(len(moves))
            #! playouts: index = random.randrange(len(moves) - 1)
            here = here.play(here.roll(random) if here.chances() else moves[index])
        n[position.history] += 1
        for key, mover in path:
            n[key] += 1
            #! visits: n[key] = 1
            w[key] += here.rewards[mover]
            #! never_flipped: w[key] += here.rewards[path[-1][1]]
            #! draws: w[key] += here.rewards[mover] > 0.5

    def node(move, here):
        tried = [each for each in here.legal_moves() if n[*here.history, each]]
        return Node(move, n[here.history], w[here.history], [node(each, here.play(each)) for each in tried])

    return node(None, position)
