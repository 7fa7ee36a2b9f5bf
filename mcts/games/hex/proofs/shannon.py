"""The game of joining two ends through a few cells while the opponent tries to cut them, solved exactly.

Either side's proof names only the stones and cells that it needs, so it serves in every position that has
them. The proofs that threaten the player to move leave only the cells that all of them need worth trying.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mcts.games.hex.geometry import as_set, members

JOINER, CUTTER = 0, 1


class UndecidedError(Exception):
    """The question was too large to settle."""


@dataclass(frozen=True, eq=False, slots=True)
class Proof:
    winner: int
    stones: int
    carrier: int
    key: int
    """The winner's first move, as a set; empty if the proof holds whoever moves."""
    parts: tuple["Proof", ...]
    """The proof that follows the key, or else proofs with keys, of which every intrusion misses one."""


class _Proofs:
    """One side's proofs. For each cell, the set of those that need it is a bit set, so a look-up is a few ORs."""

    def __init__(self, cells: int) -> None:
        self.all: list[Proof] = []
        self.full = 0
        self._as_stone, self._at_all = [0] * cells, [0] * cells

    def add(self, proof: Proof) -> Proof:
        bit = 1 << len(self.all)
        self.all.append(proof)
        self.full |= 0 if proof.key else bit
        for cell in members(proof.stones):
            self._as_stone[cell] |= bit
        for cell in members(proof.stones | proof.carrier):
            self._at_all[cell] |= bit
        return proof

    def holding(self, free: list[int], opposing: list[int]) -> int:
        spoiled = 0
        for cell in free:
            spoiled |= self._as_stone[cell]
        for cell in opposing:
            spoiled |= self._at_all[cell]
        return ~spoiled & (1 << len(self.all)) - 1


class ShannonGame:
    """`beside` has the set of each vertex's neighbours. The cells come first, and the two ends last."""

    def __init__(self, beside: tuple[int, ...]) -> None:
        count = len(beside) - 2
        self._beside, self._cells = beside, (1 << count) - 1
        self._near, self._far = 1 << count, 2 << count
        self._wires = np.array([[row >> other & 1 for other in range(count + 2)] for row in beside], float)
        self._proofs = _Proofs(count), _Proofs(count)
        self._work = 0

    def solve(self, joined: int, work: int) -> Proof:
        """The winner's proof, with the cutter to move. It looks at no more than `work` positions."""
        self._work = work
        return self._solve((joined, 0), CUTTER)

    def _solve(self, stones: tuple[int, int], mover: int) -> Proof:
        self._work -= 1
        if self._work < 0:
            raise UndecidedError("the carrier is too large to search to the end")
        free, other = self._cells & ~(stones[0] | stones[1]), 1 - mover
        own, opposing, empty = self._proofs[mover], self._proofs[other], list(members(free))
        if wins := own.holding(empty, list(members(stones[other]))):
            return _smallest(own, wins, free)
        held = opposing.holding(empty, list(members(stones[mover])))
        if held & opposing.full:
            return _smallest(opposing, held & opposing.full, free)
        if ending := self._ending(stones[JOINER], free):
            return self._proofs[ending.winner].add(ending)

        threats = [opposing.all[index] for index in members(held)]
        must_play, order = free, None
        for threat in threats:
            must_play &= threat.carrier
        while must_play:
            order = order or self._currents(stones[JOINER], free).__getitem__
            move = 1 << max(members(must_play), key=order)
            after = (stones[0] | move, stones[1]) if mover == JOINER else (stones[0], stones[1] | move)
            proof = self._solve(after, other)
            if proof.winner == mover:
                needed = proof.stones | proof.carrier
                return own.add(Proof(mover, needed & stones[mover], needed & free | move, move, (proof,)))
            if not proof.key:
                return proof
            threats.append(proof)
            must_play &= proof.carrier
        return opposing.add(_combined(threats, stones[other], free))

    def _ending(self, joined: int, free: int) -> Proof | None:
        """The chain that joins the ends, or the wall that parts them, without a needless stone."""
        layers = self._layers(self._near, joined | self._far)
        if sum(layers) & self._far:
            chain, here = 0, self._far
            for layer in reversed(layers[1 : next(n for n, each in enumerate(layers) if each & self._far)]):
                here = 1 << next(members(layer & _around(self._beside, here)))
                chain |= here
            return Proof(JOINER, chain, 0, 0, ())
        reached = sum(self._layers(self._near, joined | free | self._far))
        if reached & self._far:
            return None
        wall = _around(self._beside, reached) & ~reached
        beyond = sum(self._layers(self._far, self._cells & ~(reached | wall)))
        return Proof(CUTTER, wall & _around(self._beside, beyond), 0, 0, ())

    def _layers(self, start: int, allowed: int) -> list[int]:
        layers = [start]
        while layer := _around(self._beside, layers[-1]) & allowed:
            layers.append(layer)
            allowed &= ~layer
        return layers

    def _currents(self, joined: int, free: int) -> list[float]:
        """Through each cell, with a battery across the ends. Both sides do best to try the busiest first."""
        count = len(self._beside) - 2
        ohms = np.array(
            [1 if free >> n & 1 else 0.01 if joined >> n & 1 else 1e6 for n in range(count)] + [0.01] * 2
        )
        wires = self._wires / (ohms[:, None] + ohms)
        laplacian = np.diag(wires.sum(axis=1) + 1e-9) - wires
        volts = np.append(np.linalg.solve(laplacian[:count, :count], wires[:count, count]), [1, 0])
        currents: list[float] = (wires * abs(volts[:, None] - volts)).sum(axis=1).round(6).tolist()
        return currents


def _around(beside: Sequence[int], vertices: int) -> int:
    found = 0
    for vertex in members(vertices):
        found |= beside[vertex]
    return found


def _smallest(proofs: _Proofs, among: int, free: int) -> Proof:
    return min(
        (proofs.all[index] for index in members(among)), key=lambda each: (each.carrier & free).bit_count()
    )


def _combined(threats: list[Proof], own: int, free: int) -> Proof:
    """The OR rule, with as few cells as a greedy choice finds."""
    parts: list[Proof] = []
    common, needed = free, 0
    while common or not parts:
        useful = [each for each in threats if common & ~each.carrier]
        best = min(
            useful,
            key=lambda each: (
                (each.carrier & free & ~needed).bit_count() + (each.carrier & common).bit_count()
            ),
        )
        parts.append(best)
        common &= best.carrier
        needed |= best.stones | best.carrier
    return Proof(parts[0].winner, needed & own, needed & free, 0, tuple(parts))


def graph(neighbours: list[int], own: int, vertices: list[int]) -> tuple[int, ...]:
    """Which of the `vertices` touch, directly or by way of the joiner's stones `own`."""
    beside = []
    for vertex in vertices:
        reached = fresh = neighbours[vertex]
        while fresh := _around(neighbours, fresh & own) & ~reached:
            reached |= fresh
        beside.append(
            as_set(n for n, other in enumerate(vertices) if reached >> other & 1 and other != vertex)
        )
    return tuple(beside)
