"""Phase 3, simulation: play on from the leaf, outside the tree, to see who wins."""

from mcts.engine.extensions import heuristics, proofs, siblings
from mcts.engine.settings import Settings
from mcts.engine.tree import Tree
from mcts.engine.walk import Result, Walk
from mcts.game import CHANCE, NO_SHORTCUT, OVER, Game, note_move
from mcts.native import copy, draw, jitable, random_below, subroutine


@jitable
def simulate(game: Game, tree: Tree, walk: Walk, settings: Settings, leaf: int) -> Result:
    if settings.simulate_all and leaf == siblings.EVERY_CHILD:
        return siblings.simulate_each(playout, game, tree, walk, settings)
    if settings.proofs and tree.is_proven(leaf):
        return proofs.known_result(tree, walk, leaf)
    done = length = 0
    while walk.wants_playout(done, settings.playouts):
        copy(walk.state, walk.board)
        length = playout(game, walk, settings)
        done = walk.count_playout(walk.rewards, done, length)
    return walk.mean_result(done, length)


@subroutine
def playout(game: Game, walk: Walk, settings: Settings) -> int:
    """Play on the walk's board to the end or the cut-off, and score it. Returns the number of moves."""
    length = heuristics.own_playout(game, walk, settings)  # quicker or wiser, if the game has one
    if length == NO_SHORTCUT:
        length = decisions = 0
        while walk.may_play_on(length, settings.longest_game):
            player = game.to_move(walk.board)
            if player == OVER or (player != CHANCE and decisions == settings.playout_depth):
                break
            move = playout_move(game, walk, settings, player)
            game.apply(walk.board, move)
            note_move(walk.trail, length, move, player)
            length += 1
            decisions += player != CHANCE
    if game.to_move(walk.board) == OVER:
        game.rewards(walk.board, walk.outcome)
    else:
        game.evaluate(walk.board, walk.outcome, walk.scratch)
    return length


@jitable
def playout_move(game: Game, walk: Walk, settings: Settings, player: int) -> int:
    """An outcome by its probability, or any move with the same chance."""
    if settings.biased and player != CHANCE:
        return heuristics.biased_move(game, walk, settings)
    move = game.random_move(walk.board, walk.random)
    if move != NO_SHORTCUT:
        return move
    moves = walk.legal_moves_at(game, walk.board)
    if len(moves) == 1:
        return moves[0]
    if player != CHANCE:
        return moves[random_below(walk.random, len(moves))]
    odds = walk.odds[: len(moves)]
    game.chances(walk.board, moves, odds)
    return moves[draw(odds, 1.0, walk.random)]
