"""The lessons' questions, the drills, and exercises from a GM's own scenarios."""

from rulescore.widgets.learn.character_view import Character
from rulescore.widgets.learn.drills_view import Drills
from rulescore.widgets.learn.exercises_view import Exercises
from rulescore.widgets.learn.lesson import Prediction, Puzzle
from rulescore.widgets.learn.play_view import Play
from rulescore.widgets.learn.scratch import Debrief, Goal

__all__ = ["Character", "Debrief", "Drills", "Exercises", "Goal", "Play", "Prediction", "Puzzle"]
