"""Rulescore: who gets what done, and when, in a tabletop firefight."""

from .api import simulate
from .campaign.library import example
from .files.scenario_reader import load, loads
from .files.scenario_writer import dumps, save
from .questions import aim_chances, best_split, break_even, compare, race, sweep, vary
from .rules.problems import ScenarioError
from .rules.scenario import Scenario
from .rules.timeline import Timeline

__all__ = [
    "Scenario",
    "ScenarioError",
    "Timeline",
    "aim_chances",
    "best_split",
    "break_even",
    "compare",
    "dumps",
    "example",
    "load",
    "loads",
    "race",
    "save",
    "simulate",
    "sweep",
    "vary",
]
