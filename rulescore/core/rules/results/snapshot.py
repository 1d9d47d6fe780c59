"""Where everyone stands at one moment of a Timeline."""

from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from rulescore.core.model.steps import Posture
from rulescore.core.rules.pose import Cover
from rulescore.core.rules.results.timeline import Lane, Out, Status, StepResult, Timeline
from rulescore.core.rules.targets import nearness

INSTANT = Fraction(1, 10**9)  # less than lies between any two Actions' ends


class Need(StrEnum):
    """Why someone needs orders."""

    IDLE = "idle"
    BLOCKED = "blocked"
    EMPTY = "empty"
    TARGET_DOWN = "target down"


class Deed(NamedTuple):
    at: Fraction
    step: StepResult


class Snapshot(NamedTuple):
    lane: Lane
    present: bool
    out: Out | None
    in_sight: bool
    granted: int
    actions: int  # their Combat Actions from the next Phase on
    left: int  # Actions of this turn that they can still use
    doing: tuple[tuple[StepResult, int], ...]  # the steps under way, each with what it has been paid
    queued: tuple[StepResult, ...]
    aim: int  # what would count if they fired now
    cartridges: int | None
    next_deed: Deed | None  # their next attack or finished step, as things stand
    posture: Posture
    cover: Cover | None
    position: Fraction | None  # in metres
    need: Need | None

    @property
    def down(self) -> bool:
        return self.out is Out.DOWN

    @property
    def in_cover(self) -> bool:
        return self.cover is not None


def standing(timeline: Timeline, lane: Lane, now: Fraction) -> Snapshot:
    turn = timeline.clock.turn_at(now)
    present = lane.has_arrived(now)
    out = lane.out_at(now)
    granted = lane.granted(turn) if present else 0
    pending = timeline.pending(lane, now)
    begun = [(step, timeline.paid_by(step, now)) for step in pending if step.spans]
    doing = [pair for pair in begun if pair[1]] or [(step, 0) for step in pending[:1]]
    under_way = {step.step for step, _ in doing}
    return Snapshot(
        lane=lane,
        present=present,
        out=out,
        in_sight=lane.in_sight(now),
        granted=granted,
        actions=lane.actions_at(now),
        left=0 if out else _left(timeline, granted, now, since=pending[0].given if pending else now),
        doing=tuple(doing),
        queued=tuple(step for step in pending if step.step not in under_way),
        aim=max((step.aim_at(now) for step, _ in doing), default=0),
        cartridges=lane.cartridges_at(now),
        next_deed=_next_deed(pending, now),
        posture=lane.posture_at(now),
        cover=lane.cover_at(now),
        position=lane.position_at(now),
        need=need(timeline, lane, now),
    )


def need(timeline: Timeline, lane: Lane, now: Fraction) -> Need | None:
    if not lane.is_fighting(now):
        return None
    if pending := timeline.pending(lane, now):
        step = pending[0]
        target = step.source.target
        if target is not None and not step.standing_order and timeline.lane(target).is_down(now):
            return Need.TARGET_DOWN
        # M1: the GM can bring on any mark, so a wait for one needs no new orders.
        cued = step.source.moment is not None and step.source.moment.mark is not None and not step.standing_order
        stuck = step.closed is None and not cued and not (step.spans and step.spans[-1].end > now)
        return Need.BLOCKED if stuck else None
    if lane.cartridges_at(now) == 0:
        return Need.EMPTY
    over = [step for step in lane.steps if step.over_by(now)]
    last = max(reversed(over), key=lambda step: float(step.closed or 0), default=None)
    if last and last.status is Status.BLOCKED:
        return Need.BLOCKED
    bystander = timeline.scenario.enemies and not timeline.scenario.foes_of(lane.name)
    return None if bystander else Need.IDLE


def has_new_need(timeline: Timeline, lane: Lane, now: Fraction) -> bool:
    needed = need(timeline, lane, now)
    return needed is not None and needed is not need(timeline, lane, now - INSTANT)


def is_a_stop(timeline: Timeline, time: Fraction) -> bool:
    """Whether play should stop then: a shot awaits its result, a mark comes, or someone newly needs orders."""
    if any(shot.needs_roll for shot in timeline.shots_at(time)) or any(mark.at == time for mark in timeline.marks):
        return True
    return any(has_new_need(timeline, lane, time) for lane in timeline.lanes)


def _left(timeline: Timeline, granted: int, now: Fraction, since: Fraction | None) -> int:
    """T1, T3: an Action that began before their orders were given is of no use to them."""
    start = timeline.clock.start(timeline.clock.turn_at(now))
    into, free = now - start, (since or 0) - start
    return sum(end > into and begin >= free for begin, end in timeline.clock.slots(granted))


def _next_deed(pending: list[StepResult], now: Fraction) -> Deed | None:
    best: Deed | None = None
    for step in pending:
        # Comparing whole turns first spares a long plan most comparisons of fractions.
        if not step.spans or (best and step.spans[0].turn > best.step.spans[-1].turn):
            continue
        at = next(
            (shot.at for shot in step.shots if shot.at > now), step.closed if step.status is Status.DONE else None
        )
        if at is not None and (best is None or at < best.at):
            best = Deed(at, step)
    return best


def enemies(timeline: Timeline, name: str, now: Fraction) -> list[str]:
    """Those who are in the fight: in sight first and then, as in S5, the nearest."""
    own = timeline.lane(name)

    def spot(lane: Lane) -> float | None:
        position = lane.position_at(now)
        return None if position is None else float(position)

    def rank(lane: Lane) -> tuple[bool, tuple[float, str]]:
        return not lane.in_sight(now), nearness(spot(own), spot(lane), timeline.scenario.tie_name(lane.name))

    foes = map(timeline.lane, timeline.scenario.foes_of(own.name))
    fighting = [lane for lane in foes if lane is not own and lane.is_fighting(now)]
    return [lane.name for lane in sorted(fighting, key=rank)]
