"""Questions about a fight. Each widget is one call in a cell, such as `Race(fight)`."""

from rulescore.what_if.lens import Lens
from rulescore.widgets.what_if.aim_view import AimOrShoot
from rulescore.widgets.what_if.compare_view import Compare
from rulescore.widgets.what_if.even_fight_view import EvenFight
from rulescore.widgets.what_if.question_bar import QuestionBar
from rulescore.widgets.what_if.race_view import BreakEven, Race
from rulescore.widgets.what_if.survival_view import LeftStanding
from rulescore.widgets.what_if.sweep_view import Sweep

__all__ = [
    "AimOrShoot",
    "BreakEven",
    "Compare",
    "EvenFight",
    "LeftStanding",
    "Lens",
    "QuestionBar",
    "Race",
    "Sweep",
]
