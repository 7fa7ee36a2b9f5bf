"""Checks a user's search by what it does in little games, and names its mistake."""

from mcts.coursework.checker.bench import PATIENCE
from mcts.coursework.checker.findings import MISTAKES, Finding, Report
from mcts.coursework.checker.stages import check

__all__ = ["MISTAKES", "PATIENCE", "Finding", "Report", "check"]
