"""The skeleton, filled in: untried moves, parents, one child an iteration."""

import math

from mcts import CHANCE

C = math.sqrt(2)
#! no_exploration: C = 0


class Node:
    def __init__(self, position, parent=None, move=None):
        self.position, self.parent, self.move = position, parent, move
        self.visits, self.wins, self.children = 0, 0.0, []
        self.untried = [] if position.to_move == CHANCE else position.legal_moves()
        #! chosen_die: self.untried = position.legal_moves()

    def add(self, move):
        self.children.append(Node(self.position.play(move), self, move))
        return self.children[-1]


def search(position, iterations, random):
    root = Node(position)
    for _ in range(iterations):
        #! iterations: for _ in range(1000):
        leaf = expand(select(root, random), random)
        backpropagate(leaf, simulate(leaf.position, random))
    return root


def select(node, random):
    while not node.untried and not node.position.is_over:
        #! past_end: while not node.untried:
        #! unvisited: while node.children or (not node.untried and not node.position.is_over):
        node = step(node, random)
        if not node.visits:
            break
    return node


def step(node, random):
    rolls = node.position.to_move == CHANCE
    #! chosen_die: rolls = False
    if rolls:
        face = node.position.roll(random)
        #! frozen_die: face = node.children[0].move if node.children else node.position.roll(random)
        return next((child for child in node.children if child.move == face), None) or node.add(face)
    return max(node.children, key=ucb1)
    #! minimum: return min(node.children, key=ucb1)


def ucb1(node):
    return node.wins / node.visits + C * math.sqrt(math.log(node.parent.visits) / node.visits)


def expand(node, random):
    if not node.untried or (node.parent and not node.visits):
        return node
    return node.add(node.untried.pop(random.randrange(len(node.untried))))


def simulate(position, random):
    while not position.is_over:
        move = random.choice(position.legal_moves())
        #! playouts: move = position.legal_moves()[0]
        position = position.play(position.roll(random) if position.to_move == CHANCE else move)
    return position.rewards
    #! draws: return [int(reward) for reward in position.rewards]


def backpropagate(node, rewards):
    while node.parent is not None:
        node.visits += 1
        mover = node.parent.position.to_move
        #! wrong_player: mover = 1 - max(node.parent.position.to_move, 0)
        #! never_flipped: mover = 0
        #! alternation: mover = (len(node.position.history) - 1) % 2
        node.wins += rewards[mover]
        node = node.parent
    node.visits += 1
    #! visits: pass
