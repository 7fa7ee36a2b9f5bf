"""Each phase in words, with the numbers put in."""

import math
from dataclasses import dataclass

from mcts.engine import MoveAnalysis, Parameters, Scoring
from mcts.game import Facts
from mcts.teaching.iteration import Backpropagation, Choice, Counts, Expansion, Iteration, Line, Simulation

TIE = 1e-6
LISTED = 12  # moves that a sentence names


@dataclass(frozen=True)
class Explanation:
    """Some sentences, and perhaps a table."""

    text: str
    columns: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()
    chosen: int | None = None
    """The row to stress."""
    note: str = ""


def explain(
    iteration: Iteration, facts: Facts, parameters: Parameters, depth: int | None = None
) -> Explanation:
    """The last phase that has run. For a selection, the choice at `depth`, by default the most telling."""
    if iteration.backpropagation:
        return explain_backpropagation(iteration.backpropagation, facts, parameters)
    if iteration.simulation:
        return explain_simulation(iteration.simulation, facts, parameters)
    if iteration.expansion:
        return explain_expansion(iteration.expansion, facts, parameters)
    choice = iteration.selection[iteration.telling_choice if depth is None else depth]
    return explain_choice(choice, facts, parameters)


def place(line: Line) -> str:
    return " › ".join(line) or "the root"


def short_place(line: Line) -> str:
    return place(line) if len(line) <= 3 else f"… › {place(line[-2:])}"


def possessive(name: str) -> str:
    return f"{name}'" if name.endswith("s") else f"{name}'s"


def listing(moves: list[str]) -> str:
    if len(moves) > LISTED:
        return f"{', '.join(moves[:LISTED])} and {len(moves) - LISTED} more"
    return f"{', '.join(moves[:-1])} and {moves[-1]}" if len(moves) > 1 else moves[0]


def decimals(choice: Choice) -> int:
    """Enough to tell the winner from the runner-up."""
    gaps = [choice.chosen.score - each.score for each in choice.candidates]
    least = min((gap for gap in gaps if gap > TIE), default=1.0)
    return 2 if least >= 0.01 else 3 if least >= 0.001 else 4


def _own_mean(move: MoveAnalysis, counts: Counts, p: Parameters) -> str:
    if counts.visits and p.backup == "average":
        return str(counts)
    if p.rave:
        return f"{move.value if counts.visits else 0:.3f}"
    return f"{move.estimate:.3f}"


def arithmetic(move: MoveAnalysis, counts: Counts, choice: Choice, p: Parameters) -> tuple[str, str, str]:
    """The formula with the numbers put in, its two terms, and the score."""
    if move.ruled_out:
        return "ruled out by the game's analysis", "", ""
    if move.score == math.inf:
        return "not tried yet", "", "∞"
    if move.score == -math.inf:
        return "has dropped out" if move.merit == -math.inf else "has had its turn", "", ""
    digits = decimals(choice)
    if move.proven and p.solver and not move.bonus and p.selection != "gumbel":
        return "proven, so no bonus", "", f"{max(move.score, 0):.{digits}f}"
    parts = f"= {move.score - move.bonus:.{digits}f} + {move.bonus:.{digits}f} ="
    if not Scoring(p).adds_bonus:
        parts = "="
    return Scoring(p).sum(move, _own_mean(move, counts, p), choice.total), parts, f"{move.score:z.{digits}f}"


def verdict(choice: Choice, facts: Facts, p: Parameters) -> str:
    """Why this move won."""
    move, chosen = choice.move, choice.chosen
    if choice.reason == "dice":
        return (
            f"The dice give {move}, which has a chance of {chosen.prior:.1%}. Rolls are drawn, never chosen."
        )
    order = "the first in move order" if p.ties == "first" else "the next in a random order"
    plain = {
        "only": f"{move} is {possessive(facts.players[choice.player])} only move.",
        "untried": f"Untried moves come before any score, and {move} is {order}.",
        "fewest": f"{move} has the fewest visits: the moves take turns.",
        "random": f"{move} is picked at random.",
        "wins": f"{move} is followed, because it wins.",
    }
    if choice.reason in plain:
        return plain[choice.reason]
    digits, rivals = decimals(choice), [each for each in choice.candidates if each.move != move]
    score, second = f"{chosen.score:.{digits}f}", max(rivals, key=lambda each: each.score)
    if tied := [each.move for each in rivals if chosen.score - each.score <= TIE and not each.proven]:
        return f"{move} ties with {listing(tied)} at {score}, and is {order}."
    if p.selection == "gumbel":
        if chosen.noise is None:
            return f"{move} is furthest behind the share of the visits that the improved policy gives it."
        if second.score == -math.inf:
            return f"{move} is the last candidate of the halving that is still to have this turn."
        return f"Of the halving's candidates that are still to have this turn, {move} has the highest score."
    if second.ruled_out:
        return f"{move} is the only move that is not ruled out."
    highest = f"{move} has the highest score, {score} against {second.score:.{digits}f} for {second.move}."
    if not Scoring(p).adds_bonus:
        return highest
    leader = max(rivals, key=lambda each: each.score - each.bonus)
    exploring = leader.score - leader.bonus > chosen.score - chosen.bonus + TIE
    cause = (
        f"{leader.move} has a better mean, but the bonus makes up for it: exploration"
        if exploring
        else "No move has a better mean: exploitation"
    )
    return f"{highest} {cause}."


def explain_choice(choice: Choice, facts: Facts, p: Parameters) -> Explanation:
    pairs = list(zip(choice.candidates, choice.counts, strict=True))
    text, note = verdict(choice, facts, p), ""
    columns: tuple[str, ...]
    rows: list[tuple[str, ...]]
    if choice.reason == "dice":
        columns = "roll", "chance", "visits so far"
        rows = [(move.move, f"{move.prior:.1%}", str(move.visits)) for move, _ in pairs]
    elif not Scoring(p).uses_means:
        columns = "move", f"{possessive(facts.players[choice.player])} wins/visits"
        rows = [(move.move, str(counts)) for move, counts in pairs]
    else:
        if len(pairs) > LISTED:
            pairs.sort(key=lambda pair: (pair[0].move != choice.move, -pair[0].score))
        columns = "move", Scoring(p).formula, "", "score"
        rows = [(move.move, *arithmetic(move, counts, choice, p)) for move, counts in pairs]
        note = _key(choice, facts, p)
        if p.selection == "gumbel":  # σ and π′ come from these
            columns = (columns[0], "wins/visits", _gumbel_formula(choice, p), *columns[2:])
            rows = [(row[0], str(counts), *row[1:]) for row, (_, counts) in zip(rows, pairs, strict=True)]
    chosen = [move.move for move, _ in pairs].index(choice.move)
    return Explanation(text, columns, tuple(rows), chosen, note)


def _gumbel_formula(choice: Choice, p: Parameters) -> str:
    at_root, below = Scoring(p).gumbel_formulas
    return below if choice.chosen.noise is None else at_root


def _key(choice: Choice, facts: Facts, p: Parameters) -> str:
    counted = "the root" if p.bonus_visits == "root" else place(choice.at)
    if p.selection == "gumbel":
        halving = choice.chosen.noise is not None
        own = (
            "noise: drawn once for each move"
            if halving
            else "n: the move's visits; Σn: those of all the moves"
        )
        used = [line for line in Scoring(p).key if not (halving and line.startswith("π′"))]
        return "; ".join([own, *used]) + "."
    parts = [
        f"mean: {possessive(facts.players[choice.player])} "
        + ("wins/visits" if p.backup == "average" else "value, backed up from the children")
        + ", with rewards scaled to run from 0 to 1" * (facts.reward_range != (0, 1)),
        f"N: the visits of {counted}" + " in worlds that offered the move" * facts.hides,
        "n: the move's visits",
        *Scoring(p).key,
    ]
    return "; ".join(parts) + "."


def explain_expansion(expansion: Expansion, facts: Facts, p: Parameters) -> Explanation:
    leaf, added, choice = place(expansion.leaf), expansion.added, expansion.choice
    if not added:
        cause = {
            "unvisited": f"{leaf} has no visits yet, so it is simulated as it is",
            "over": f"the game is over at {leaf}",
            "proven": f"the result at {leaf} is proven",
            "young": f"{leaf} needs {p.expand_after} visits before it gets children",
            "deep": "the tree may grow no deeper",
            "recurs": f"the walk has come round to a state that it passed before, at {leaf}",
            "other": f"in this world it is another player's turn at {leaf}",
        }.get(expansion.obstacle, "the tree has reached the memory cap")
        return Explanation(f"Nothing is added: {cause}.")
    parent, moves = place(added[0][:-1]), [line[-1] for line in added]
    noun = "child" if len(moves) == 1 else "children"
    sentences = [f"{parent[0].upper() + parent[1:] if len(added[0]) == 1 else parent} gets"]
    sentences.append(f"{'a' if len(moves) == 1 else len(moves)} new {noun}, at 0/0: {listing(moves)}.")
    if expansion.wins:
        sentences.append(f"Proven, because it wins at once: {listing(list(expansion.wins))}.")
    if choice is None:
        return Explanation(" ".join([*sentences, *["Each is simulated."] * (expansion.leaf not in added)]))
    table = explain_choice(choice, facts, p)
    text = " ".join([*sentences, table.text])
    if choice.reason in ("score", "dice"):
        return Explanation(text, table.columns, table.rows, table.chosen, table.note)
    return Explanation(text)


def result(rewards: tuple[float, ...], facts: Facts) -> str:
    """Who won, or else what each player gets."""
    if len(rewards) > 1 and sorted(rewards) == [0.0] * (len(rewards) - 1) + [1.0]:
        return f"{facts.players[rewards.index(1.0)]} wins"
    pairs = zip(facts.players, rewards, strict=True)
    return ", ".join(f"{facts.reward(reward):.3g} for {name}" for name, reward in pairs)


def _explain_evaluation(simulation: Simulation, facts: Facts) -> Explanation:
    start, outcome, priors = place(simulation.start), result(simulation.rewards, facts), simulation.priors
    if not priors:
        return Explanation(f"The tree has no room for the dice after {start}, which end the game: {outcome}.")
    text = (
        f"There is no playout. The network judges {start}: {outcome}. "
        "It also gives each move a prior, which guides selection from there."
    )
    rest = (
        f"and {len(priors) - LISTED} more, with {sum(prior for _, prior in priors[LISTED:]):.1%} among them"
    )
    rows = tuple((move, f"{prior:.1%}") for move, prior in priors[:LISTED])
    return Explanation(text, ("move", "prior"), rows, note=rest * (len(priors) > LISTED))


def explain_simulation(simulation: Simulation, facts: Facts, p: Parameters) -> Explanation:
    start, moves, outcome = place(simulation.start), simulation.moves, result(simulation.rewards, facts)
    how = {"random": "random", "biased": "heuristic", "expert": "expert"}[p.policy]
    played = f"{len(moves)} {how} move{'' if len(moves) == 1 else 's'}{' and rolls' * facts.chance}"
    if simulation.ending == "proven":
        work = "evaluation" if simulation.judged else "playout"
        return Explanation(f"No {work} is needed, because {start} is proven: {outcome}.")
    if simulation.ending == "estimated" and simulation.judged:
        return _explain_evaluation(simulation, facts)
    if simulation.ending == "estimated":
        text = f"From {start} the playout stops after {played}, and the game estimates the result"
    elif moves:
        text = f"From {start} the game is played out with {played}"
    else:
        text = f"The game is already over at {start}"
    if p.playouts > 1:
        text += f". That is the last of {p.playouts} playouts, whose mean is used"
    text += f": {outcome}." + " These moves are outside the tree, and are not kept." * bool(moves)
    numbered = "  ".join(f"{number}.\u00a0{move}" for number, move in enumerate(moves, 1))
    if not simulation.siblings:
        return Explanation(text, note=numbered)
    rows = tuple((move, f"{reward:.3g}") for move, reward in simulation.siblings)
    columns = "child", f"result for {facts.players[simulation.player]}"
    chosen = [move for move, _ in rows].index(simulation.start[-1])
    return Explanation(f"Every new child is simulated; one is shown. {text}", columns, rows, chosen, numbered)


def explain_backpropagation(backed_up: Backpropagation, facts: Facts, p: Parameters) -> Explanation:
    text = "Each node on the path gains a visit, and adds the result for the player who moved into it."
    if p.expansion == "all_simulated":
        text += " That happens once for each child that was simulated."
    if facts.chance:
        text += f" A roll is nobody's move, so it counts for {facts.players[0]}."
    if p.backup != "average":
        text += " Its value is then worked out again from its children."
    rows = []
    for line, player, before, after, proved in backed_up.updates:
        proof = ", now proven" * proved
        if player is None:
            rows.append(("the root", "visits only", str(before.visits), f"→ {after.visits}{proof}"))
        else:
            gain = f"{facts.players[player]} +{after.wins - before.wins:.3g}"
            rows.append((short_place(line), gain, str(before), f"→ {after}{proof}"))
    changes = [f"{move} {before:.3f} → {after:.3f}" for move, before, after in backed_up.credited]
    note = (
        f"RAVE also credits the moves made later in this game. At the root: {listing(changes)}."
        if changes
        else ""
    )
    return Explanation(text, ("node", "whose wins", "before", "after"), tuple(rows), note=note)
