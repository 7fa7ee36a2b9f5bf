"""The files and variables that an experiment's games depend on, besides its settings and its code."""

import itertools
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeAlias

from mcts.arena.experiment import Experiment, Player
from mcts.external import command_words, split_command
from mcts.game import GameSpec
from mcts.system import data_files
from mcts.system.code import Code, modules_beside
from mcts.system.inputs import Input, file_digest

SHARED = ""
"""In place of a player's name, for an input of the game or of the experiment's plug-in."""


class Use(NamedTuple):
    """An input, and the player who depends on it."""

    player: str
    input: Input

    def path(self, codes: Mapping[str, Code]) -> str:
        return self.input.path(self._folder(codes))

    def digest(self, codes: Mapping[str, Code]) -> str:
        return self.input.digest(self._folder(codes))

    def _folder(self, codes: Mapping[str, Code]) -> str:
        return codes[self.player].folder if self.player in codes else ""


Digests: TypeAlias = Mapping[Use, str]
Observed: TypeAlias = Mapping[Use, str | None]
"""The digest of each file that was opened during play, or None if the code writes to it."""


def known_before_play(experiment: Experiment, spec: GameSpec, codes: Mapping[str, Code]) -> dict[Use, str]:
    """`codes` has each player's code by its name, and the experiment's as SHARED."""
    uses = [Use(SHARED, each) for each in spec.inputs]
    uses += [Use(player.name, each) for player in experiment.players for each in engine_inputs(player)]
    found = {use: use.digest(codes) for use in uses}
    for player, code in codes.items():
        found |= {Use(player, each): digest for each, digest in code.inputs}
    return found


def observed(codes: Mapping[str, Code]) -> Observed:
    """What the code has opened so far, in this process and in those of its searches."""
    return {
        Use(player, each): None if changed else each.digest(code.folder)
        for player, code in codes.items()
        for each, changed in data_files.opened_by(code).items()
    }


def first_changed(digests: Digests, codes: Mapping[str, Code]) -> Input | None:
    return next((use.input for use, digest in digests.items() if use.digest(codes) != digest), None)


def engine_inputs(player: Player) -> Iterator[Input]:
    """An external engine's program, and whatever its command line and set-up commands may name."""
    if player.command is None:
        return
    program, *words = split_command(player.command)
    with suppress(ValueError):  # on a cluster, only the workers need the program
        program, *words = command_words(player.command)
    yield Input("program", program)
    words += [word for line in player.setup for word in line.split()[1:]]
    for before, word in itertools.pairwise(["", *words]):
        if before == "-m":  # Python takes such a module from the working folder
            yield from (Input("file", name) for name in modules_beside("", f"import {word}".encode()))
        path = word.partition("=")[2] if word.startswith("-") else word
        if path.endswith(".py") and file_digest(path):
            modules = modules_beside(path, Path(path).read_bytes())
            yield from (Input("file", str(Path(path).parent / name)) for name in modules)
            yield Input("file", path)
        elif path:
            yield Input("argument", path)
