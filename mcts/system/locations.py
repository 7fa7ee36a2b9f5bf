"""Where the shipped resources and the user's own files are."""

import os
from pathlib import Path

import platformdirs

_NAME = "mcts-lab"
_PACKAGE = Path(__file__).parents[1]


def resource(name: str) -> Path:
    """A shipped file such as ``maps/crypt.txt``: inside the installed package, or beside it in a clone."""
    installed = _PACKAGE / "resources"
    return (installed if installed.is_dir() else _PACKAGE.parent / "resources") / name


def config_folder() -> Path:
    """For settings. Like the other folders, it may not exist yet, and may be read-only."""
    return _folder("MCTS_LAB_HOME", "config", platformdirs.user_config_path(_NAME, appauthor=False))


def data_folder() -> Path:
    """For games saved automatically and the results of experiments."""
    return _folder("MCTS_LAB_HOME", "data", platformdirs.user_data_path(_NAME, appauthor=False))


def cache_folder() -> Path:
    """For compiled code; safe to delete."""
    return _folder("MCTS_LAB_CACHE", "", platformdirs.user_cache_path(_NAME, appauthor=False))


def _folder(variable: str, part: str, usual: Path) -> Path:
    chosen = os.environ.get(variable)
    return Path(chosen, part) if chosen else usual
