"""The results file: an SQLite database that holds one experiment and each of its finished games."""

import hashlib
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

import mcts
from mcts.arena.experiment import Experiment, Player
from mcts.arena.networks import checksum, read_network
from mcts.arena.plan import Entrant, Plan
from mcts.arena.referee import PlayedGame
from mcts.arena.results import Results
from mcts.engine import checked
from mcts.game import BUILT_IN_NETWORK
from mcts.locations import data_folder
from mcts.plugins import Plugin

FORMAT = 1
_APPLICATION = int.from_bytes(b"MCTS")
_SCHEMA = f"""
    BEGIN IMMEDIATE;
    PRAGMA application_id = {_APPLICATION};
    PRAGMA user_version = {FORMAT};
    CREATE TABLE IF NOT EXISTS experiment (
        id INTEGER PRIMARY KEY CHECK (id = 1), settings TEXT NOT NULL, resolved TEXT NOT NULL,
        plugins TEXT NOT NULL
    );
    CREATE TABLE IF NOT EXISTS games (
        pairing INTEGER NOT NULL, number INTEGER NOT NULL, version TEXT NOT NULL,
        finished TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP, record TEXT NOT NULL,
        PRIMARY KEY (pairing, number)
    );
    COMMIT;
"""
_BUILT_IN = f"{BUILT_IN_NETWORK}, "
"""Before the checksum of a built-in network, which plays otherwise than a file with the same weights."""
_NETWORKS = "CREATE TABLE IF NOT EXISTS networks (path TEXT PRIMARY KEY, contents BLOB NOT NULL)"
"""Only a file whose players have networks has this table."""


class Store:
    """Each game is its own transaction under its own key, so none is half written or counted twice."""

    def __init__(self, connection: sqlite3.Connection, plan: Plan) -> None:
        self._connection = connection
        self.plan = plan
        """With the parameters that the file's games are played with."""

    def add(self, game: PlayedGame) -> None:
        with self._connection:
            self._connection.execute(
                "INSERT OR IGNORE INTO games (pairing, number, version, record) VALUES (?, ?, ?, ?)",
                (game.pairing, game.number, mcts.__version__, _json(game)),
            )

    def games(self) -> list[PlayedGame]:
        query = "SELECT record FROM games WHERE number < ? AND pairing < ? ORDER BY rowid"
        records = self._connection.execute(query, (self.plan.experiment.games, len(self.plan.pairings)))
        return [msgspec.json.decode(record, type=PlayedGame) for (record,) in records]


@contextmanager
def open_store(path: Path, plan: Plan) -> Iterator[Store]:
    """Create the file, or go on with it if it holds this experiment. The number of games may differ."""
    with _connect(path, create=True) as connection:
        plan = _continued(connection, path, plan)
        with connection:
            connection.execute(
                "REPLACE INTO experiment VALUES (1, ?, ?, ?)",
                (_json(plan.experiment), _json(_resolved(plan)), _json(plan.plugins)),
            )
            if plan.networks:
                connection.execute(_NETWORKS)
                connection.execute("DELETE FROM networks")
                connection.executemany("INSERT INTO networks VALUES (?, ?)", plan.networks.items())
        yield Store(connection, plan)


def read_results(path: str | Path) -> Results:
    """The experiment in a results file, and the games played so far."""
    with _connect(Path(path), create=False) as connection:
        plan = Plan.of(*_stored(connection, Path(path)), stored=True, networks=_stored_networks(connection))
        plan = _continued(connection, Path(path), plan)
        return Results(plan, Store(connection, plan).games())


def stored_experiment(path: Path) -> Experiment:
    """Unlike `read_results`, this runs none of the plug-ins that the file holds."""
    with _connect(path, create=False) as connection:
        return _stored(connection, path)[0]


def stored_games(path: Path, plan: Plan) -> list[PlayedGame]:
    """Those of a plan's games that are in its own results file, which need not exist."""
    if not is_results_file(path):
        return []
    with _connect(path, create=False) as connection:
        return Store(connection, plan).games()


def is_results_file(path: Path) -> bool:
    """Whether it is a database. Only SQLite may look: closing the file would drop this process's locks on it."""
    if not path.is_file():
        return False
    try:
        with closing(
            sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", timeout=0, uri=True)
        ) as connection:
            return bool(connection.execute("PRAGMA page_count").fetchone()[0])
    except sqlite3.Error as error:  # one that is busy or damaged is a database all the same
        return error.sqlite_errorcode not in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CANTOPEN)


def usual_path(plan: Plan) -> Path:
    """A file of its own for each experiment, so that running one again goes on where it stopped."""
    folder, game = data_folder() / "experiments", file_stem(plan.experiment)
    path = folder / f"{game}-{fingerprint(plan)}.sqlite"
    if path.exists():
        return path
    # The name changes with the program's parameters, so an earlier version gave the experiment another.
    return next((other for other in sorted(folder.glob(f"{game}-*.sqlite")) if _serves(other, plan)), path)


def file_stem(experiment: Experiment) -> str:
    """The game's name, without what a file's name cannot hold."""
    return "-".join(re.findall(r"\w+", experiment.game))[:80]


def fingerprint(plan: Plan) -> str:
    """The same for plans that play the same games."""
    return hashlib.sha256(_json(_resolved(plan)).encode()).hexdigest()[:10]


def _serves(path: Path, plan: Plan) -> bool:
    """A file of this experiment does, unless it was finished with parameters that have changed since."""
    with suppress(ValueError), _connect(path, create=False) as connection:
        continued = _continued(connection, path, plan)
        whole = _stored(connection, path)[0].games * len(plan.pairings)
        return continued == plan or connection.execute("SELECT count(*) FROM games").fetchone()[0] < whole
    return False


def _continued(connection: sqlite3.Connection, path: Path, plan: Plan) -> Plan:
    """The plan as this file plays it. Raises a ValueError if the file holds another experiment.

    A variant or a level may have changed since. A player who is described as before keeps what is stored.
    """
    stored = connection.execute("SELECT resolved FROM experiment").fetchone()
    if stored is None:
        return plan
    earlier, resolved = _stored(connection, path)[0], msgspec.json.decode(stored[0])
    # A parameter or an option that came after the file has its default, which leaves things as they were.
    resolved["options"] = msgspec.json.decode(_json(plan.start().spec.options())) | resolved["options"]
    rules = {entrant.label: entrant.parameters.own_rules for entrant in plan.entrants}
    searches = {
        label: checked(values, rules.get(label, ()))
        for label, values in resolved["players"].items()
        if "script" not in values
    }
    resolved["players"] |= {label: parameters.to_dict() for label, parameters in searches.items()}
    described = [_described(player, earlier) for player in earlier.players]

    def as_stored(entrant: Entrant) -> Entrant:
        same = entrant.label in searches and _described(entrant.player, plan.experiment) in described
        if not same:
            return entrant
        kept, path = searches[entrant.label], entrant.parameters.own_network
        network = path or (BUILT_IN_NETWORK if kept.network.startswith(_BUILT_IN) else kept.network)
        return replace(entrant, parameters=msgspec.structs.replace(kept, network=network))

    plan = replace(plan, pairings=tuple(tuple(map(as_stored, pairing)) for pairing in plan.pairings))
    plan = replace(plan, networks=_networks_in_use(connection, plan))
    for values in resolved["players"].values():
        if values.get("network") == BUILT_IN_NETWORK and BUILT_IN_NETWORK in plan.networks:
            values["network"] = _identity(BUILT_IN_NETWORK, plan)  # the file does not say which weights
    if change := _first_change(resolved, msgspec.json.decode(_json(_resolved(plan)))):
        raise ValueError(f"{path} holds another experiment ({change}); choose a new results file")
    return plan


def _networks_in_use(connection: sqlite3.Connection, plan: Plan) -> dict[str, bytes]:
    """With its stored parameters, a variant may lack the built-in network that it has today, or the reverse."""
    used = (entrant.parameters.network for entrant in plan.entrants)
    return {
        name: plan.networks.get(name)
        or _stored_networks(connection).get(name)
        or read_network(name, plan.start())
        for name in used
        if name in plan.networks or name == BUILT_IN_NETWORK
    }


def _described(player: Player, experiment: Experiment) -> tuple[object, ...]:
    return player.name, player.variant, player.level, player.parameters, experiment.budget


def _stored(connection: sqlite3.Connection, path: Path) -> tuple[Experiment, dict[str, Plugin]]:
    stored = connection.execute("SELECT settings, plugins FROM experiment").fetchone()
    if stored is None:
        raise ValueError(f"{path} holds no experiment")
    return msgspec.json.decode(stored[0], type=Experiment), msgspec.json.decode(
        stored[1], type=dict[str, Plugin]
    )


def _stored_networks(connection: sqlite3.Connection) -> dict[str, bytes]:
    if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'networks'").fetchone():
        return {}
    return dict(connection.execute("SELECT path, CAST(contents AS BLOB) FROM networks"))


@contextmanager
def _connect(path: Path, create: bool) -> Iterator[sqlite3.Connection]:
    if not create and not path.is_file():
        raise ValueError(f"there is no results file at {path}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ValueError(f"cannot make the folder for {path}: {error.strerror}") from None
    try:
        with closing(sqlite3.connect(path, timeout=30)) as connection:
            if create and not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                connection.executescript(_SCHEMA)
            if connection.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
                raise ValueError(f"{path} is not a results file of MCTS Lab")
            if (version := connection.execute("PRAGMA user_version").fetchone()[0]) != FORMAT:
                raise ValueError(f"{path} is in results format {version}; this program reads format {FORMAT}")
            yield connection
    except RecursionError:
        raise ValueError(f"cannot use {path} as a results file: its JSON is nested too deeply") from None
    except (sqlite3.Error, msgspec.DecodeError) as error:
        raise ValueError(f"cannot use {path} as a results file: {error}") from None


def _resolved(plan: Plan) -> dict[str, Any]:
    """Everything that decides how the games go, with no default left unsaid."""
    experiment = plan.experiment

    def digest(path: str | None) -> str | None:
        return path and hashlib.sha256(plan.plugins[path].source.encode()).hexdigest()

    def own_search(entrant: Entrant) -> dict[str, Any]:
        path = entrant.player.search
        return {"search": digest(path), "iterations": entrant.parameters.iterations} if path else {}

    def network(entrant: Entrant) -> dict[str, Any]:
        name = entrant.parameters.network
        return {"network": _identity(name, plan)} if name in plan.networks else {}

    players = {
        entrant.label: entrant.parameters.to_dict() | network(entrant)
        if entrant.player.searches
        else {"seconds": entrant.parameters.seconds}
        | {name: getattr(entrant.player, name) for name in ("script", "command", "setup", "function")}
        | ({"depth": entrant.depth} if entrant.depth else {})
        | own_search(entrant)
        for entrant in plan.entrants
    }
    return {
        **{name: getattr(experiment, name) for name in ("game", "seed", "opening_moves", "openings")},
        "options": plan.start().options,
        "pairings": [[entrant.label for entrant in pairing] for pairing in plan.pairings],
        "players": players,
        "plug-ins": [digest(experiment.plugin), *(digest(player.plugin) for player in experiment.players)],
    }


def _identity(network: str, plan: Plan) -> str:
    """A network is known by its contents, wherever its file is."""
    return (_BUILT_IN if network == BUILT_IN_NETWORK else "") + checksum(plan.networks[network])


def _first_change(old: Any, new: Any, name: str = "") -> str | None:
    if isinstance(old, dict) and isinstance(new, dict):
        changes = (_first_change(old[key], new.get(key), f"{name} {key}".strip()) for key in old)
        return next(filter(None, changes), None)
    if old == new:
        return None
    return f"its {name} differ" if isinstance(old, list | dict) else f"{name} was {old!r}, not {new!r}"


def _json(value: Any) -> str:
    return msgspec.json.encode(value, enc_hook=_name).decode()


def _name(function: Any) -> str:
    """A player that is a Python function is noted by name only."""
    return str(getattr(function, "__qualname__", type(function).__qualname__))
