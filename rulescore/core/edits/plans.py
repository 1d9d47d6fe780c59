"""Changing steps, allocations and events.

An `index` is a place in the roster, and a `position` a place in a plan or among the events: both count from 0.
A step's `number` is as the user sees it: from 1, through their plan and on through the orders that they are given.
An `order` is a step that an event gives someone, and `place` is its position within that event, from 0.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from rulescore.core.edits import enemies, pairing
from rulescore.core.edits.references import follow_label, follow_steps, with_combatant
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.event import Change, Event, EventKind
from rulescore.core.model.problems import MAX_STEPS, Mistake, Played
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Gait, Load, Moment, Price, Step
from rulescore.core.notation import fields
from rulescore.core.notation.event_reader import read_event
from rulescore.core.notation.spelling import respell_event, spelled
from rulescore.core.notation.step_reader import read_step
from rulescore.core.notation.vocabulary import Vocabulary
from rulescore.core.rules.allocation import open_turns
from rulescore.core.rules.facts import present
from rulescore.core.rules.limits import too_many
from rulescore.core.rules.simulate import timeline_of
from rulescore.core.rules.systems import SYSTEMS


def _arranged(scenario: Scenario, index: int, plan: Sequence[tuple[int | None, Step]]) -> Scenario:
    """Give someone a new plan, in which each step is paired with its old position, or None if it is new."""
    if len(plan) > MAX_STEPS:
        raise too_many(len(plan), MAX_STEPS, "steps in a plan")
    who = scenario.combatants[index]
    sources = [source for source, _ in plan]
    allocate = who.allocate
    if sources != list(range(len(who.plan))):
        allocate = _reallocated(scenario, who, sources)
    after = with_combatant(scenario, index, replace(who, plan=tuple(step for _, step in plan), allocate=allocate))

    def moved(number: int) -> int | None:
        if number > len(who.plan):  # an order, which is numbered on from the plan
            return number + len(plan) - len(who.plan)
        if number - 1 in sources:
            return sources.index(number - 1) + 1
        return None

    return follow_steps(scenario, after, who.name, moved)


def _reallocated(
    scenario: Scenario, who: Combatant, sources: Sequence[int | None]
) -> tuple[tuple[int, tuple[int, ...]], ...]:
    """Their allocations (Actions for each step, by Phase), rearranged to match a new plan.

    `sources` gives each new step's old position. A Phase that can still be changed returns to the default if every step
    that had Actions in it was deleted.
    """
    rows = []
    for turn, old in who.allocate:
        shares: dict[int | None, int] = dict(enumerate(old))
        new = tuple(shares.get(source, 0) for source in sources)
        emptied = any(old) and not any(new) and turn in open_turns(scenario)
        if sources and not emptied:
            rows.append((turn, new))
    return tuple(rows)


def at_the_clock(scenario: Scenario, events: Iterable[Event]) -> Scenario:
    """Add these events, timed at the Table's clock."""
    for event in events:
        scenario = append_event(scenario, replace(event, at=Moment(scenario.now)))
    return scenario


def overruling(scenario: Scenario, events: Sequence[Event]) -> Scenario:
    """As `at_the_clock`, but each event replaces any that was given at this same instant and sets the same thing."""
    overruled = set(map(_about, events))
    just_given = (scenario.now, Moment(scenario.now))
    for position, event in reversed(list(enumerate(scenario.events))):
        if (event.given, event.at) == just_given and _about(event) in overruled:
            scenario = delete_event(scenario, position)
    return at_the_clock(scenario, events)


def _about(event: Event) -> object:
    """What an event sets."""
    change = event.change or event.figure
    return event.kind, event.subject, change and change.field


def give_orders(scenario: Scenario, name: str, kind: EventKind, steps: Iterable[Step]) -> Scenario:
    """Give someone orders at the clock. `kind` says whether they replace what is left of the plan, or follow it."""
    return at_the_clock(scenario, [Event("", kind, name, steps=tuple(steps))])


def _is_played_out(scenario: Scenario, index: int) -> bool:
    """Whether it is too late to add to their plan, so that more steps are orders from the clock."""
    who = scenario.combatants[index]
    if who.name not in present(scenario):
        return False
    steps = timeline_of(scenario).lane(who.name).steps
    return all(step.over_by(scenario.now) for step in steps[: len(who.plan)])


def _with_positions(scenario: Scenario, index: int) -> list[tuple[int | None, Step]]:
    """Their plan as (position, step) pairs, ready to be changed and passed to `_arranged`."""
    return list(enumerate(scenario.combatants[index].plan))


def insert_steps(scenario: Scenario, index: int, steps: Iterable[Step], at: int | None = None) -> Scenario:
    """Add steps at a position, or else at the end. After a plan that is played out, they become orders."""
    plan = _with_positions(scenario, index)
    if at is None:
        at = len(plan)
    words = Vocabulary.of(scenario)
    added = [spelled(step, words) for step in steps]
    if at == len(plan) and _is_played_out(scenario, index):
        return give_orders(scenario, scenario.names[index], EventKind.MORE_ORDERS, added)
    plan[at:at] = [(None, step) for step in added]
    return _arranged(scenario, index, plan)


def put_step(scenario: Scenario, index: int, position: int, step: Step) -> Scenario:
    """Replace one step of a plan."""
    plan = _with_positions(scenario, index)
    plan[position] = (position, spelled(step, Vocabulary.of(scenario)))
    return _arranged(scenario, index, plan)


def set_step(scenario: Scenario, index: int, position: int, text: str) -> Scenario:
    """Replace one step of a plan with what was typed."""
    return follow_label(scenario, put_step(scenario, index, position, read_step(text, Vocabulary.of(scenario))))


def set_plans(scenario: Scenario, written: Mapping[int, Sequence[str]]) -> Scenario:
    """Give whole new plans, by index. Steps that are still there keep their allocations and events."""
    words = Vocabulary.of(scenario)
    new_plans = {}
    for index, lines in written.items():
        who = scenario.combatants[index]
        plan = tuple(read_step(line, words) for line in lines)
        first_steps = plan[: len(who.plan)]
        further_steps = plan[len(who.plan) :]
        if further_steps and first_steps == who.plan and _is_played_out(scenario, index):
            scenario = give_orders(scenario, who.name, EventKind.MORE_ORDERS, further_steps)
            continue
        new_plans[index] = plan
        if who.plan != plan and scenario.steps_of(who.name):
            scenario = _arranged(scenario, index, list(zip(pairing.sources(who.plan, plan), plan, strict=True)))
    # `_arranged` renumbers waits, but those in the new plans already use the new numbers. So put them back as written.
    for index, plan in new_plans.items():
        scenario = with_combatant(scenario, index, replace(scenario.combatants[index], plan=plan))
    return scenario


def delete_step(scenario: Scenario, index: int, position: int) -> Scenario:
    plan = _with_positions(scenario, index)
    del plan[position]
    return _arranged(scenario, index, plan)


def move_step(scenario: Scenario, index: int, position: int, to: int) -> Scenario:
    plan = _with_positions(scenario, index)
    plan.insert(max(0, to), plan.pop(position))
    return _arranged(scenario, index, plan)


def give_time(scenario: Scenario, name: str, number: int, price: Price) -> Scenario:
    """State the time that their dodge or load takes. Phases cannot work that out, and Rounds do not read it."""
    step = scenario.steps_of(name)[number - 1]
    if step.move and step.move.gait == Gait.DODGE and not step.move.price:
        step = replace(step, move=replace(step.move, price=price))
    elif isinstance(step.act, Load):
        step = replace(step, act=replace(step.act, phase_price=price))
    return put_numbered_step(scenario, name, number, step)


def allocate(scenario: Scenario, index: int, turn: int, allowances: Sequence[int] | None) -> Scenario:
    """Fix the most Actions that each step may take in a Phase or, with None, give it back to the default."""
    who = scenario.combatants[index]
    system = SYSTEMS[scenario.system]
    if who.name in present(scenario) and turn < open_turns(scenario).start:
        raise Played(f"{who.name}’s {system.turn_name(turn)}", Fraction(system.clock(scenario).start(turn)))
    rows = {other: row for other, row in who.allocate if other != turn}
    if allowances is not None:
        rows[turn] = tuple(allowances)
    return with_combatant(scenario, index, replace(who, allocate=tuple(sorted(rows.items()))))


def set_conditions(scenario: Scenario, names: Iterable[str]) -> Scenario:
    """Set the conditions that apply to every shot."""
    conditions = fields.read_shared_conditions(names)
    if scenario.now:
        return at_the_clock(scenario, [Event("", EventKind.CHANGE, change=Change("conditions", conditions))])
    return replace(scenario, conditions=conditions)


def set_feud(scenario: Scenario, pair: tuple[str, ...], fighting: bool) -> Scenario:
    """Have two parties fight each other, or not."""
    if scenario.now:
        change = Change("fights" if fighting else "stops fighting", pair[1])
        return at_the_clock(scenario, [Event("", EventKind.CHANGE, pair[0], change=change)])
    return enemies.rewritten(scenario, pair, fighting)


def _spelled_event(scenario: Scenario, event: Event) -> Event:
    """The event, with text that says what it means."""
    words = Vocabulary.of(scenario)
    if read_event(event.text, words).dated_as(event) == event:
        return event
    return respell_event(event, words)


def append_event(scenario: Scenario, event: Event, at_the_table: bool = False) -> Scenario:
    """Add an event. During play, one that is timed at the clock or given `at_the_table` goes in the log."""
    if scenario.in_play and (at_the_table or event.at == Moment(scenario.now)):
        event = replace(event, given=scenario.now)
    events = (*scenario.events, _spelled_event(scenario, event))
    if event.joined:  # a side's orders are numbered among the steps of all who are ever on it
        return _with_events(scenario, list(enumerate(events)))
    return replace(scenario, events=events)


def _with_events(scenario: Scenario, events: Sequence[tuple[int, Event]]) -> Scenario:
    """The scenario with these events, each paired with its old position. References to their orders are renumbered."""
    after = replace(scenario, events=tuple(event for _, event in events))
    for name in scenario.names:
        old = _order_numbers(scenario, name, range(len(scenario.events)), scenario)
        new = _order_numbers(after, name, [position for position, _ in events], scenario)
        if old or new:
            moved = {number: number for number in range(1, len(scenario.combatant(name).plan) + 1)}
            moved |= {old[order]: new[order] for order in old.keys() & new.keys()}
            after = follow_steps(scenario, after, name, moved.get)
    return after


def _order_numbers(
    scenario: Scenario, name: str, positions: Iterable[int], before: Scenario
) -> dict[tuple[int, int | None], int]:
    """The step number of each of someone's orders. `positions` says where each event was `before` the edit.

    The key says which order it was then: its event's position, and its place in that event (None if it is new).
    """
    numbers = {}
    number = len(scenario.combatant(name).plan)
    for position, event in zip(positions, scenario.events, strict=True):
        if event.steps and name in scenario.subjects(event):
            for source in pairing.sources(before.events[position].steps, event.steps):
                number += 1
                numbers[position, source] = number
    return numbers


def put_event(scenario: Scenario, position: int, event: Event) -> Scenario:
    """Replace one event."""
    events = list(enumerate(scenario.events))
    events[position] = (position, _spelled_event(scenario, event.dated_as(scenario.events[position])))
    return _with_events(scenario, events)


def set_event(scenario: Scenario, position: int, text: str) -> Scenario:
    """Replace one event with what was typed."""
    return follow_label(scenario, put_event(scenario, position, read_event(text, Vocabulary.of(scenario))))


def put_numbered_step(scenario: Scenario, name: str, number: int, step: Step) -> Scenario:
    """Replace one of their steps, whether it is in their plan or in orders given later."""
    index = scenario.index_of(name)
    who = scenario.combatants[index]
    place = number - 1
    if place < len(who.plan):
        return put_step(scenario, index, place, step)
    place -= len(who.plan)
    for position, event in enumerate(scenario.events):
        if who.name in scenario.subjects(event):
            if place < len(event.steps):
                steps = (*event.steps[:place], step, *event.steps[place + 1 :])
                return put_event(scenario, position, replace(event, steps=steps))
            place -= len(event.steps)
    raise Mistake(f"{who.name} has no step {number}", "Choose one of their steps.")


def go_on(scenario: Scenario, name: str, figure: Change) -> Scenario:
    """Change a figure of their shot under way, from the clock."""
    return overruling(scenario, [Event("", EventKind.GO_ON, name, figure=figure)])


def delete_event(scenario: Scenario, position: int) -> Scenario:
    return delete_events(scenario, [position])


def delete_events(scenario: Scenario, positions: Collection[int]) -> Scenario:
    kept = [(position, event) for position, event in enumerate(scenario.events) if position not in positions]
    return _with_events(scenario, kept)


def move_event(scenario: Scenario, position: int, to: int) -> Scenario:
    events = list(enumerate(scenario.events))
    events.insert(max(0, to), events.pop(position))
    return _with_events(scenario, events)
