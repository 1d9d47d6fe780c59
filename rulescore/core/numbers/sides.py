"""Changing a whole side: how many they are, and how far off."""

from dataclasses import replace
from fractions import Fraction

from rulescore.core.edits import parties, plans, roster
from rulescore.core.edits.references import follow_name
from rulescore.core.model.problems import MAX_COMBATANTS, Mistake
from rulescore.core.model.scenario import Event, EventKind, Scenario
from rulescore.core.model.steps import METRES_IN, UNTIMED, Measure, Moment, Shot, Step
from rulescore.core.rules.facts import present
from rulescore.core.rules.limits import too_many
from rulescore.core.rules.simulate import simulate

NOT_COPIED = (EventKind.MARK, EventKind.DOWN)
COPIES = "More are copies. A standing order at someone goes on to their copies, and a single shot does not."


def set_size(scenario: Scenario, side: str, size: int) -> Scenario:
    """More are copies of those there are, each in turn. Fewer leaves out the last."""
    names = scenario.members(side)
    if size < 1:
        raise Mistake(f"a side cannot have {size} combatants", "Give 1 or more.")
    if (total := len(scenario.names) + size - len(names)) > MAX_COMBATANTS:
        raise too_many(total, MAX_COMBATANTS, "combatants")
    if size > len(names):
        return _reinforced(scenario, [names[place % len(names)] for place in range(size - len(names))])
    for place, name in reversed(list(enumerate(names))[size:]):
        scenario = _without(scenario, name, stand_in=names[place % size])
    return scenario


def least_size(scenario: Scenario, side: str) -> int:
    """The last go first, and nobody can go who has been in the fight."""
    here = present(scenario)
    return max((size for size, name in enumerate(scenario.members(side), 1) if name in here), default=1)


def _reinforced(scenario: Scenario, models: list[str]) -> Scenario:
    """A copy also arrives, hides and gets orders when its model does."""
    scenario = parties.opened(scenario, map(scenario.side_of, models))
    larger = roster.enlist(scenario, [scenario.combatant(name) for name in models])
    copies: dict[str, list[str]] = {}
    for model, copy in zip(models, larger.names[len(scenario.names) :], strict=True):
        copies.setdefault(model, []).append(copy)
        for event in _events_of(scenario, model):
            at = replace(event.at, who=copy) if event.at.who == model else event.at
            larger = plans.append_event(larger, replace(event, subject=copy, at=at))
    return _firing_on(larger, copies)


def _events_of(scenario: Scenario, model: str) -> list[Event]:
    """During play a copy arrives at the clock, with the orders that its model has had by then."""
    own = [event for event in scenario.events if event.subject == model and event.kind not in NOT_COPIED]
    if model not in present(scenario):
        return own
    played = scenario.play.happened
    ahead = [event for event in own if event not in played]
    orders = [replace(event, at=Moment(scenario.now)) for event in own if event.steps and event in played]
    return [Event("", EventKind.ARRIVE, model, Moment(scenario.now)), *orders, *ahead]


def _firing_on(scenario: Scenario, copies: dict[str, list[str]]) -> Scenario:
    """Each standing order at a model is followed by the same order at each of its copies."""
    results = simulate(scenario).steps if scenario.now else ()
    over = {(step.combatant, step.step) for step in results if step.over_by(scenario.now)}

    def further(name: str, number: int, step: Step) -> list[Step]:
        if (name, number) in over or not isinstance(step.act, Shot) or not step.act.keep_firing:
            return []
        return [replace(step, act=replace(step.act, target=copy)) for copy in copies.get(step.target or "", ())]

    # From the last step back, so that the numbers of those still to be looked at stay as they are.
    for position in reversed(range(len(scenario.events))):
        event = scenario.events[position]
        for name in scenario.subjects(event)[:1]:
            numbered = enumerate(event.steps, len(scenario.steps_of(name, position)) + 1)
            steps = tuple(each for number, step in numbered for each in (step, *further(name, number, step)))
            if steps != event.steps:
                scenario = plans.put_event(scenario, position, replace(event, steps=steps))
    for index, who in enumerate(scenario.combatants):
        for number in range(len(who.plan), 0, -1):
            if orders := further(who.name, number, scenario.combatants[index].plan[number - 1]):
                scenario = plans.insert_steps(scenario, index, orders, number)
    return scenario


def _without(scenario: Scenario, name: str, stand_in: str) -> Scenario:
    """Whoever aimed at them or waited for them turns to `stand_in`. Events tied to their steps go too.

    A mark that only they brought on is left to the GM.
    """
    marks = scenario.marks
    for position, event in reversed(list(enumerate(scenario.events))):
        if event.at.who == name:
            scenario = plans.delete_event(scenario, position)
    scenario = roster.remove(scenario, scenario.index_of(name))
    for key in sorted(marks.keys() - scenario.marks.keys()):
        scenario = plans.append_event(scenario, Event("", EventKind.MARK, marks[key], UNTIMED))
    return follow_name(scenario, name, stand_in)


def extent(scenario: Scenario, names: tuple[str, ...]) -> tuple[Fraction, Fraction] | None:
    """The lowest and highest of their positions, in metres, if any has one."""
    places = [position.metric for name in names if (position := scenario.combatant(name).position)]
    return (min(places), max(places)) if places else None


def shifted(scenario: Scenario, names: tuple[str, ...], metres: Fraction) -> Scenario:
    """Each keeps their own unit."""
    people = []
    for who in scenario.combatants:
        if who.name in names and (old := who.position):
            who = replace(who, position=Measure(old.amount + metres / METRES_IN[old.unit], old.unit))
        people.append(who)
    return replace(scenario, combatants=tuple(people))
