"""What the review says about a position."""

from desktop.features.review.session import Review
from mcts.game import Headline


def signed(headline: Headline, change: float) -> str:
    return f"{'−' if change < 0 else '+'}{headline.format(abs(change))}"


def remark(review: Review, side: int) -> str:
    """On what was played from the position on the board."""
    index = review.index
    if index is None:
        return "This position is not on the line that was reviewed." if review.line else ""
    if index >= len(review.assessments):
        done = f"{len(review.assessments)} of {len(review.line)} positions"
        return f"Reviewing: {done} are done." if review.running else f"The review was stopped after {done}."
    found, facts = review.assessments[index], review.line[index].position.facts
    headline, move = facts.headline, review.line[index + 1].move if index + 1 < len(review.line) else None
    if move is None:
        return f"{headline.label} for {facts.players[side]} here: {headline.format(found.values[side])}."
    if found.luck is not None:
        luck = signed(headline, found.luck[side])
        return f"{index + 1}. The dice gave {move}: luck of {luck} for {facts.players[side]}."
    assert found.analysis is not None
    played = f"{index + 1}. {facts.players[found.analysis.player]} played {move}"
    if found.mistake:
        return f"{played}, a mistake ({signed(headline, -found.loss)}). Better: {found.analysis.best}."
    if len(found.analysis.moves) == 1:
        return f"{played}, the only move."
    if move == found.analysis.best:
        return f"{played}, as the search would."
    return f"{played}, about as good as the search's {found.analysis.best}."
