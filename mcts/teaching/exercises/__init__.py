"""Exercises made from a seed and marked by the engine, and the lessons that hold them. Start at `exercise.py`."""
