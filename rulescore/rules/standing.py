"""Where everyone stands at one moment of a Timeline."""

from fractions import Fraction
from math import inf
from typing import NamedTuple

from .phases import MOVING_AIM
from .steps import Shot
from .timeline import Lane, StepResult, Timeline
from .working import paid_by


class Deed(NamedTuple):
    at: Fraction
    step: StepResult


class Standing(NamedTuple):
    lane: Lane
    present: bool
    down: bool
    in_sight: bool
    granted: int
    actions: int  # their Combat Actions from the next Phase on
    left: int  # Actions of this turn that have not ended yet, nor began before they arrived
    doing: tuple[tuple[StepResult, int], ...]  # the steps under way, each with what it has been paid
    queued: tuple[StepResult, ...]
    aim: int  # what would count if they fired now
    cartridges: int | None
    next_deed: Deed | None  # their next attack or finished step, as things stand


def standing(timeline: Timeline, lane: Lane, now: Fraction) -> Standing:
    turn = timeline.clock.turn_at(now)
    present = lane.arrived is not None and lane.arrived <= now
    down = lane.down is not None and lane.down <= now
    granted = lane.granted(turn) if present else 0
    near = timeline.steps_around(lane, float(now), float(now))
    over = {step.step for step in near if step.over_by(now)}
    later = (step for step in timeline.steps_around(lane, float(now), inf) if step.step not in over)
    planned = len(lane.who.plan) if present else 0
    pending = [step for step in later if step.step <= planned or (step.given is not None and step.given <= now)]
    begun = [(step, paid_by(timeline, step, now)) for step in near if step.step not in over]
    doing = [pair for pair in begun if pair[1]] or [(step, 0) for step in pending[:1]]
    under_way = {step.step for step, _ in doing}
    wounds = (h for h in timeline.happenings if h.event.kind == "actions" and h.event.subject == lane.name)
    changes = [happening.event.actions for happening in wounds if happening.at <= now]
    return Standing(
        lane,
        present,
        down,
        lane.in_sight(now),
        granted,
        changes[-1] if changes else timeline.system.grant(lane.who),
        0 if down else _left(timeline, lane, granted, now),
        tuple(doing),
        tuple(step for step in pending if step.step not in under_way),
        max((_aim(step, paid, now) for step, paid in doing), default=0) * timeline.system.has_actions,
        lane.cartridges_at(now),
        _next_deed(pending, now),
    )


def _left(timeline: Timeline, lane: Lane, granted: int, now: Fraction) -> int:
    start = timeline.clock.start(timeline.clock.turn_at(now))
    into, since = now - start, (lane.arrived or 0) - start
    return sum(end > into and begin >= since for begin, end in timeline.clock.slots(granted))


def _next_deed(pending: list[StepResult], now: Fraction) -> Deed | None:
    best: Deed | None = None
    for step in pending:
        # Comparing whole turns first spares a long plan most comparisons of fractions.
        if not step.spans or (best and step.spans[0].turn > best.step.spans[-1].turn):
            continue
        at = next((shot.at for shot in step.shots if shot.at > now), step.closed if step.status == "done" else None)
        if at is not None and (best is None or at < best.at):
            best = Deed(at, step)
    return best


def _aim(step: StepResult, paid: int, now: Fraction) -> int:
    if not isinstance(step.source.act, Shot):
        return 0
    aim = max(0, paid - step.pricing.move_cost - sum(shot.at <= now for shot in step.shots))
    moving = step.moving_since is not None and step.moving_since <= now
    return min(aim, MOVING_AIM) if moving else aim


def moments(timeline: Timeline) -> list[Fraction]:
    """The start, and every time at which something happens, in order."""
    times = {Fraction(0), *(happening.at for happening in timeline.happenings)}
    for step in timeline.steps:
        times.update(shot.at for shot in step.shots)
        if step.closed is not None:
            times.add(step.closed)
    return sorted(times)
