"""One recursive function, dataclasses that hold no position, and a very small c."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from random import Random

import mcts


@dataclass
class Node:
    move: str | None = None
    visits: int = 0
    wins: float = 0.0
    children: list[Node] = field(default_factory=list)


def rollout(position, random: Random):
    if position.is_over:
        #! past_end: if position.to_move == -2:
        return position.rewards
    if position.to_move == mcts.CHANCE:
        return rollout(position.play(position.roll(random)), random)
    return rollout(position.play(random.choice(position.legal_moves())), random)
    #! playouts: return rollout(position.play(Random(1).choice(position.legal_moves())), random)


def choose(node, position, random):
    if position.to_move == mcts.CHANCE:
        #! chosen_die: if False:
        return position.roll(random)
        #! frozen_die: return position.legal_moves()[0]
    tried = [child.move for child in node.children]
    for move in reversed(position.legal_moves()):
        if move not in tried:
            #! unvisited: if not tried:
            return move

    def urgency(child):
        return child.wins / child.visits + 0.05 * math.sqrt(math.log(node.visits + 1) / child.visits)
        #! no_exploration: return child.wins / child.visits - 0.05 * math.sqrt(1 / child.visits)

    return sorted(node.children, key=urgency)[-1].move
    #! minimum: return sorted(node.children, key=urgency)[0].move


def visit(node, position, random, is_new=False):
    if is_new or position.is_over:
        rewards = rollout(position, random)
        #! visits: rewards, node.visits = rollout(position, random), node.visits + 1
    else:
        move = choose(node, position, random)
        child = next((child for child in node.children if child.move == move), None)
        if child is None:
            node.children.append(child := Node(move))
        after = position.play(move)
        rewards = visit(child, after, random, child.visits == 0)
        child.wins += rewards[position.to_move]
        #! wrong_player: child.wins += 1 - rewards[position.to_move]
        #! never_flipped: child.wins += rewards[1]
        #! draws: child.wins += round(rewards[position.to_move])
        #! alternation: child.wins += rewards[position.to_move if after.is_over else (after.to_move + 1) % 2]
    node.visits += 1
    #! visits: pass
    return rewards


def search(position, iterations, random):
    root = Node()
    for _ in range(iterations):
        #! iterations: for _ in range(min(iterations, 500)):
        visit(root, position, random)
    return root
