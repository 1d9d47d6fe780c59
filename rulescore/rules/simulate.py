"""Scenario in, Timeline out."""

from ..model.scenario import Scenario
from .check import checked
from .engine.fight import Fight
from .engine.loop import Loop
from .engine.record import record
from .engine.script import Script
from .timeline import Timeline


def simulate(scenario: Scenario) -> Timeline:
    """Raises ScenarioError if the scenario has mistakes."""
    fight = Fight(Script(checked(scenario)))
    Loop(fight).run()
    return record(fight)
