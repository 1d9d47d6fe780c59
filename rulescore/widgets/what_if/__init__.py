"""Questions about a fight. Each widget is one call in a cell, such as `Race(fight)`."""

from .aim import AimOrShoot
from .compare import Compare
from .even_fight import EvenFight
from .exploring import Exploring, QuestionBar, Worked
from .races import BreakEven, Race
from .standing import LeftStanding
from .sweep import Sweep

__all__ = [
    "AimOrShoot",
    "BreakEven",
    "Compare",
    "EvenFight",
    "Exploring",
    "LeftStanding",
    "QuestionBar",
    "Race",
    "Sweep",
    "Worked",
]
