"""A playout from every new child, wins in one taken at once, and a huge c. It knows only who won."""

import math


class Node:
    def __init__(self, position, move=None, mover=None):
        self.position, self.move, self.mover = position, move, mover
        self.visits, self.wins, self.children = 0, 0, []


def winner(position):
    first, second = position.rewards
    return None if first == second else int(second > first)


def playout(position, random):
    while not position.is_over:
        if position.chances():
            position = position.play(position.roll(random))
        else:
            nexts = [position.play(move) for move in position.legal_moves()]
            won = [each for each in nexts if each.is_over and winner(each) == position.to_move]
            position = random.choice(won or nexts)
    return winner(position)


def step(node, random):
    if node.position.chances():
        face = node.position.roll(random)
        return next(child for child in node.children if child.move == face)
    bonus = 30 * math.sqrt(math.log(node.visits))
    return max(node.children, key=lambda child: child.wins / child.visits + bonus / math.sqrt(child.visits))


def search(position, iterations, random):
    root = Node(position)
    for _ in range(iterations):
        path = [root]
        while path[-1].children:
            path.append(step(path[-1], random))
        here = path[-1].position
        path[-1].children = [Node(here.play(move), move, here.to_move) for move in here.legal_moves()]
        for line in [[*path, child] for child in path[-1].children] or [path]:
            won = playout(line[-1].position, random)
            for node in line:
                node.visits += 1
                node.wins += 0.5 if won is None else won == node.mover
    return root
