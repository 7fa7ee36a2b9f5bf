"""Experiments as TOML, and the shipped presets."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
import tomli_w

from mcts.arena.experiment import Experiment
from mcts.game import BUILT_IN_NETWORK
from mcts.locations import resource
from mcts.records.json_format import MAX_DEPTH, depth_of
from mcts.storage import decode, write_atomically

FORMAT = 1
_NONE = "none"
"""TOML has no null, so this word switches off a limit that a variant sets."""


def presets() -> dict[str, Experiment]:
    return {path.stem: read_experiment(path) for path in sorted(resource("experiments").glob("*.toml"))}


def read_experiment(path: str | Path) -> Experiment:
    """Plug-ins and networks that the file names are looked for beside it."""
    path = Path(path)
    try:
        settings = tomllib.loads(re.sub(r"\r\n?", "\n", decode(path.read_bytes())))
        if depth_of(settings) > MAX_DEPTH:  # dotted keys nest without troubling the parser
            raise RecursionError
        if (version := str(settings.pop("version", FORMAT))) != str(FORMAT):
            raise ValueError(f"it is in experiment format {version}; this program reads format {FORMAT}")
        return experiment_from(settings, path.parent)
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    except RecursionError:
        raise ValueError(f"{path}: its lists or tables are nested too deeply") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def experiment_from(settings: Mapping[str, Any], folder: Path) -> Experiment:
    """From plain data, in which numbers may be text."""
    try:
        experiment = msgspec.convert(settings, Experiment, strict=False)
    except msgspec.ValidationError as error:
        cause = re.sub(r"\[(\d+)\]", lambda index: f" no. {int(index[1]) + 1}", str(error))
        raise ValueError(cause.replace("Object ", "").replace("- at `$.", "in `").replace("`", "'")) from None
    if any(player.function is not None for player in experiment.players):
        raise ValueError("a player can be a function only in Python; use script, plugin, search or command")

    def located(file: str | None) -> str | None:
        return file and str((folder / Path(file).expanduser()).resolve())

    replace = msgspec.structs.replace
    players = [
        replace(
            player,
            plugin=located(player.plugin),
            search=located(player.search),
            parameters=with_network_in(folder, _swap(player.parameters, _NONE, None)),
        )
        for player in experiment.players
    ]
    sweeps = [replace(sweep, values=_swap(sweep.values, _NONE, None)) for sweep in experiment.sweeps]
    return replace(experiment, players=tuple(players), plugin=located(experiment.plugin)).with_sweeps(sweeps)


def with_network_in(folder: Path, parameters: dict[str, Any]) -> dict[str, Any]:
    """With the whole path of any network, which may be given from this folder."""
    network = parameters.get("network")
    if isinstance(network, str) and network not in ("", BUILT_IN_NETWORK):
        return parameters | {"network": str((folder / Path(network).expanduser()).resolve())}
    return parameters


def write_experiment(experiment: Experiment, path: str | Path) -> None:
    write_atomically(path, as_toml(experiment).encode())


def as_toml(experiment: Experiment) -> str:
    if any(player.function is not None for player in experiment.players):
        raise ValueError("a player that is a Python function cannot be saved")
    settings = _swap(msgspec.to_builtins(experiment), None, _NONE)
    return tomli_w.dumps({"version": FORMAT, **settings}, multiline_strings=True)


def plain_value(word: str) -> Any:
    """What a person means by typing this: a number, true, false, none, or else the text."""
    try:
        return None if word == _NONE else msgspec.json.decode(word, type=bool | int | float)
    except msgspec.DecodeError:
        return word


def plain_values(text: str) -> tuple[Any, ...]:
    return tuple(map(plain_value, re.findall(r"[^\s,;]+", text.lower())))


def _swap(data: Any, old: Any, new: Any) -> Any:
    if isinstance(data, dict):
        return {key: _swap(value, old, new) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return tuple(_swap(value, old, new) for value in data)
    return new if data == old else data
