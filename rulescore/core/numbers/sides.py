"""Changing a whole side: how many they are, and how far off."""

from dataclasses import replace
from fractions import Fraction
from itertools import cycle, islice

from rulescore.core.edits import parties, plans, roster
from rulescore.core.edits.references import follow_name
from rulescore.core.model.event import Event, EventKind
from rulescore.core.model.problems import MAX_COMBATANTS, Mistake
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import METRES_IN, UNTIMED, Measure, Moment, Reference, Shot, Step
from rulescore.core.rules.facts import present
from rulescore.core.rules.limits import too_many
from rulescore.core.rules.simulate import as_it_stands, timeline_of

NOT_COPIED = (EventKind.MARK, EventKind.DOWN)
COPIES = "Extra people are copies. Whoever keeps firing at someone goes on to their copies too."


def set_size(scenario: Scenario, side: str, size: int) -> Scenario:
    """The scenario with `size` combatants on the side.

    It grows by copying each of its members in turn, and shrinks by removing the last ones.
    """
    names = as_it_stands(scenario).members(side)
    if size < 1:
        raise Mistake(f"a side cannot have {size} combatants", "Give 1 or more.")
    more = size - len(names)
    total = len(scenario.names) + more
    if total > MAX_COMBATANTS:
        raise too_many(total, MAX_COMBATANTS, "combatants")
    if more > 0:
        return _reinforced(scenario, list(islice(cycle(names), more)))
    for place in reversed(range(size, len(names))):
        scenario = _without(scenario, names[place], stand_in=names[place % size])
    return scenario


def least_size(scenario: Scenario, side: str) -> int:
    """The smallest size for the side. Members are removed from the end, but never one who has been in the fight."""
    here = present(scenario)
    return max((size for size, name in enumerate(as_it_stands(scenario).members(side), 1) if name in here), default=1)


def _reinforced(scenario: Scenario, models: list[str]) -> Scenario:
    """The scenario with a copy of each of the `models`. A copy arrives, hides and gets orders when its model does."""
    people = list(map(as_it_stands(scenario).combatant, models))
    scenario = parties.with_events_split(scenario, (who.side for who in people))
    larger = roster.enlist(scenario, people)
    copies: dict[str, list[str]] = {}
    newcomers = larger.names[len(scenario.names) :]
    for model, copy in zip(models, newcomers, strict=True):
        copies.setdefault(model, []).append(copy)
        for event in _events_of(scenario, model):
            at = event.at
            if at.who == model:
                at = replace(at, who=copy)
            larger = plans.append_event(larger, replace(event, subject=copy, at=at), at_the_table=True)
    return _firing_on(larger, copies)


def _events_of(scenario: Scenario, model: str) -> list[Event]:
    """The events that a copy takes over. In play it arrives at the clock, with the orders that its model has had."""
    own = [event for event in scenario.events if event.subject == model and event.kind not in NOT_COPIED]
    own = [event for event in own if event.cancelled is None]
    if model not in present(scenario):
        return own
    played = scenario.play.happened
    ahead = [event for event in own if event not in played]
    orders = [replace(event, at=Moment(scenario.now)) for event in own if event.steps and event in played]
    return [Event("", EventKind.ARRIVE, model, Moment(scenario.now)), *orders, *ahead]


def _firing_on(scenario: Scenario, copies: dict[str, list[str]]) -> Scenario:
    """The scenario with each "keep firing at X" followed by the same order at each of X's `copies`.

    A single shot at X is not repeated at the copies.
    """
    finished_steps = set()
    if scenario.now:
        finished_steps = {
            (step.combatant, step.step) for step in timeline_of(scenario).steps if step.over_by(scenario.now)
        }

    def added_orders(name: str, number: int, step: Step) -> list[Step]:
        """The orders to add after one of someone's steps."""
        if (name, number) in finished_steps or not isinstance(step.act, Shot) or not step.act.keep_firing:
            return []
        return [replace(step, act=replace(step.act, target=copy)) for copy in copies.get(step.target or "", ())]

    # Adding a step renumbers those after it, so work backwards: the events' orders first, and then the plans.
    for position in reversed(range(len(scenario.events))):
        event = scenario.events[position]
        subjects = scenario.subjects(event)
        if not subjects:
            continue
        name = subjects[0]  # a side's orders are the same for all of it
        steps = []
        for number, step in enumerate(event.steps, len(scenario.steps_of(name, position)) + 1):
            steps += [step, *added_orders(name, number, step)]
        if len(steps) > len(event.steps):
            scenario = plans.put_event(scenario, position, replace(event, steps=tuple(steps)))
    for index, who in enumerate(scenario.combatants):
        for number in range(len(who.plan), 0, -1):
            if orders := added_orders(who.name, number, scenario.combatants[index].plan[number - 1]):
                scenario = plans.insert_steps(scenario, index, orders, number)
    return scenario


def _without(scenario: Scenario, name: str, stand_in: str) -> Scenario:
    """The scenario without them. Whoever aimed at them or waited for them turns to `stand_in`.

    Events tied to them go too, and a mark that only they brought on is left to the GM.
    """
    marks = scenario.marks
    for position, event in reversed(list(enumerate(scenario.events))):
        if Reference(name) in event.at.references:
            scenario = plans.delete_event(scenario, position)
    scenario = roster.remove(scenario, scenario.index_of(name))
    for key in sorted(marks.keys() - scenario.marks.keys()):
        scenario = plans.append_event(scenario, Event("", EventKind.MARK, marks[key], UNTIMED))
    return follow_name(scenario, name, stand_in)


def shifted(scenario: Scenario, names: tuple[str, ...], metres: Fraction) -> Scenario:
    """The scenario with those combatants that much further along the line. Each position keeps its own unit."""
    people = []
    for who in scenario.combatants:
        if who.name in names and who.position:
            unit = who.position.unit
            who = replace(who, position=Measure(who.position.amount + metres / METRES_IN[unit], unit))
        people.append(who)
    return replace(scenario, combatants=tuple(people))
