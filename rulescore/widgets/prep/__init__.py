"""From the group's spreadsheet to a printed encounter."""

from rulescore.widgets.prep.action_table import ActionTable
from rulescore.widgets.prep.combat_actions import CombatActions
from rulescore.widgets.prep.handouts import Handouts
from rulescore.widgets.prep.roster_grid import Roster

__all__ = ["ActionTable", "CombatActions", "Handouts", "Roster"]
