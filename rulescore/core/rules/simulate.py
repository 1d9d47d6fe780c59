"""Scenario in, Timeline out."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from rulescore.core.model.problems import ScenarioError
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Moment
from rulescore.core.rules import facts
from rulescore.core.rules.check import checked
from rulescore.core.rules.engine.fight import Fight
from rulescore.core.rules.engine.loop import Loop
from rulescore.core.rules.engine.record import record
from rulescore.core.rules.engine.script import Script
from rulescore.core.rules.results.timeline import Timeline


def simulate(scenario: Scenario, until: Sequence[Moment] = ()) -> Timeline:
    """Play the fight, to its end or only as far as the earliest of `until`.

    Raises ScenarioError if the scenario has mistakes, or goes against what has been played.
    """
    facts.hold_the_setup(scenario)
    timeline = replay(scenario, until)
    facts.hold_the_run(timeline)
    return timeline


@lru_cache(maxsize=4)
def timeline_of(scenario: Scenario) -> Timeline:
    """`simulate`, remembering the last few, so that an edit and all the widgets that show it share one run."""
    return simulate(scenario)


def replay(scenario: Scenario, until: Sequence[Moment] = ()) -> Timeline:
    """Play the fight without checking it against what has been played at the Table.

    That suits only a correction or a rewind, which then write the record of play afresh.
    """
    script = Script(checked(scenario))
    stop = tuple(trigger for moment in until for trigger in script.triggers(moment, len(scenario.events)))
    fight = Fight(script)
    Loop(fight, stop=stop).run()
    return record(fight)


def with_its_record(scenario: Scenario) -> Scenario:
    """The fight, taken as played up to its clock. One with a mistake is left as it is, until that is mended."""
    with suppress(ScenarioError):
        return facts.played_to(simulate(scenario), scenario.now)
    return scenario


def as_it_stands(scenario: Scenario) -> Scenario:
    """The setup with the changes that events have made by the Table's clock (M7). It is for reading, not running."""
    if scenario.now and scenario.changes:
        with suppress(ScenarioError):
            return timeline_of(scenario).world_at(scenario.now)
    return scenario
