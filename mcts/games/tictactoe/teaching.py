"""The whole game is small enough for exercises."""

from mcts.teaching.exercises.syllabus import Syllabus

SYLLABUS = Syllabus(starts=({},))
