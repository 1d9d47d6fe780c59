"""An edit made during play applies from the Table's clock, and leaves what has been played as it was."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction

from ..model.problems import ScenarioError
from ..model.scenario import Event, EventKind, Scenario
from ..model.steps import Moment, Step
from ..rules.character import known_actions
from ..rules.simulate import simulate
from ..rules.timeline import Status, Timeline
from . import plans
from .references import follow_name, follow_steps, with_combatant

Fact = tuple[object, ...]


def keeping_the_past(before: Scenario, after: Scenario, timeline: Timeline | None = None) -> Scenario | None:
    """`after` itself if it leaves the past alone; else the same change made from the clock; else None.

    `timeline` is the last that could be worked out. If `before` has a mistake, that is the past to keep.
    Without one, nothing shows that the past is safe.
    """
    now = before.now
    if now == 0 or _only_adds_later_events(before, after, now):
        return after
    if (after.system, after.clock) != (before.system, before.clock):
        return None
    if (edited := _run(after)) is None:
        return after  # it is judged when it is mended
    played = timeline or _run(before)
    if played and played.scenario.names != after.names:
        played = _under_new_names(played, after)
    if played is None:
        return None
    if _same_past(played, edited, now):
        return after
    from_the_clock = _from_the_clock(played, after, now)
    replayed = _run(from_the_clock)
    return from_the_clock if replayed and _same_past(played, replayed, now) else None


def _run(scenario: Scenario) -> Timeline | None:
    try:
        return simulate(scenario)
    except ScenarioError:
        return None


def _only_adds_later_events(before: Scenario, after: Scenario, now: Fraction) -> bool:
    """The common cases, which need no run."""
    kept, added = after.events[: len(before.events)], after.events[len(before.events) :]
    rest = replace(after, events=kept, title=before.title, notes=before.notes, now=now, variants=before.variants)
    later = (event.at.who is None and event.at.seconds >= now and event.kind != EventKind.ARRIVE for event in added)
    return rest == before and all(later)


def _under_new_names(played: Timeline, after: Scenario) -> Timeline | None:
    scenario = played.scenario
    for index, (old, new) in enumerate(zip(scenario.names, after.names, strict=False)):
        if old not in after.names and new not in scenario.names:
            scenario = with_combatant(scenario, index, replace(scenario.combatants[index], name=new))
            scenario = follow_name(scenario, old, new)
    return _run(scenario)


def _gist(step: Step) -> Fact:
    """What is being done, without the numbers that say how long it goes on."""
    return (*step.gist, step.move and (step.move.gait, step.move.going, step.move.heading))


def _facts(timeline: Timeline, now: Fraction) -> tuple[Counter[Fact], Counter[Fact]]:
    """What happened before `now`, and what got done at that very instant, to which orders given then may add."""
    dated: list[tuple[Fraction, Fact]] = []
    earlier: list[Fact] = [(timeline.system.name, timeline.clock)]
    for lane in timeline.lanes:
        if lane.arrived is None or lane.arrived >= now:
            continue
        who = lane.who
        earlier.append((lane.name, "arrives", lane.arrived, lane.cartridges, who.posture, who.cover, who.position))
        if lane.down is not None and lane.down < now:
            earlier.append((lane.name, "goes down", lane.down))
        turns = range(1, timeline.clock.turn_ending(now) + 1)
        earlier.append((lane.name, "is granted", *(lane.granted(turn) for turn in turns)))
        earlier.append(
            (lane.name, "is past", sum(step.closed is not None and step.closed < now for step in lane.steps))
        )
        for step in lane.steps:
            if paid := timeline.paid_by(step, now):
                spans = tuple(span for span in step.spans if span.end < now)
                earlier.append((lane.name, _gist(step.source), step.start, paid, step.covered(paid), spans))
            if step.closed is not None and (step.status == Status.DONE or (paid and step.closed < now)):
                distance = step.source.move and step.source.move.distance
                dated.append((step.closed, (lane.name, _gist(step.source), distance, step.status)))
            for shot in step.shots:
                dated.append((shot.at, (lane.name, shot.target, shot.aim)))
                # An unrolled shot at the clock may still be waiting for its chance.
                if shot.at < now or shot.result:
                    dated.append((shot.at, (lane.name, shot.burst, shot.odds and shot.odds.chance)))
    for each in timeline.happenings:
        if each.at < now:
            earlier.append((each.at, replace(each.event, text="", at=Moment(), steps=())))
    earlier += [(time, *fact) for time, fact in dated if time < now]
    return Counter(earlier), Counter(fact for time, fact in dated if time == now)


def _same_past(played: Timeline, edited: Timeline, now: Fraction) -> bool:
    (earlier, just_done), (edited_earlier, edited_just_done) = _facts(played, now), _facts(edited, now)
    return earlier == edited_earlier and just_done <= edited_just_done


def _from_the_clock(played: Timeline, after: Scenario, now: Fraction) -> Scenario:
    if newcomers := [name for name in after.names if name not in played.scenario.names]:
        after = _arriving(played.scenario, after, newcomers, now)
    for index, name in enumerate(after.names):
        if name not in newcomers and (arrived := played.lane(name).arrived) is not None and arrived < now:
            after = _actions_as_an_event(played, after, index, now)
            after = _ground_as_events(played, after, index, now)
            after = _plan_as_orders(played, after, index, now)
    return after


def _arriving(before: Scenario, after: Scenario, newcomers: list[str], now: Fraction) -> Scenario:
    """Newcomers arrive no earlier than the clock. If the events that came with them are earlier, all move on by it."""
    brought = {
        position: event
        for position, event in enumerate(after.events)
        if event.at.who is None
        and (event.subject in newcomers or (event.kind == EventKind.MARK and event not in before.events))
    }
    if any(event.at.seconds < now for event in brought.values()):
        for position, event in brought.items():
            after = plans.put_event(after, position, replace(event, at=Moment(now + event.at.seconds)))
    arriving = {event.subject for event in after.events if event.kind == EventKind.ARRIVE}
    for name in newcomers:
        if name not in arriving:
            after = plans.append_event(after, Event("", EventKind.ARRIVE, name, Moment(now)))
    return after


def _actions_as_an_event(played: Timeline, after: Scenario, index: int, now: Fraction) -> Scenario:
    who = after.combatants[index]
    was = played.lane(who.name).who
    actions = known_actions(who)
    if actions is None or actions == known_actions(was) or EventKind.ACTIONS not in played.system.event_kinds:
        return after
    begun = played.clock.turn_ending(now)
    allocate = [row for row in was.allocate if row[0] <= begun] + [row for row in who.allocate if row[0] > begun]
    after = with_combatant(after, index, replace(who, actions=known_actions(was), allocate=tuple(allocate)))
    return _with_event(after, Event("", EventKind.ACTIONS, who.name, Moment(now), actions=actions))


def _ground_as_events(played: Timeline, after: Scenario, index: int, now: Fraction) -> Scenario:
    who = after.combatants[index]
    was = played.lane(who.name).who
    after = with_combatant(after, index, replace(who, posture=was.posture, cover=was.cover, position=was.position))
    at = Moment(now)
    if who.posture != was.posture:
        after = _with_event(after, Event("", EventKind.POSTURE, who.name, at, posture=who.posture))
    if who.cover != was.cover:
        after = _with_event(after, Event("", EventKind.COVER if who.cover else EventKind.UNCOVER, who.name, at))
    if who.position and who.position != was.position:
        after = _with_event(after, Event("", EventKind.POSITION, who.name, at, position=who.position))
    return after


def _with_event(after: Scenario, event: Event) -> Scenario:
    """A second thought at the same instant takes the place of the first."""
    for position, other in enumerate(after.events):
        if (other.kind, other.subject, other.at) == (event.kind, event.subject, event.at):
            return plans.put_event(after, position, event)
    return plans.append_event(after, event)


def _plan_as_orders(played: Timeline, after: Scenario, index: int, now: Fraction) -> Scenario:
    who = after.combatants[index]
    lane = played.lane(who.name)
    old, new = lane.who.plan, who.plan
    results = lane.steps[: len(old)]
    same = 0
    while same < min(len(old), len(new)) and (old[same].act, old[same].move) == (new[same].act, new[same].move):
        same += 1
    over = sum(step.over_by(now) for step in results)
    begun = sum(step.over_by(now) or (step.start is not None and step.start < now) for step in results)
    if same == len(old) == len(new) or same < over or over < begun <= same:
        return after  # nothing changed; or the past did; or only what they have yet to reach
    if over < min(begun, len(new)) and _gist(old[over]) == _gist(new[over]):
        return after  # as new orders, the step under way would start again on top of what it has done
    kind = EventKind.MORE_ORDERS if same == len(old) else EventKind.NEW_ORDERS
    queued = (step for step in lane.steps[len(old) :] if step.given is not None and step.given <= now)
    if kind == EventKind.NEW_ORDERS and not all(step.over_by(now) for step in queued):
        return after  # new orders would also cancel those given at the table
    orders = Event("", kind, who.name, Moment(now), steps=new[over:])
    if not orders.steps:
        orders = replace(orders, kind=EventKind.DROP)
    restored = with_combatant(after, index, replace(who, plan=old, allocate=lane.who.allocate))
    first_order = len(restored.steps_of(who.name)) + 1

    def moved(number: int) -> int:
        if number > len(new):
            return number - len(new) + len(old)
        return number if number <= over else first_order + number - over - 1

    return follow_steps(after, plans.append_event(restored, orders), who.name, moved)
