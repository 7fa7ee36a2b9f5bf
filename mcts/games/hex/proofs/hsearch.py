"""H-search: virtual connections built up from adjacency by the AND and OR rules.

Full connections wait in queues by carrier size, so the smallest are combined first and most larger ones are
turned away before they cost anything. When the queues are empty, OR runs on one pair of ends that has gained
semi connections. Nothing is ever overwritten, so each connection can point to those that it was made from.
"""

from mcts.games.hex.proofs.workspace import (
    FULL,
    NONE,
    SEMI,
    SLOTS,
    Limits,
    Workspace,
    new_workspace,
    own_workspace,
)
from mcts.native import Call, jitable, kernel, subroutine
from mcts.native.bitsets import first_of, load, size_of, store

FINISHED, OUT_OF_WORK, OUT_OF_MEMORY = 0, 1, 2
EVERYTHING = -1  # a goal, beside FULL and SEMI


def run(
    size: int, stones: tuple[int, int], colour: int, limits: Limits, goal: int, compiled: bool = True
) -> tuple[Workspace, int]:
    """Search for `colour` in this thread's workspace; also returns why the search ended.

    With a `goal` of FULL or SEMI only the edges matter: the search ends once they are connected at least
    that well, and stones that touch an edge count as part of it.
    """
    space = own_workspace(size)
    store(space.stones, 0, stones[0])
    store(space.stones, 1, stones[1])
    space.pairs.fill(0)
    space.partners[:, 0] = 0
    space.queues.fill(NONE)
    space.tally[0] = (0, 0, 2, 0, 0, 0, 0, limits.fulls, limits.semis, limits.largest)
    return space, _search.form(compiled)(space, colour, goal, limits.work)


def kernels(size: int) -> list[Call]:
    return [_search.call(new_workspace(size), 0, 0, 0)]


@kernel
def _search(space: Workspace, colour: int, goal: int, work: int) -> int:
    tally = space.tally[0]
    area = len(space.end_of) - 2
    empty = ~(load(space.stones, 0) | load(space.stones, 1))
    _find_ends(space, colour, goal != EVERYTHING)
    _connect_neighbours(space, colour)
    while True:
        edges = space.pairs[area, area + 1]
        for kind in range(goal + 1):
            if space.lists[edges + kind]["length"]:
                return FINISHED
        if tally["work"] > work:
            return OUT_OF_WORK
        if _is_full(space):
            return OUT_OF_MEMORY
        while tally["smallest"] <= area and space.queues[tally["smallest"]] == NONE:
            tally["smallest"] += 1
        if tally["smallest"] <= area:
            connection = space.queues[tally["smallest"]]
            space.queues[tally["smallest"]] = space.found[connection]["next"]
            if space.found[connection]["kept"]:
                _and_rule(space, connection, empty)
        elif tally["first_waiting"]:
            semis = tally["first_waiting"]
            tally["first_waiting"] = space.lists[semis]["next"]
            space.lists[semis]["waiting"] = False
            _or_rule(space, semis)
        else:
            return FINISHED


@jitable
def _find_ends(space: Workspace, colour: int, merge_edges: bool) -> None:
    """Give every stone its group's number: the least of its cells, or an edge that absorbs it."""
    end_of = space.end_of
    area = len(end_of) - 2
    own, other = load(space.stones, colour), load(space.stones, 1 - colour)
    for end in range(area + 2):
        end_of[end] = NONE if other & load(space.single, end) else end
    changed = True
    while changed:
        changed = False
        for cell in range(area):
            if own & load(space.single, cell):
                for k in range(6):
                    beside = space.neighbours[colour, cell, k]
                    if beside == NONE or end_of[cell] >= area:
                        break
                    if merge_edges if beside >= area else bool(own & load(space.single, beside)):
                        end = end_of[beside]
                        if end >= area or end < end_of[cell]:
                            end_of[cell] = end
                            changed = True


@jitable
def _connect_neighbours(space: Workspace, colour: int) -> None:
    area = len(space.end_of) - 2
    nothing = load(space.single, area)
    for cell in range(area):
        for k in range(6):
            beside = space.neighbours[colour, cell, k]
            if beside > cell:
                a, b = space.end_of[cell], space.end_of[beside]
                if a != NONE and b != NONE and a != b and not _is_covered(space, space.pairs[a, b], nothing):
                    _add(space, a, b, NONE, nothing, 0)


@jitable
def _and_rule(space: Workspace, connection: int, empty: int) -> None:
    """Join a full connection to every one already used that shares an end with it, unless that is an edge."""
    tally, record = space.tally[0], space.found[connection]
    carrier = load(space.carriers, connection)
    for side in range(2):
        middle, a = (record["a"], record["b"]) if side else (record["b"], record["a"])
        if middle >= len(space.end_of) - 2:
            continue
        key_set = load(space.single, middle) & empty
        key = middle if key_set else NONE
        taken = carrier | load(space.single, a)
        tally["work"] += space.partners[middle, 0]
        for p in range(1, space.partners[middle, 0] + 1):
            b = space.partners[middle, p]
            fulls = space.pairs[middle, b]
            if b == a or carrier & load(space.single, b) or taken & load(space.common, fulls):
                continue
            if _is_covered(space, space.pairs[a, b], carrier | key_set | load(space.common, fulls)):
                continue
            tally["work"] += space.lists[fulls]["length"]
            for slot in range(space.lists[fulls]["length"]):
                other = space.lists[fulls]["members"][slot]
                if not taken & load(space.carriers, other) and space.found[other]["used"]:
                    union = carrier | load(space.carriers, other) | key_set
                    if _is_wanted(space, space.pairs[a, b], SEMI if key_set else FULL, union):
                        space.parts[tally["parts"]] = connection
                        space.parts[tally["parts"] + 1] = other
                        _add(space, a, b, key, union, 2)
    record["used"] = True


@jitable
def _or_rule(space: Workspace, semis: int) -> None:
    """Make full connections from a pair's semi connections: one from each new semi, and then one that
    avoids each cell which all the full connections so far need."""
    nothing = load(space.single, len(space.single) - 1)
    entry = space.lists[semis]
    slot = 0
    while slot < entry["length"]:
        seed = entry["members"][slot]
        slot += 1
        if not space.found[seed]["used"]:
            space.found[seed]["used"] = True
            if _combine(space, semis, seed, nothing):
                slot = 0  # the new full connection may have displaced semi connections
    if space.lists[semis - SEMI]["length"]:
        needed = load(space.common, semis - SEMI)
        while needed:
            avoided = load(space.single, first_of(needed))
            for slot in range(entry["length"]):
                if not avoided & load(space.carriers, entry["members"][slot]):
                    _combine(space, semis, entry["members"][slot], avoided)
                    break
            needed &= load(space.common, semis - SEMI) & ~avoided


@subroutine
def _combine(space: Workspace, semis: int, seed: int, avoided: int) -> bool:
    """Add semi connections to `seed`, the cheapest first, until no cell is common to all of them."""
    entry, tally, parts = space.lists[semis], space.tally[0], space.parts
    start = tally["parts"]
    parts[start] = seed
    end = start + 1
    union = common = load(space.carriers, seed)
    while common:
        best, least = NONE, 1 << 30
        tally["work"] += entry["length"]
        for slot in range(entry["length"]):
            carrier = load(space.carriers, entry["members"][slot])
            if common & ~carrier and not carrier & avoided:
                cost = size_of(carrier & ~union) + size_of(carrier & common)
                if cost < least:
                    best, least = entry["members"][slot], cost
        if best == NONE:
            return False
        parts[end] = best
        end += 1
        union |= load(space.carriers, best)
        common &= load(space.carriers, best)
    # A later choice can make an earlier one needless.
    for candidate in range(end - 2, start - 1, -1):
        rest = common = load(space.carriers, parts[end - 1])
        for part in range(start, end - 1):
            if part != candidate:
                rest |= load(space.carriers, parts[part])
                common &= load(space.carriers, parts[part])
        if not common:
            end -= 1
            parts[candidate] = parts[end]
            union = rest
    if not _is_wanted(space, semis - SEMI, FULL, union):
        return False
    _add(space, space.found[seed]["a"], space.found[seed]["b"], NONE, union, end - start)
    return True


@jitable
def _is_full(space: Workspace) -> bool:
    tally = space.tally[0]
    return tally["connections"] == len(space.found) or tally["parts"] + 2 * SLOTS > len(space.parts)


@jitable
def _is_covered(space: Workspace, index: int, carrier: int) -> bool:
    """Whether a connection in the list needs no cell outside `carrier`."""
    if not load(space.common, index) & ~carrier:
        entry = space.lists[index]
        for slot in range(entry["length"]):
            if not load(space.carriers, entry["members"][slot]) & ~carrier:
                return True
    return False


@jitable
def _is_wanted(space: Workspace, pair: int, kind: int, carrier: int) -> bool:
    tally, entry = space.tally[0], space.lists[pair + kind]
    size = size_of(carrier)
    if size > tally["largest"] or _is_full(space):
        return False
    for stronger in range(kind, -1, -1):
        tally["work"] += space.lists[pair + stronger]["length"]
        if _is_covered(space, pair + stronger, carrier):
            return False
    keep = tally["keep_semi"] if kind == SEMI else tally["keep_full"]
    if entry["length"] < keep or size < space.found[entry["members"][keep - 1]]["size"]:
        return True
    if load(space.common, pair + kind) & ~carrier:
        return True
    entry["crowded"] = True
    return False


@subroutine
def _add(space: Workspace, a: int, b: int, key: int, carrier: int, arity: int) -> None:
    """Record a connection whose parts have been written, and drop those that it makes needless."""
    tally = space.tally[0]
    pair = space.pairs[a, b]
    if pair == 0:
        pair = space.pairs[a, b] = space.pairs[b, a] = tally["lists"]
        tally["lists"] += 2
        for index in range(pair, pair + 2):
            entry = space.lists[index]
            entry["length"], entry["waiting"], entry["crowded"] = 0, False, False
    connection, size = tally["connections"], size_of(carrier)
    record = space.found[connection]
    record["a"], record["b"], record["key"], record["size"] = a, b, key, size
    record["parts"], record["arity"], record["kept"], record["used"] = tally["parts"], arity, True, False
    store(space.carriers, connection, carrier)
    tally["connections"] += 1
    tally["parts"] += arity

    own = pair + (FULL if key == NONE else SEMI)
    if key == NONE:
        if space.lists[own]["length"] == 0:
            for end, partner in ((a, b), (b, a)):
                space.partners[end, 0] += 1
                space.partners[end, space.partners[end, 0]] = partner
        record["next"] = space.queues[size]
        space.queues[size] = connection
        tally["smallest"] = min(tally["smallest"], size)
    for index in range(own, pair + 2):
        entry = space.lists[index]
        length, common = 0, carrier if index == own else carrier | ~carrier
        for slot in range(entry["length"]):
            member = entry["members"][slot]
            if carrier & ~load(space.carriers, member) and length < SLOTS - 1:
                entry["members"][length] = member
                length += 1
                common &= load(space.carriers, member)
            else:
                space.found[member]["kept"] = False
        entry["length"] = length
        store(space.common, index, common if length else carrier)  # not every bit, which Python cannot store

    entry = space.lists[own]
    slot = entry["length"]
    while slot and space.found[entry["members"][slot - 1]]["size"] > size:
        entry["members"][slot] = entry["members"][slot - 1]
        slot -= 1
    entry["members"][slot] = connection
    entry["length"] += 1
    if key != NONE and not entry["waiting"] and not load(space.common, own):
        entry["waiting"], entry["next"] = True, 0
        if tally["first_waiting"]:
            space.lists[tally["last_waiting"]]["next"] = own
        else:
            tally["first_waiting"] = own
        tally["last_waiting"] = own
