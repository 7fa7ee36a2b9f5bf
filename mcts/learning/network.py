"""A network at play. It needs no JAX."""

import functools
import os
from typing import Any

import numpy as np

from mcts.game import CHANCE, Floats, Ints
from mcts.learning.encoding import SPARE_MOVES, Encoding, encodes_itself, outputs
from mcts.learning.files import About, Network, read
from mcts.learning.layer import BOARDS, OFF_BOARD, layer
from mcts.learning.model import forward
from mcts.native import Singles
from mcts.position import Position
from mcts.schema import fields


class Judge:
    """What a search calls for a batch of states: each one's priors, and each player's value from 0 to 1."""

    def __init__(self, network: Network, start: Position) -> None:
        self.network, self.encoding = network, Encoding(start, network.about.layout)

    def __call__(self, states: Any, moves: Any, counts: Any) -> tuple[Floats, Floats]:
        movers = self.encoding.movers(states)
        logits, values = self.logits(self.encoding.boards(states, movers))
        slots, each = self.encoding.slots(states, moves, counts), np.arange(len(movers))[:, None]
        legal = np.arange(slots.shape[1]) < np.asarray(counts)[:, None]
        logits = np.where(legal, logits[each, slots], -np.inf).astype(np.float64)
        priors = np.exp(logits - logits.max(axis=1, keepdims=True))
        seats = (np.arange(values.shape[1]) - movers[:, None]) % values.shape[1]
        shares = 0.5 + 0.5 * np.tanh(values[each, seats] / 2, dtype=np.float64)  # the logistic curve
        return priors / priors.sum(axis=1, keepdims=True), shares

    def logits(self, boards: Singles) -> tuple[Singles, Singles]:
        """Of every move, and of each player's value from the mover on."""
        count, about = len(boards), self.network.about
        if count % BOARDS:
            boards = np.concatenate([boards, np.zeros((-count % BOARDS, *boards.shape[1:]), np.float32)])
        moves, values, cells = forward(about.model, about.layout, self._layer, boards)
        if cells is not None:
            moves[:, : cells.shape[1]] += cells
        return moves[:count], values[:count]

    def _layer(self, name: str, x: Singles, onto: Singles | None = None, relu: bool = True) -> Singles:
        weights, bias = self.network.weights[name], self.network.weights[f"{name}.bias"]
        count, rows, columns, planes = x.shape
        out = np.empty((count, rows, columns, len(bias)), np.float32) if onto is None else onto
        neighbours = _neighbours(rows, columns, reach=int(len(weights) > planes))
        inputs, outputs = x.reshape(count, -1, planes), out.reshape(count, -1, len(bias))
        layer(inputs, neighbours, weights, bias, outputs, onto is not None, 0.0 if relu else -np.inf)
        return out


def open_for(path: str | os.PathLike[str], position: Position) -> Judge:
    """The network in this file, for this position's game. Raises a ValueError if it is damaged or does not fit."""
    try:
        status = os.stat(path)
    except OSError:
        network = read(path)  # which says why
    else:
        network = _remembered(os.fspath(path), status.st_ino, status.st_mtime_ns, status.st_size)
    require_fit(network.about, position, path)
    return Judge(network, position)


def opinion(path: str | os.PathLike[str], position: Position) -> tuple[dict[str, float], tuple[float, ...]]:
    """What the network alone thinks: each move's prior, and each player's value from 0 to 1."""
    judge = open_for(path, position)
    if position.to_move in (None, CHANCE):
        raise ValueError("a network only judges positions in which a player is to move")
    priors, values = ask(judge, [position.state])
    return dict(zip(position.legal_moves(), priors[0].tolist(), strict=True)), tuple(values[0].tolist())


def ask(judge: Judge, states: list[Any]) -> tuple[Floats, Floats]:
    """The judge's answer, with each state's moves in the order of its rules."""
    start = judge.encoding.start
    legal = [start.rules.moves(state) for state in states]
    counts = np.array([len(moves) for moves in legal])
    if not start.facts.numbered:
        return judge(states, [list(moves) for moves in legal], counts)
    numbers = np.zeros((len(states), start.facts.moves), np.int64)
    for row, moves in zip(numbers, legal, strict=True):
        row[: len(moves)] = list(moves.values())
    return judge(np.array(states), numbers, counts)


def rule_options(position: Position) -> dict[str, Any]:
    """A game's options without its set-up, which a network need not share."""
    options = position.options
    return {field.name: options[field.name] for field in fields(position.spec.options)}


def require_fit(about: About, position: Position, path: str | os.PathLike[str]) -> None:
    if about.game != position.name:
        raise ValueError(f"{path} is a network for {about.game}, not for {position.name}")
    if position.hides:
        raise ValueError(f"{path} cannot play {position.name}, which has hidden information")
    for name, value in rule_options(position).items():
        if (learned := about.options.get(name, value)) != value:
            ours, theirs = (f"{name}={_brief(each)}" for each in (learned, value))
            raise ValueError(f"{path} is a network for {about.game} with {ours}, not with {theirs}")
    layout, changed = about.layout, f"{path} is for another size or version of {about.game}"
    if layout.players != len(position.facts.players):
        raise ValueError(f"{changed}: it has {layout.players} players, not {len(position.facts.players)}")
    if layout.moves != (moves := outputs(position) or len(layout.names) + SPARE_MOVES):
        raise ValueError(f"{changed}: it has {layout.moves} moves, not {moves}")
    if layout.source == "encode" and not encodes_itself(position):
        raise ValueError(f"{changed}: it needs the game's `encode` method")
    if position.to_move not in (None, CHANCE):
        try:
            Encoding(position, layout).boards([position.state], np.array([position.to_move]))
        except (ValueError, IndexError) as error:
            raise ValueError(f"{changed}: {error}") from error


def _brief(value: Any) -> str:
    """A dungeon's map may be a page of text."""
    text = " ".join(str(value).split())
    return text if len(text) <= 30 else f"{text[:27]}..."


@functools.lru_cache(maxsize=8)
def _remembered(path: str, *_identity: int) -> Network:
    return read(path)


@functools.cache
def _neighbours(rows: int, columns: int, reach: int) -> Ints:
    """For each cell, those in the square around it, in reading order."""
    cells = np.pad(np.arange(rows * columns).reshape(rows, columns), reach, constant_values=OFF_BOARD)
    squares = np.lib.stride_tricks.sliding_window_view(cells, (2 * reach + 1,) * 2)
    return squares.reshape(rows * columns, -1).astype(np.int64, order="C")
