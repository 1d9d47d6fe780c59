"""Widgets for running a fight at the game table."""

from rulescore.widgets.table.clock_bar import Clock
from rulescore.widgets.table.lately import Ahead, Lately, NearNow
from rulescore.widgets.table.newcomer import Newcomer
from rulescore.widgets.table.next_scene import NextScene
from rulescore.widgets.table.now import Now
from rulescore.widgets.table.standings import Standings

__all__ = ["Ahead", "Clock", "Lately", "NearNow", "Newcomer", "NextScene", "Now", "Standings"]
