"""A game's options as people write them, in a settings file or on the command line."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from mcts.game import GameSpec

NONE = "none"
"""TOML has no null, so this word stands for None: it switches off a limit that a variant sets, for one."""


def understood(spec: GameSpec, options: Mapping[str, Any], folder: str | Path = "") -> dict[str, Any]:
    """With None for its word, and a file's contents for its path, which may be given from this folder."""
    kinds = {field.name: field.type for field in msgspec.structs.fields(spec.options)}

    def meant(name: str, value: Any) -> Any:
        if name in kinds and _means_none(value, kinds[name]):
            return swap(value, NONE, None)
        return os.path.join(folder, os.path.expanduser(value)) if _names_file(spec, name, value) else value

    return dict(spec.embed({name: meant(name, value) for name, value in options.items()}))


def swap(data: Any, old: Any, new: Any) -> Any:
    if isinstance(data, dict):
        return {key: swap(value, old, new) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return tuple(swap(value, old, new) for value in data)
    return new if type(data) is type(old) and data == old else data


def _means_none(value: Any, kind: Any) -> bool:
    """Not where None is refused, nor where the word is one of the option's own choices."""

    def taken_as(meaning: str | None) -> bool:
        try:
            msgspec.convert(swap(value, NONE, meaning), kind, strict=False)
        except ValueError:
            return False
        return True

    has_word = isinstance(value, str | list | tuple | dict) and repr(NONE) in repr(value)
    return has_word and taken_as(None) and (taken_as("any text") or not taken_as(NONE))


def _names_file(spec: GameSpec, name: str, value: Any) -> bool:
    """Only the game can tell a path from a name, and it shows that by reading it or by failing to."""
    try:
        return isinstance(value, str) and spec.embed({name: value}).get(name) != value
    except ValueError:
        return True
