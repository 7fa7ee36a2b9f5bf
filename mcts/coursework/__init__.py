"""A user's own search, from one Python file: its skeleton, its checker and its process. See docs/coursework.md."""

from mcts.coursework.file import SearchFile, holds_search, write_skeleton

__all__ = ["SearchFile", "holds_search", "write_skeleton"]
