"""What Hex adds to teaching: small boards, the compact trace's numbers, and its own kinds of exercise."""

from mcts.games.hex.teaching import connections, trace
from mcts.teaching.exercises.syllabus import Syllabus

SYLLABUS = Syllabus(
    starts=({"size": 3},), kinds=(trace.KIND, *connections.KINDS), numbering=trace.NUMBERING, slanted=True
)
