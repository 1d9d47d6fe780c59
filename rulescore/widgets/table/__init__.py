"""Run a fight at the game table."""

from .page import Table

__all__ = ["Table"]
