"""From the group's spreadsheet to a printed encounter."""

from .action_table import ActionTable
from .combat_actions import CombatActions
from .handouts import Handouts
from .roster import Roster

__all__ = ["ActionTable", "CombatActions", "Handouts", "Roster"]
