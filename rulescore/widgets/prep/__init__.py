"""From the group's spreadsheet to a printed encounter."""

from .page import Prep

__all__ = ["Prep"]
