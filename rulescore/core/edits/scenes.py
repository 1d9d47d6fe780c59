"""Carrying people from one fight into the next (N7)."""

from collections.abc import Container
from dataclasses import replace

from rulescore.core.edits.play import sheets
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Posture
from rulescore.core.rules.results.timeline import Timeline


def as_they_are(timeline: Timeline) -> tuple[Combatant, ...]:
    """Everyone as they are at the clock, with their wounds and cartridges. They have no plans."""
    return tuple(replace(who, plan=(), allocate=()) for who in sheets(timeline))


def next_scene(timeline: Timeline, names: Container[str], title: str) -> Scenario:
    """A new fight, under the same system and costs, with only those people in it."""
    played = timeline.scenario
    people = tuple(
        replace(who, posture=Posture.STANDING, cover=False, position=None)
        for who in as_they_are(timeline)
        if who.name in names
    )
    return Scenario(title, played.system, played.clock, combatants=people, costs=played.costs)
