"""Up to format 3, a drive cost twice its seconds, a blow had any reach, and a side's return brought back everyone."""

from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from rulescore.core.edits.references import rewrite
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.event import EventKind
from rulescore.core.model.scenario import ClockName, Scenario, SystemName
from rulescore.core.model.steps import HEX, Measure, Price, Shot, Step
from rulescore.core.notation.spelling import respell_event
from rulescore.core.notation.vocabulary import Vocabulary


def drives_in_actions(scenario: Scenario) -> Scenario:
    """The fight with the seconds of each drive given as the Actions that they cost."""

    def in_actions(step: Step) -> Step:
        move = step.move
        if move and move.speed and move.price and scenario.system == SystemName.PHASES:
            return replace(step, move=replace(move, price=Price(Fraction(move.price.actions), "actions")))
        return step

    return rewrite(scenario, step=in_actions)


def blows_within_reach(scenario: Scenario) -> Scenario:
    """The fight with `from 6 ft` on each physical attack that some run of it might begin from further off."""
    doubtful = set()
    for who in scenario.combatants:
        orders = [event.steps for event in scenario.events if who.name in scenario.subjects(event)]
        for steps in (who.plan, *orders):
            for before, step in pairwise([Step(""), *steps]):
                if isinstance(step.act, Shot) and step.act.physical and not _in_reach(scenario, who, before, step.act):
                    doubtful.add(step.act)

    def with_range(step: Step) -> Step:
        if isinstance(step.act, Shot) and step.act in doubtful:
            return replace(step, act=replace(step.act, range=Measure(Fraction(6), "ft")))
        return step

    return rewrite(scenario, step=with_range)


def _in_reach(scenario: Scenario, who: Combatant, before: Step, blow: Shot) -> bool:
    """Whether the blow is sure to pass N4: it follows at once on reaching its target, or the two stay side by side."""
    if blow.range:
        return blow.range.metric <= HEX
    if any(event.position for event in scenario.events):
        return False
    if who.position is None:
        return True
    if blow.target not in scenario.names:
        return False
    target = scenario.combatant(blow.target)
    if target.position is None:
        return True
    if not (before.move and before.move.open_ended and before.quarry == target.name):
        gap = abs(who.position.metric - target.position.metric)
        return gap <= HEX and _stays_put(scenario, who) and _stays_put(scenario, target)
    if who.allocate or any(event.kind == EventKind.DROP for event in scenario.events):
        return False  # the move may not be finished first
    may_be_delayed = scenario.events or target.cover or scenario.clock == ClockName.IMPULSES or before.act
    return _stays_put(scenario, target) or not (may_be_delayed or blow.keep_firing or blow.times > 1)


def _stays_put(scenario: Scenario, who: Combatant) -> bool:
    return not any(step.move and step.move.heading for step in scenario.steps_of(who.name))


def returns_by_name(scenario: Scenario) -> Scenario:
    """The fight with a side's `back up` written for each of its members, if a shot could put anyone down."""
    if not any(isinstance(step.act, Shot) for step in scenario.all_steps()):
        return scenario
    words = Vocabulary.of(scenario)
    events = []
    for event in scenario.events:
        names = scenario.reached_by(event)
        if event.kind == EventKind.UP and names and event.subject not in names:
            events += [respell_event(replace(event, subject=name), words) for name in names]
        else:
            events.append(event)
    return replace(scenario, events=tuple(events))
