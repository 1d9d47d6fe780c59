"""The lessons, the drills, and exercises from a GM's own scenarios."""

from .drills import Drills
from .exercises import Exercises
from .lesson import Lesson

__all__ = ["Drills", "Exercises", "Lesson"]
