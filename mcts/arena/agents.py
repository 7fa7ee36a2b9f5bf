"""The kinds of player, behind one interface. An agent lasts for one game."""

import pkgutil
from random import Random

import msgspec

from mcts import alphabeta
from mcts.arena.plan import Entrant, Plan
from mcts.engine import Search
from mcts.external import ExternalEngine
from mcts.game import GameSpec, Script
from mcts.players import script_named
from mcts.plugins import Plugin
from mcts.position import Position


class Agent:
    iterations = 0
    playouts = 0
    notice = ""
    """What the user should know about it, in words that follow its name."""

    def prepare(self, position: Position) -> None:
        """Do whatever should not count as thinking time. Called before every decision."""

    def choose(self, position: Position) -> str:
        raise NotImplementedError

    def close(self) -> None:
        """Let go of whatever it holds."""


class ScriptAgent(Agent):
    def __init__(self, script: Script, seed: int) -> None:
        self._script, self._random = script, Random(seed)

    def choose(self, position: Position) -> str:
        return self._script(position, self._random)


class AlphaBetaAgent(Agent):
    def __init__(self, depth: int, seed: int, plugin: Plugin | None) -> None:
        self._depth, self._random, self._plugin = depth, Random(seed), plugin

    def choose(self, position: Position) -> str:
        seen = self._plugin.adapt(position) if self._plugin else position
        return alphabeta.choose(seen, self._depth, self._random)


class SearchAgent(Agent):
    def __init__(self, entrant: Entrant, seed: int, plugin: Plugin | None) -> None:
        self._adapt = plugin.adapt if plugin else lambda position: position
        self._parameters = msgspec.structs.replace(entrant.parameters, seed=seed)
        self._search: Search | None = None

    def prepare(self, position: Position) -> None:
        if self._search is None:
            self._search = Search(self._adapt(position), self._parameters)
            self._search.compile()

    def choose(self, position: Position) -> str:
        assert self._search is not None
        self._search.advance(self._adapt(position))  # keeps the tree only if `reuse` is on
        analysis = self._search.finish().snapshot(lines=0)
        self.iterations += analysis.iterations
        self.playouts += analysis.playouts
        return analysis.best


class EngineAgent(Agent):
    def __init__(self, entrant: Entrant, seed: int) -> None:
        self._entrant, self._seed = entrant, seed
        self._engine: ExternalEngine | None = None

    def prepare(self, position: Position) -> None:
        player, seconds = self._entrant.player, self._entrant.parameters.seconds
        if self._engine is None:
            self._engine = pkgutil.resolve_name(position.spec.external)(
                player.command or "", player.setup, seconds=seconds, timeout=player.timeout, seed=self._seed
            )
        self._engine.show(position)
        self.notice = self._engine.notice

    def choose(self, position: Position) -> str:
        assert self._engine is not None
        return self._engine.choose(position)

    def close(self) -> None:
        if self._engine is not None:
            self._engine.close()


def agent_for(plan: Plan, entrant: Entrant, spec: GameSpec, seed: int) -> Agent:
    player = entrant.player
    if player.searches:
        return SearchAgent(entrant, seed, plan.plugins.get(player.plugin or ""))
    if entrant.depth is not None:
        return AlphaBetaAgent(entrant.depth, seed, plan.plugins.get(player.plugin or ""))
    if player.command is not None:
        return EngineAgent(entrant, seed)
    return ScriptAgent(player.function or script_named(spec, player.script or ""), seed)
