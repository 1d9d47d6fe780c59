"""The lessons' questions, the drills, and exercises from a GM's own scenarios."""

from rulescore.widgets.learn.drills_view import Drills
from rulescore.widgets.learn.exercises_view import Exercises
from rulescore.widgets.learn.lesson import Prediction, Puzzle
from rulescore.widgets.learn.scratch import Debrief, Goal

__all__ = ["Debrief", "Drills", "Exercises", "Goal", "Prediction", "Puzzle"]
