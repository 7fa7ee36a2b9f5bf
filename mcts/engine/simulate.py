"""Phase 3, simulation: play on from the new leaf, outside the tree, to see who wins."""

from mcts.engine.settings import EXPERT, RANDOM, UNLIMITED, Settings
from mcts.engine.tree import Tree, move_of
from mcts.engine.workspace import Workspace, copy_state
from mcts.game import CHANCE, NO_SHORTCUT, OVER, Floats, Game, Ints, note_move
from mcts.native import Stream, jitable, observe, random_below, random_fraction


@jitable
def simulate(game: Game, tree: Tree, work: Workspace, settings: Settings) -> None:
    progress = work.progress[0]
    leaf = work.path_nodes[progress.depth]
    if observe(tree.nodes[leaf], "proven") and not progress.siblings:  # nothing to find out
        for player in range(len(work.outcome)):
            work.results[0, player] = work.outcome[player] = tree.proofs[leaf, player]
        progress.trail_length = 0
        progress.playouts += 1
        return

    for sibling in range(max(progress.siblings, 1)):
        result = work.results[sibling]
        done = 0
        while done < (1 if progress.hurry else settings.playouts):
            copy_state(work.state, work.board)
            if progress.siblings:
                game.apply(work.board, move_of(tree, tree.nodes[leaf].first_edge + sibling))
            progress.trail_length = playout(game, work, settings)
            progress.playout_depth = max(progress.playout_depth, progress.trail_length)
            for player in range(len(result)):
                result[player] = work.outcome[player] + (result[player] if done else 0.0)
            done += 1
        progress.playouts += done
        for player in range(len(result) if done > 1 else 0):
            result[player] /= done


@jitable
def playout(game: Game, work: Workspace, settings: Settings) -> int:
    """Play on `work.board` to the end or the cut-off, and score it. Returns the number of moves."""
    board, length = work.board, NO_SHORTCUT
    if settings.playout_depth == UNLIMITED and game.to_move(board) != OVER:
        if settings.policy == RANDOM:
            length = game.playout(board, work.stream, work.scratch, work.trail)
        elif settings.policy == EXPERT:
            length = game.expert_playout(board, work.stream, work.scratch, work.trail)

    if length == NO_SHORTCUT:
        length = decisions = 0
        while length < len(work.path_nodes) - 2:  # the game's own bound on its length
            player = game.to_move(board)
            if player == OVER or (player != CHANCE and decisions == settings.playout_depth):
                break
            move = playout_move(game, work, settings, player)
            game.apply(board, move)
            note_move(work.trail, length, move, player)
            length += 1
            decisions += player != CHANCE

    if game.to_move(board) == OVER:
        game.rewards(board, work.outcome)
    else:
        game.evaluate(board, work.outcome, work.scratch)
    return length


@jitable
def playout_move(game: Game, work: Workspace, settings: Settings, player: int) -> int:
    if player == CHANCE or settings.policy == RANDOM:
        move = game.random_move(work.board, work.stream)
        if move != NO_SHORTCUT:
            return move
    count = game.legal_moves(work.board, work.moves)
    moves, odds = work.moves[:count], work.odds[:count]
    if count == 1:
        return moves[0]
    if player == CHANCE:
        game.chances(work.board, moves, odds)
        total = 1.0
    elif settings.policy == RANDOM:
        return moves[random_below(work.stream, count)]
    else:
        total = weigh_moves(game, work.board, moves, odds, work.scratch, settings.temperature)
    return moves[draw(odds, total, work.stream)]


@jitable
def weigh_moves(
    game: Game, state: Ints, moves: Ints, odds: Floats, scratch: Ints, temperature: float
) -> float:
    """The heuristic's weights, each to the power 1 ÷ temperature. Returns their sum."""
    game.weights(state, moves, odds, scratch)
    if temperature != 1:
        top = 1e-300
        for weight in odds:
            top = max(top, weight)
        for i in range(len(odds)):
            odds[i] = (odds[i] / top) ** (1 / temperature)  # scaled first, so that it cannot overflow
    total = 1e-300
    for weight in odds:
        total += weight
    return total


@jitable
def draw(odds: Floats, total: float, stream: Stream) -> int:
    """An index, with a chance in proportion to its odds."""
    left = random_fraction(stream) * total
    for i in range(len(odds) - 1):
        left -= odds[i]
        if left < 0:
            return i
    return len(odds) - 1
