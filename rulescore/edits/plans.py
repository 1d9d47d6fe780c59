"""Changing steps, allocations and events."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from ..files.event_notation import read_event
from ..files.notation import read_step, read_steps
from ..files.spelling import respell, respell_event
from ..files.vocabulary import Vocabulary
from ..rules.check import too_many
from ..rules.problems import MAX_STEPS
from ..rules.scenario import Event, Scenario
from ..rules.steps import Load, Price, Step
from .references import follow_steps, with_combatant


def _arranged(scenario: Scenario, index: int, plan: Sequence[tuple[int | None, Step]]) -> Scenario:
    """`plan` pairs each step with its old position, or None if it is new."""
    if len(plan) > MAX_STEPS:
        raise too_many(len(plan), MAX_STEPS, "steps in a plan")
    who = scenario.combatants[index]
    sources = [source for source, _ in plan]
    allocate = who.allocate
    if sources != list(range(len(who.plan))):
        allocate = tuple(
            (turn, tuple(row[old] if old is not None and old < len(row) else 0 for old in sources))
            for turn, row in who.allocate
            if plan
        )
    after = with_combatant(scenario, index, replace(who, plan=tuple(step for _, step in plan), allocate=allocate))

    def moved(number: int) -> int | None:
        if number > len(who.plan):
            return number + len(plan) - len(who.plan)
        return sources.index(number - 1) + 1 if number - 1 in sources else None

    return follow_steps(scenario, after, who.name, moved)


def _numbered(scenario: Scenario, index: int) -> list[tuple[int | None, Step]]:
    return list(enumerate(scenario.combatants[index].plan))


def add_steps(scenario: Scenario, index: int, text: str, at: int | None = None) -> Scenario:
    plan, words = _numbered(scenario, index), Vocabulary.of(scenario)
    at = len(plan) if at is None else at
    plan[at:at] = [(None, step) for step in read_steps(text, words)]
    return _arranged(scenario, index, plan)


def put_step(scenario: Scenario, index: int, position: int, step: Step) -> Scenario:
    plan = _numbered(scenario, index)
    plan[position] = (position, step)
    return _arranged(scenario, index, plan)


def set_step(scenario: Scenario, index: int, position: int, text: str) -> Scenario:
    return put_step(scenario, index, position, read_step(text, Vocabulary.of(scenario)))


def set_plans(scenario: Scenario, written: Mapping[int, Sequence[str]]) -> Scenario:
    """Whole new plans, by combatant. Steps that are still there keep their allocations and events."""
    words = Vocabulary.of(scenario)
    read = cache(lambda line: read_step(line, words))
    new = {index: tuple(map(read, lines)) for index, lines in written.items()}
    for index, plan in new.items():
        if scenario.combatants[index].plan not in ((), plan):
            scenario = _replanned(scenario, index, plan)
    # Set again at the end: the new plans' own waits already mean the new step numbers.
    people = (replace(who, plan=new[i]) if i in new else who for i, who in enumerate(scenario.combatants))
    return replace(scenario, combatants=tuple(people))


def _replanned(scenario: Scenario, index: int, steps: Sequence[Step]) -> Scenario:
    unclaimed = _numbered(scenario, index)
    plan: list[tuple[int | None, Step]] = []
    for step in steps:
        same = next((pair for pair in unclaimed if pair[1] == step), (None, step))
        unclaimed = [pair for pair in unclaimed if pair is not same]
        plan.append(same)
    spare = {position for position, _ in unclaimed}
    return _arranged(
        scenario,
        index,
        [(place if old is None and place in spare else old, step) for place, (old, step) in enumerate(plan)],
    )


def delete_step(scenario: Scenario, index: int, position: int) -> Scenario:
    return _arranged(scenario, index, [pair for pair in _numbered(scenario, index) if pair[0] != position])


def move_step(scenario: Scenario, index: int, position: int, to: int) -> Scenario:
    plan = _numbered(scenario, index)
    plan.insert(max(0, to), plan.pop(position))
    return _arranged(scenario, index, plan)


def _timed(step: Step, price: Price) -> Step:
    """With the time of a dodge, a drive or a load stated, which Phases cannot work out."""
    if step.move and step.move.gait in ("dodge", "drive") and not step.move.price:
        step = replace(step, move=replace(step.move, price=price))
    elif isinstance(step.act, Load):
        step = replace(step, act=replace(step.act, price=price))
    return respell(step)


def give_time(scenario: Scenario, index: int, position: int, price: Price) -> Scenario:
    return put_step(scenario, index, position, _timed(scenario.combatants[index].plan[position], price))


def give_order_time(scenario: Scenario, index: int, position: int, price: Price) -> Scenario:
    event = scenario.events[index]
    steps = tuple(_timed(step, price) if n == position else step for n, step in enumerate(event.steps))
    return put_event(scenario, index, respell_event(replace(event, steps=steps)))


def allocate(scenario: Scenario, index: int, turn: int, allowances: Sequence[int] | None) -> Scenario:
    """Fix a Phase or, with None, give it back to the default."""
    who = scenario.combatants[index]
    rows = {other: row for other, row in who.allocate if other != turn}
    if allowances is not None:
        rows[turn] = tuple(allowances)
    return with_combatant(scenario, index, replace(who, allocate=tuple(sorted(rows.items()))))


def append_event(scenario: Scenario, event: Event) -> Scenario:
    return replace(scenario, events=(*scenario.events, respell_event(event)))


def add_event(scenario: Scenario, text: str) -> Scenario:
    return replace(scenario, events=(*scenario.events, read_event(text, Vocabulary.of(scenario))))


def _with_events(scenario: Scenario, events: Sequence[tuple[int, Event]]) -> Scenario:
    """`events` pairs each with its old position. Orders are numbered steps, so references follow them."""

    def numbering(name: str, listed: Sequence[tuple[int, Event]]) -> list[tuple[int, int]]:
        plan = [(-1, place) for place in range(len(scenario.combatant(name).plan))]
        return plan + [(old, n) for old, e in listed if e.subject == name for n in range(len(e.steps))]

    after = replace(scenario, events=tuple(event for _, event in events))
    for name in {event.subject for event in scenario.events if event.steps} & set(scenario.names):
        places = {key: number for number, key in enumerate(numbering(name, events), 1)}
        was = numbering(name, list(enumerate(scenario.events)))
        after = follow_steps(scenario, after, name, {n: places.get(key) for n, key in enumerate(was, 1)}.get)
    return after


def put_event(scenario: Scenario, position: int, event: Event) -> Scenario:
    return _with_events(scenario, [(n, event if n == position else e) for n, e in enumerate(scenario.events)])


def set_event(scenario: Scenario, position: int, text: str) -> Scenario:
    return put_event(scenario, position, read_event(text, Vocabulary.of(scenario)))


def delete_event(scenario: Scenario, position: int) -> Scenario:
    return _with_events(scenario, [pair for pair in enumerate(scenario.events) if pair[0] != position])


def move_event(scenario: Scenario, position: int, to: int) -> Scenario:
    events = list(enumerate(scenario.events))
    events.insert(max(0, to), events.pop(position))
    return _with_events(scenario, events)
