"""Experiments as TOML, and the shipped presets."""

import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
import tomli_w

from mcts import games
from mcts.adapters import openspiel
from mcts.arena.experiment import Experiment
from mcts.arena.options import NONE, swap, understood
from mcts.game import BUILT_IN_NETWORK
from mcts.records.json_format import MAX_DEPTH, depth_of
from mcts.system.locations import resource
from mcts.system.storage import decode, write_atomically

FORMAT = 1


def presets() -> dict[str, Experiment]:
    return {path.stem: read_experiment(path) for path in sorted(resource("experiments").glob("*.toml"))}


def read_experiment(path: str | Path) -> Experiment:
    """Plug-ins, networks and maps that the file names are looked for beside it."""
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

    if experiment.game.startswith(openspiel.PREFIX):
        openspiel.require_installed()  # a file must not start an installation

    replace = msgspec.structs.replace
    players = [
        replace(
            player,
            plugin=located(folder, player.plugin),
            search=located(folder, player.search),
            parameters=with_network_in(folder, swap(player.parameters, NONE, None)),
        )
        for player in experiment.players
    ]
    sweeps = [replace(sweep, values=swap(sweep.values, NONE, None)) for sweep in experiment.sweeps]
    return replace(
        experiment,
        players=tuple(players),
        options=_options(experiment, folder),
        budget=swap(experiment.budget, NONE, None),
        plugin=located(folder, experiment.plugin),
    ).with_sweeps(sweeps)


def _options(experiment: Experiment, folder: Path) -> dict[str, Any]:
    """Reading runs no plug-in, so the options of a game that one makes wait until it is loaded."""
    if experiment.options and experiment.game in games.names():
        try:
            return understood(games.spec(experiment.game), experiment.options, folder)
        except ValueError:
            if not experiment.plugin:  # whose game may take this one's name
                raise
    return experiment.options


def located(folder: Path, file: str | None) -> str | None:
    """The whole path of a file that is given from this folder, or from a home."""
    return file and str((folder / os.path.expanduser(file)).resolve())


def with_network_in(folder: Path, parameters: dict[str, Any]) -> dict[str, Any]:
    """With the whole path of any network, which may be given from this folder."""
    network = parameters.get("network")
    if isinstance(network, str) and network not in ("", BUILT_IN_NETWORK):
        return parameters | {"network": located(folder, network)}
    return parameters


def write_experiment(experiment: Experiment, path: str | Path) -> None:
    write_atomically(path, as_toml(experiment).encode())


def as_toml(experiment: Experiment) -> str:
    if any(player.function is not None for player in experiment.players):
        raise ValueError("a player that is a Python function cannot be saved")
    settings = swap(msgspec.to_builtins(experiment), None, NONE)
    return tomli_w.dumps({"version": FORMAT, **settings}, multiline_strings=True)


def plain_value(word: str) -> Any:
    """What a person means by typing this: a number, true, false, none, or else the text."""
    try:
        return None if word == NONE else msgspec.json.decode(word, type=bool | int | float)
    except msgspec.DecodeError:
        return word


def plain_values(text: str) -> tuple[Any, ...]:
    return tuple(map(plain_value, re.findall(r"[^\s,;]+", text.lower())))
