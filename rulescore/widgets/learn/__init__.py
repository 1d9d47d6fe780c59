"""The lessons' questions, the drills, and exercises from a GM's own scenarios."""

from .drills import Drills
from .exercises import Exercises
from .lesson import Prediction, Puzzle

__all__ = ["Drills", "Exercises", "Prediction", "Puzzle"]
