"""All children at a leaf's second visit, in a dictionary; ties drawn by lot, from the global generator."""

import random as lots
from math import inf, log, sqrt


class Node:
    def __init__(self, state, move=None, mover=None):
        self.state, self.move, self.mover = state, move, mover
        self.visits = self.wins = 0
        self.children = {}


def score(child, total):
    if child.visits == 0:
        return inf
        #! unvisited: return 0
    return child.wins / child.visits + 0.7 * sqrt(log(total) / child.visits)
    #! no_exploration: return child.wins / child.visits


def pick(node):
    if node.state.chances():
        #! chosen_die: if False:
        return node.children[node.state.roll(lots)]
        #! frozen_die: return node.children[vars(node).setdefault("face", node.state.roll(lots))]
    scores = {move: score(child, node.visits) for move, child in node.children.items()}
    best = max(scores.values())
    #! minimum: best = min(scores.values())
    return node.children[lots.choice([move for move in scores if scores[move] == best])]


def search(position, iterations, random):
    root, done = Node(position), 0
    while done < iterations:
        #! iterations: while done < iterations // 2:
        path = [root]
        while path[-1].children:
            path.append(pick(path[-1]))
        leaf = path[-1]
        if leaf.visits and not leaf.state.is_over:
            #! past_end: if leaf.visits:
            state = leaf.state
            leaf.children = {
                move: Node(state.play(move), move, state.to_move) for move in state.legal_moves()
            }
            path.append(pick(leaf))
        state = path[-1].state
        while moves := state.legal_moves():
            state = state.play(state.roll(lots) if state.chances() else lots.choice(moves))
            #! playouts: state = state.play(state.roll(lots) if state.chances() else max(moves))
        for depth, node in enumerate(path):
            #! visits: for depth, node in list(enumerate(path))[-2:]:
            node.visits += 1
            if depth and node.mover >= 0:
                node.wins += state.rewards[node.mover]
                #! wrong_player: node.wins += state.rewards[node.state.to_move or 0]
                #! never_flipped: node.wins += state.rewards[position.to_move]
                #! draws: node.wins += state.rewards[node.mover] == 1
                #! alternation: node.wins += state.rewards[(position.to_move + depth - 1) % 2]
        done += 1
    return root
