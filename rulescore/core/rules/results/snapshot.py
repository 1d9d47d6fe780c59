"""How each combatant is at one moment of a Timeline, and whether they need orders."""

from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from rulescore.core.model.steps import Posture
from rulescore.core.rules.pose import Cover
from rulescore.core.rules.results.timeline import Lane, Out, Status, StepResult, Timeline
from rulescore.core.rules.targets import nearness

INSTANT = Fraction(1, 10**9)  # in seconds: shorter than the time between any two things that happen


class Need(StrEnum):
    """Why someone needs orders."""

    IDLE = "idle"  # they have nothing left to do
    BLOCKED = "blocked"  # a step of theirs cannot go on
    EMPTY = "empty"  # they have nothing left to do, and their gun is empty
    TARGET_DOWN = "target down"  # their next shot is at someone who is already down


class Deed(NamedTuple):
    """A shot fired or a step finished, and when."""

    at: Fraction
    step: StepResult


class Snapshot(NamedTuple):
    """One combatant at one moment."""

    lane: Lane
    present: bool  # whether they have arrived
    out: Out | None
    in_sight: bool
    granted: int  # their Actions in this turn
    actions: int  # their Combat Actions from the next Phase on
    left: int  # Actions of this turn that they can still use
    doing: tuple[tuple[StepResult, int], ...]  # the steps under way, each with what it has been paid
    queued: tuple[StepResult, ...]  # the steps still to be begun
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


def snapshot_of(timeline: Timeline, lane: Lane, now: Fraction) -> Snapshot:
    present = lane.has_arrived(now)
    granted = lane.granted(timeline.clock.turn_at(now)) if present else 0
    out = lane.out_at(now)
    pending = timeline.pending(lane, now)
    doing = _under_way(timeline, pending, now)
    begun = {step.step for step, _ in doing}
    return Snapshot(
        lane=lane,
        present=present,
        out=out,
        in_sight=lane.in_sight(now),
        granted=granted,
        actions=lane.actions_at(now),
        left=0 if out else _actions_left(timeline, granted, pending, now),
        doing=tuple(doing),
        queued=tuple(step for step in pending if step.step not in begun),
        aim=max((step.aim_at(now) for step, _ in doing), default=0),
        cartridges=lane.cartridges_at(now),
        next_deed=_next_deed(pending, now),
        posture=lane.posture_at(now),
        cover=lane.cover_at(now),
        position=lane.position_at(now),
        need=need(timeline, lane, now),
    )


def _under_way(timeline: Timeline, pending: list[StepResult], now: Fraction) -> list[tuple[StepResult, int]]:
    """The part-paid steps with what each has been paid or, if there are none, the next step."""
    doing = []
    for step in pending:
        paid = timeline.paid_by(step, now)
        if paid and step.rank == pending[0].rank:  # any other has been set aside
            doing.append((step, paid))
    if pending and not doing:
        return [(pending[0], 0)]
    return doing


def _actions_left(timeline: Timeline, granted: int, pending: list[StepResult], now: Fraction) -> int:
    """How many of this turn's Actions are not over, leaving out any that began before their orders were given."""
    ordered = now
    if pending:
        ordered = pending[0].given or Fraction(0)
    # A slot's times count from the start of its turn.
    start = timeline.clock.start(timeline.clock.turn_at(now))
    now -= start
    ordered -= start
    return sum(end > now and begin >= ordered for begin, end in timeline.clock.slots(granted))


def _next_deed(pending: list[StepResult], now: Fraction) -> Deed | None:
    """The soonest shot or finish among the steps."""
    best: Deed | None = None
    for step in pending:
        if not step.spans:
            continue
        if best and step.spans[0].turn > best.step.spans[-1].turn:
            continue  # it starts after the best so far has ended; turns are quicker to compare than times
        at = next((shot.at for shot in step.shots if shot.at > now), None)
        if at is None and step.status is Status.DONE:
            at = step.closed
        if at is not None and (best is None or at < best.at):
            best = Deed(at, step)
    return best


def need(timeline: Timeline, lane: Lane, now: Fraction) -> Need | None:
    """Why they need orders at that moment, or None if they do not."""
    if not lane.is_fighting(now):
        return None
    if pending := timeline.pending(lane, now):
        return _trouble_with(timeline, pending[0], now)
    if lane.cartridges_at(now) == 0:
        return Need.EMPTY
    over = [step for step in lane.steps if step.over_by(now)]
    # The last step to end. `reversed` makes a tie go to the later step of the plan.
    last = max(reversed(over), key=lambda step: float(step.closed or 0), default=None)
    if last and last.status is Status.BLOCKED:
        return Need.BLOCKED
    world = timeline.world_at(now)
    if world.enemies and not world.foes_of(lane.name):
        return None  # a bystander may do nothing
    return Need.IDLE


def _trouble_with(timeline: Timeline, step: StepResult, now: Fraction) -> Need | None:
    """Why someone needs orders even though they have this step to do next, or None if they do not."""
    target = step.source.target
    if target and not step.standing_order and timeline.lane(target).is_down(now):
        return Need.TARGET_DOWN
    still_being_paid = step.spans and step.spans[-1].end > now
    if step.closed is None and not still_being_paid and not step.waiting:
        return Need.BLOCKED
    return None


def has_new_need(timeline: Timeline, lane: Lane, now: Fraction) -> bool:
    """Whether they need orders for a reason that they did not have just before."""
    needed = need(timeline, lane, now)
    return needed is not None and needed is not need(timeline, lane, now - INSTANT)


def is_a_stop(timeline: Timeline, time: Fraction) -> bool:
    """Whether play should stop then: a shot awaits its result, a mark comes, or someone newly needs orders."""
    return (
        any(shot.needs_roll for shot in timeline.shots_at(time))
        or any(mark.at == time for mark in timeline.marks)
        or any(has_new_need(timeline, lane, time) for lane in timeline.lanes)
    )


def enemies_by_nearness(timeline: Timeline, name: str, now: Fraction) -> list[str]:
    """The names of their enemies who are in the fight: those in sight first and then the nearest, as S5 picks them."""
    own = timeline.lane(name)

    def spot(lane: Lane) -> float | None:
        position = lane.position_at(now)
        return None if position is None else float(position)

    def rank(lane: Lane) -> tuple[bool, tuple[float, str]]:
        return not lane.in_sight(now), nearness(spot(own), spot(lane), timeline.scenario.tie_name(lane.name))

    foes = map(timeline.lane, timeline.world_at(now).foes_of(own.name))
    fighting = [lane for lane in foes if lane is not own and lane.is_fighting(now)]
    return [lane.name for lane in sorted(fighting, key=rank)]
