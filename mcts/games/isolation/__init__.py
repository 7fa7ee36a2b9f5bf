"""Isolation."""

from mcts.games.isolation.rules import SPEC, Isolation

__all__ = ["SPEC", "Isolation"]
