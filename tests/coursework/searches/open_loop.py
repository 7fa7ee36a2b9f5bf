"""Rolls on the way down and keeps no node for them. It has a first-play urgency of 1, and expands late."""

import math
from types import SimpleNamespace

LATE = 5


def new(move):
    return SimpleNamespace(move=move, visits=0, wins=0, children=None)


def search(position, iterations, random):
    root = new(None)
    for _ in range(iterations):
        here, path, movers = position, [root], [0]
        while not here.is_over and (path[-1] is root or path[-1].visits >= LATE):
            if here.chances():
                here = here.play(here.roll(random))
                continue
            node = path[-1]
            node.children = node.children or {}
            options = [node.children.setdefault(move, new(move)) for move in here.legal_moves()]
            path.append(max(options, key=lambda child: score(child, node)))
            movers.append(here.to_move)
            here = here.play(path[-1].move)
        while not here.is_over:
            here = here.play(here.roll(random) if here.chances() else random.choice(here.legal_moves()))
        for node, mover in zip(path, movers, strict=True):
            node.visits += 1
            node.wins += here.rewards[mover]
    return root


def score(child, parent):
    return (
        child.wins / child.visits + math.sqrt(math.log(parent.visits) / child.visits) if child.visits else 1
    )
