"""When two plans are the same experiment, so that one may add its games to the other's results file."""

import functools
import hashlib
import inspect
from dataclasses import replace
from typing import Any

import msgspec

from mcts.arena import inputs
from mcts.arena.database import Database, Header, as_json
from mcts.arena.experiment import Experiment, Player
from mcts.arena.networks import checksum, read_network
from mcts.arena.plan import Entrant, Plan
from mcts.engine import checked
from mcts.game import BUILT_IN_NETWORK
from mcts.native import fingerprint as native
from mcts.system.code import Code
from mcts.system.inputs import ABSENT

BUILT_IN_PREFIX = f"{BUILT_IN_NETWORK}, "
"""Before the checksum of a built-in network, which plays otherwise than a file with the same weights."""


class DifferenceError(ValueError):
    """A results file holds another experiment. The message is the first difference."""


def resolved(plan: Plan, *, with_modules: bool = True) -> dict[str, Any]:
    """All the settings and code that decide how the games go, with no default left unsaid."""
    experiment = plan.experiment

    def digest(path: str | None) -> str | None:
        if not path:
            return path
        code = plan.plugins[path]
        return code.digest if with_modules else Code(path, code.source).digest

    def settings(entrant: Entrant) -> dict[str, Any]:
        player, parameters = entrant.player, entrant.parameters
        if player.searches:
            network = parameters.network
            return parameters.to_dict() | {"network": _identity(network, plan)}
        found: dict[str, Any] = {"seconds": parameters.seconds}
        found |= {name: getattr(player, name) for name in ("script", "command", "setup", "function")}
        if entrant.depth:
            found["depth"] = entrant.depth
        if player.search:
            found |= {"search": digest(player.search), "iterations": parameters.iterations}
        if callable(player.function):
            found["code"] = _function_digest(player.function)
        return found

    return {
        **{name: getattr(experiment, name) for name in ("game", "seed", "opening_moves", "openings")},
        "options": plan.game.options,
        "pairings": [[entrant.label for entrant in pairing] for pairing in plan.pairings],
        "players": {entrant.label: settings(entrant) for entrant in plan.entrants},
        "plug-ins": [digest(experiment.plugin), *(digest(player.plugin) for player in experiment.players)],
    }


def fingerprint(plan: Plan) -> str:
    """The same for plans with the same settings and code."""
    return hashlib.sha256(as_json(resolved(plan)).encode()).hexdigest()[:10]


def continued(database: Database, plan: Plan) -> Plan:
    """The plan as this file plays it. Raises a DifferenceError if the file holds another experiment.

    A variant or a level may have changed since. A player who is described as before keeps what is stored.
    """
    header = database.header()
    if header is None:
        return plan
    plan, stored = _with_stored_parameters(database, header, plan)
    is_format_1 = header.game is None
    today = msgspec.json.decode(as_json(resolved(plan, with_modules=not is_format_1)))
    if change := _first_change(stored, today):
        raise DifferenceError(change)
    if changed := inputs.first_changed(database.inputs(), plan.codes):
        raise DifferenceError(f"{changed} is missing, or has changed since its games were played")
    if is_format_1 and not plan.stored and (unknown := _beyond_format_1(plan)):
        raise DifferenceError(f"it is in format 1, which does not say whether {unknown} was the same")
    return plan


def _beyond_format_1(plan: Plan) -> str:
    """One of the things that its games depend on, and of which that format has no record."""
    modules = (name for code in plan.plugins.values() for name, _ in code.modules)
    present = (str(use.input) for use, digest in plan.inputs.items() if digest != ABSENT)
    read = (str(use.input) for use, digest in inputs.observed(plan.codes).items() if digest)
    return next(iter([*modules, *present, *read]), "")


def _with_stored_parameters(database: Database, header: Header, plan: Plan) -> tuple[Plan, dict[str, Any]]:
    """Also returns the file's resolved settings, with all that this version would say of them."""
    earlier, stored = header.experiment, header.resolved
    # A parameter or an option that came after the file has its default, which leaves things as they were.
    stored["options"] = msgspec.json.decode(as_json(plan.start().spec.options())) | stored["options"]
    rules = {entrant.label: entrant.parameters.own_rules for entrant in plan.entrants}
    try:
        searches = {
            label: checked(values, rules.get(label, ()))
            for label, values in stored["players"].items()
            if "script" not in values
        }
    except ValueError as error:
        raise DifferenceError(str(error)) from None
    stored["players"] |= {label: parameters.to_dict() for label, parameters in searches.items()}
    described = [_described(player, earlier) for player in earlier.players]

    def as_stored(entrant: Entrant) -> Entrant:
        if entrant.label not in searches or _described(entrant.player, plan.experiment) not in described:
            return entrant
        kept, network = searches[entrant.label], entrant.parameters.own_network
        if not network and kept.network:
            network = BUILT_IN_NETWORK
        return replace(entrant, parameters=msgspec.structs.replace(kept, network=network))

    plan = replace(plan, pairings=tuple(tuple(map(as_stored, pairing)) for pairing in plan.pairings))
    plan = replace(plan, networks=_networks_in_use(database, plan))
    for values in stored["players"].values():
        if values.get("network") == BUILT_IN_NETWORK and BUILT_IN_NETWORK in plan.networks:
            values["network"] = _identity(BUILT_IN_NETWORK, plan)  # the file does not say which weights
    return plan, stored


def _networks_in_use(database: Database, plan: Plan) -> dict[str, bytes]:
    """With its stored parameters, a variant may lack the built-in network that it has today, or the reverse."""
    used = (entrant.parameters.network for entrant in plan.entrants)
    return {
        name: plan.networks.get(name) or database.networks().get(name) or read_network(name, plan.start())
        for name in used
        if name in plan.networks or name == BUILT_IN_NETWORK
    }


def _described(player: Player, experiment: Experiment) -> tuple[object, ...]:
    return player.name, player.variant, player.level, player.parameters, experiment.budget


def _identity(network: str, plan: Plan) -> str:
    """A network is known by its contents, wherever its file is."""
    if network not in plan.networks:
        return network
    return (BUILT_IN_PREFIX if network == BUILT_IN_NETWORK else "") + checksum(plan.networks[network])


def _function_digest(function: Any) -> str:
    """Of its code, and of the functions, numbers and text that the code names."""
    parts: list[Any] = []
    while isinstance(function, functools.partial):
        parts += [function.args, tuple(sorted(function.keywords.items()))]
        function = function.func
    owner = getattr(function, "__self__", function)
    if not inspect.isfunction(owner):  # an object that can be called, or a method of one
        parts += [type(owner), type(owner).__call__, tuple(getattr(owner, "__dict__", {}).items())]
    return native.fingerprint(function, *parts)[:16]


def _first_change(old: Any, new: Any, name: str = "") -> str | None:
    if isinstance(old, dict) and isinstance(new, dict):
        changes = (_first_change(old[key], new.get(key), f"{name} {key}".strip()) for key in old)
        return next(filter(None, changes), None)
    if old == new:
        return None
    if name.endswith((" search", " code")):  # a hash would tell a person nothing
        return f"the code of {name.removeprefix('players ').rpartition(' ')[0]} has changed"
    return f"its {name} differ" if isinstance(old, list | dict) else f"{name} was {old!r}, not {new!r}"
