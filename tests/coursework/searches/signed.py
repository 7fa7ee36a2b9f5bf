"""A class, rewards from -1 to 1 for every player, properties, and a loop that keeps the best score so far."""

import copy
import math


class Node:
    __slots__ = ("kids", "move", "mover", "n", "parent", "totals")

    def __init__(self, parent, move, mover):
        self.parent, self.move, self.mover = parent, move, mover
        self.n, self.totals, self.kids = 0, {}, []

    visits = property(lambda self: self.n)
    children = property(lambda self: iter(self.kids))

    @property
    def wins(self):
        return self.totals.get(self.mover, 0)
        #! never_flipped: return self.totals.get(0, 0)


class Searcher:
    def __init__(self, position, random):
        self.start, self.random, self.root = position, random, Node(None, None, None)

    def best(self, node):
        found, top = None, None
        for child in node.kids:
            value = child.wins / child.n + 2 * math.sqrt(2 * math.log(node.n) / child.n)
            #! no_exploration: value = child.wins / child.n + 2 * math.sqrt(2 * math.log(child.n) / node.n)
            value += self.random.random() * 1e-6
            if top is None or value > top:
                #! minimum: if top is None or value < top:
                found, top = child, value
        return found

    def descend(self):
        node, board = self.root, copy.deepcopy(self.start)
        while not board.is_over:
            #! past_end: while True:
            known = {child.move: child for child in node.kids}
            wanted = sorted(set(board.legal_moves()) - set(known))
            #! unvisited: wanted = sorted(set(board.legal_moves()) - set(known)) * (len(known) < 2)
            if board.to_move == -1:
                #! chosen_die: if False:
                move = board.roll(self.random)
                #! frozen_die: move = next(iter(known), board.roll(self.random))
            else:
                move = self.random.choice(wanted) if wanted else self.best(node).move
            mover = board.to_move
            #! wrong_player: mover = board.play(move).to_move
            #! alternation: mover = board.to_move if node.mover is None else 1 - node.mover
            board = board.play(move)
            if move not in known:
                node.kids.append(Node(node, move, mover))
                return node.kids[-1], board
            node = known[move]
        return node, board

    def iterate(self):
        leaf, board = self.descend()
        random = self.random
        #! playouts: random = type(self.random)(42)
        while board.to_move is not None:
            moves = board.legal_moves()
            random.shuffle(moves)
            board = board.play(board.roll(random) if board.to_move == -1 else moves[0])
        node = leaf
        while node:
            node.n += 1
            #! visits: node.n += node is leaf or node is self.root
            for player, reward in enumerate(board.rewards):
                node.totals[player] = node.totals.get(player, 0) + 2 * reward - 1
                #! draws: node.totals[player] = node.totals.get(player, 0) + (1 if reward == 1 else -1)
            node = node.parent


def search(position, iterations, random):
    searcher = Searcher(position, random)
    for _ in range(iterations):
        #! iterations: for _ in range(100):
        searcher.iterate()
    return searcher.root
