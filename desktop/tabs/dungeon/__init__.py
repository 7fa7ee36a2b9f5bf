"""The dungeon's tab."""

from desktop.tabs.dungeon.view import DungeonView

VIEW = DungeonView
