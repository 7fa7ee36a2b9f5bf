"""The dungeon's tab."""

from desktop.boards.dungeon.view import DungeonView

VIEW = DungeonView
