"""Where everyone stands at one moment of a Timeline."""

from fractions import Fraction
from typing import NamedTuple

from .phases import MOVING_AIM
from .steps import Shot
from .timeline import Lane, StepResult, Timeline
from .working import paid_by


class Standing(NamedTuple):
    lane: Lane
    present: bool
    down: bool
    in_sight: bool
    granted: int
    actions: int  # their Combat Actions from the next Phase on
    left: int  # Actions of this turn that have not ended yet
    doing: tuple[tuple[StepResult, int], ...]  # the steps under way, each with what it has been paid
    queued: tuple[StepResult, ...]
    aim: int  # what would count if they fired now
    cartridges: int | None
    finishes: StepResult | None  # the next thing they get done, as things stand


def standing(timeline: Timeline, lane: Lane, now: Fraction) -> Standing:
    turn = timeline.clock.turn_at(now)
    present = lane.arrived is not None and lane.arrived <= now
    down = lane.down is not None and lane.down <= now
    granted = lane.granted(turn) if present else 0
    pending = [s for s in lane.steps if not s.over_by(now) and s.given is not None and s.given <= now]
    begun = [(s, paid_by(timeline, s, now)) for s in pending if s.spans and s.spans[0].start < now]
    doing = [pair for pair in begun if pair[1]] or [(step, 0) for step in pending[:1]]
    under_way = {step.step for step, _ in doing}
    done_next = (s for s in pending if s.status == "done" and s.spans)
    wounds = (h for h in timeline.happenings if h.event.kind == "actions" and h.event.subject == lane.name)
    changes = [happening.event.actions for happening in wounds if happening.at <= now]
    return Standing(
        lane,
        present,
        down,
        lane.in_sight(now),
        granted,
        changes[-1] if changes else timeline.system.grant(lane.who),
        0 if down else granted - timeline.clock.ended(turn, granted, now),
        tuple(doing),
        tuple(step for step in pending if step.step not in under_way),
        max((_aim(step, paid, now) for step, paid in doing), default=0) * timeline.system.has_actions,
        lane.cartridges_at(now),
        min(done_next, key=lambda step: step.spans[-1].end, default=None),
    )


def _aim(step: StepResult, paid: int, now: Fraction) -> int:
    if not isinstance(step.source.act, Shot):
        return 0
    aim = max(0, paid - step.pricing.move_cost - sum(shot.at <= now for shot in step.shots))
    moving = step.moving_since is not None and step.moving_since <= now
    return min(aim, MOVING_AIM) if moving else aim


def moments(timeline: Timeline) -> list[Fraction]:
    """Every time at which something happens, in order."""
    times = {happening.at for happening in timeline.happenings}
    for step in timeline.steps:
        times.update(shot.at for shot in step.shots)
        if step.closed is not None:
            times.add(step.closed)
    return sorted(times)
