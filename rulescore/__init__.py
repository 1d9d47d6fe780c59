"""Rulescore: who gets what done, and when, in a tabletop firefight."""

from rulescore.exports import on_demand

__getattr__, __dir__, __all__ = on_demand(__name__, __file__)
