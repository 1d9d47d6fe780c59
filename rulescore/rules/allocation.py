"""What each step may be allocated in one Phase, and why not more (P5, P6)."""

from typing import NamedTuple

from . import phases
from .notes import Note, ruling, text
from .steps import Shot, Wait
from .timeline import Lane, StepResult, Timeline
from .words import count


class Offer(NamedTuple):
    step: StepResult
    value: int  # as allocated or, in a Phase left to the default, as paid
    limit: int
    why: Note | None  # why it cannot have more, or cannot use what it has


def offers(timeline: Timeline, name: str, turn: int) -> list[Offer]:
    lane = timeline.lane(name)
    steps = lane.steps[: len(lane.who.plan)]
    fixed = dict(lane.who.allocate).get(turn)
    values = [step.paid_in(turn) for step in steps] if fixed is None else [*fixed, *[0] * len(steps)]
    free = max(0, lane.granted(turn) - sum(values))
    start, end = timeline.clock.start(turn), timeline.clock.start(turn + 1)
    holder: dict[str, StepResult] = {}
    waiting = None
    result = []
    for step, value in zip(steps, values, strict=False):
        bar = _closed(lane, step, start) or waiting or _held(timeline, step, holder, turn)
        owed = max(1, step.cost - step.paid_before(turn))
        limit = value if bar else max(value, min(owed, value + free))
        crowded = limit == value == step.paid_in(turn) < min(owed, lane.granted(turn))
        if not bar and (limit == 0 or crowded):
            bar = text("P1", f"All {count(lane.granted(turn), 'Action')} are taken. Lower another slider first.")
        result.append(Offer(step, value, limit, bar))
        if isinstance(step.source.act, Wait):
            if not step.over_by(start) and (step.moment is None or step.moment >= end):
                waiting = phases.BEHIND_A_WAIT
        elif not step.over_by(end):
            for use in step.uses:
                holder.setdefault(use, step)
    return result


def _closed(lane: Lane, step: StepResult, start: int) -> Note | None:
    if isinstance(step.source.act, Wait):
        return ruling("B1", "A wait costs nothing.")
    if lane.down is not None and lane.down <= start:
        return ruling("B4", f"{lane.name} is down.")
    if step.over_by(start):
        return text("P2", "Already paid for.") if step.status == "done" else step.notes[-1]
    return None


def _held(timeline: Timeline, step: StepResult, holder: dict[str, StepResult], turn: int) -> Note | None:
    if earlier := next((holder[use] for use in sorted(step.uses) if use in holder), None):
        return phases.clash(step.source, earlier.source, earlier.uses & step.uses)
    shot = step.source.act
    if isinstance(shot, Shot) and step.paid_before(turn) >= step.pricing.move_cost:
        start, end = timeline.clock.start(turn), timeline.clock.start(turn + 1)
        unseen = timeline.lane(shot.target).unseen
        if any(since <= start and (until is None or until >= end) for since, until in unseen):
            return phases.unseen(shot.target)
    return None
