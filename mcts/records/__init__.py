"""The game tree with variations, and the file formats that hold it."""

from mcts.records.gametree import Node
from mcts.records.record import Record

__all__ = ["Node", "Record"]
