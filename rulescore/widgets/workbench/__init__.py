"""Enter combatants, slide their Actions and watch the fight unfold."""

from .page import Workbench

__all__ = ["Workbench"]
