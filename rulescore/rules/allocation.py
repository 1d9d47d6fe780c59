"""What each step may be allocated in one Phase, and why not more (P5, P6)."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from ..model.notes import Note, ruling, text
from ..model.problems import ScenarioError
from ..model.scenario import Scenario
from ..model.steps import Wait
from ..model.words import count
from .engine.openings import Opening, openings, paid_in
from .timeline import Lane, StepResult, Timeline


class Offer(NamedTuple):
    step: StepResult
    value: int  # as allocated or, in a Phase left to the default, as paid
    limit: int
    why: Note | None  # why it cannot have more, or cannot use what it has


def offers(timeline: Timeline, name: str, turn: int) -> list[Offer]:
    lane = timeline.lane(name)
    steps = lane.steps[: len(lane.who.plan)]
    values = _allowances(lane, turn)
    free = max(0, lane.granted(turn) - sum(values))
    found = openings(timeline.scenario, lane.name, turn, values)
    offered = []
    for step, value in zip(steps, values, strict=True):
        opening = found.get(step.step) or Opening(bar=_closed(timeline, lane, step, turn))
        limit = max(value, min(opening.room, value + free))
        why = opening.bar
        if value == limit and opening.wants_more_than(value):
            taken = "The Actions that it could use" if free else f"All {count(lane.granted(turn), 'Action')}"
            why = text("P1", f"{taken} are taken. Lower another slider first.")
        offered.append(Offer(step, value, limit, why))
    return offered


def allocation_to_keep(scenario: Scenario, name: str, turn: int, values: Sequence[int]) -> tuple[int, ...] | None:
    """`values`, or None if they are what the Phase would do by default."""
    who = scenario.combatant(name)
    released = replace(who, allocate=tuple(row for row in who.allocate if row[0] != turn))
    roster = tuple(released if each.name == who.name else each for each in scenario.combatants)
    try:
        default = paid_in(replace(scenario, combatants=roster), who.name, turn)
    except ScenarioError:
        return tuple(values)
    same = all(value == paid for value, paid in zip_longest(values, default, fillvalue=0))
    return None if same else tuple(values)


def _allowances(lane: Lane, turn: int) -> tuple[int, ...]:
    steps = lane.steps[: len(lane.who.plan)]
    if (fixed := lane.fixed.get(turn)) is None:
        return tuple(step.paid_in(turn) for step in steps)
    return fixed + (0,) * (len(steps) - len(fixed))


def _closed(timeline: Timeline, lane: Lane, step: StepResult, turn: int) -> Note:
    """Why no Action of the Phase even comes to the step."""
    if isinstance(step.source.act, Wait):
        return ruling("B1", "A wait costs nothing.")
    if step.over_by(timeline.clock.start(turn + 1)):
        return step.why or text("P2", "Already paid for.")
    return ruling("B6", f"{lane.name} has no Actions in this Phase.")
