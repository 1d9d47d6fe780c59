"""Widgets for running a fight at the game table."""

from .clock import Clock
from .lately import Ahead, Lately, NearNow
from .newcomer import Newcomer
from .now import Now
from .standings import Standings

__all__ = ["Ahead", "Clock", "Lately", "NearNow", "Newcomer", "Now", "Standings"]
