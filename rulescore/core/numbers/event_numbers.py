"""The numbers in events: when each happens, and the Combat Actions or the modifier to hit that it gives."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial

from rulescore.core.edits import plans
from rulescore.core.model.event import Event, EventKind
from rulescore.core.model.problems import Played
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import exact, rounded_times
from rulescore.core.notation import fields, quantities
from rulescore.core.notation.spelling import write_moment
from rulescore.core.numbers.number import TENTH, USUAL_MOST_ACTIONS, Number, NumberKind, reach
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.rules.systems import SYSTEMS


def event_numbers(scenario: Scenario, timeline: Timeline | None) -> Iterator[Number]:
    """Each event's time, and any figure that it gives. `timeline` is None before play."""
    for position, event in enumerate(scenario.events):
        if event.unread or event.cancelled is not None:
            continue
        played = _played(timeline, position)
        if event.kind in (EventKind.ACTIONS, EventKind.TO_HIT):
            matters = event.kind in SYSTEMS[scenario.system].event_kinds
            yield replace(_figure(position, event), matters=matters, played=played)
        yield replace(_time(position, event, scenario.now), played=played)


def _time(position: int, event: Event, now: Fraction) -> Number:
    """The event's time, or its delay if it hangs on a step or a mark."""

    def put(scenario: Scenario, new: Fraction) -> Scenario:
        old = scenario.events[position]
        at = replace(old.at, seconds=quantities.duration(f"{exact(new)} s"), untimed=False)
        return plans.put_event(scenario, position, replace(old, at=at))

    kind = NumberKind.EVENT
    earliest = Fraction(0)
    if event.at.untimed:
        kind = NumberKind.CUE
        earliest = now
    what = event.subject
    if event.kind != EventKind.MARK:
        what, *_ = re.split(" at | when ", event.text)
    measure = "Delay" if event.at.who or event.at.mark or event.at.sign else "Time"
    value = max(event.at.seconds, earliest)
    return Number(
        name=f"event {position + 1} time",
        also=(f"{what} time", f"{what} delay"),
        kind=kind,
        label=f"{measure} of “{what}”",
        value=value,
        unit="s",
        low=earliest,
        high=reach(value, 10),
        step=TENTH,
        put=put,
    )


def _figure(position: int, event: Event) -> Number:
    """The Combat Actions, or else the modifier to hit, that the event gives."""
    field = "actions" if event.kind == EventKind.ACTIONS else "to_hit"

    def put(scenario: Scenario, new: Fraction) -> Scenario:
        changed = replace(scenario.events[position], **{field: fields.COMBATANT[field].read(exact(new))})
        return plans.put_event(scenario, position, changed)

    value = Fraction(getattr(event, field))
    number = partial(Number, name=f"event {position + 1} {event.kind}", who=event.subject, value=value, put=put)
    moment = rounded_times(write_moment(event.at))
    if event.kind == EventKind.ACTIONS:
        high = max(Fraction(USUAL_MOST_ACTIONS), value)
        return number(
            kind=NumberKind.LATER_ACTIONS, label=f"Combat Actions from {moment}", unit="Combat Action", high=high
        )
    span = reach(abs(value), 10)
    return number(kind=NumberKind.TO_HIT, label=f"To hit, from {moment}", low=-span, high=span)


def _played(timeline: Timeline | None, position: int) -> Played | None:
    """Why the event can no longer be changed, if it happened before the Table's clock."""
    if timeline is None:
        return None
    for happening in timeline.happenings:
        if happening.index == position and happening.at < timeline.scenario.now:
            return Played(f"“{happening.event.words}”", happening.at)
    return None
