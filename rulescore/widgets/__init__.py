"""Widgets that stand alone. Each is one call in a cell, and those on the same live scenario follow each other."""

from rulescore.exports import on_demand

__getattr__, __dir__, __all__ = on_demand(__name__, __file__)
