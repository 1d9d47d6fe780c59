"""The numbers in events: when each happens, and the Combat Actions or the modifier to hit that it gives."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

from rulescore.core.edits import plans
from rulescore.core.model.event import Event, EventKind
from rulescore.core.model.problems import Played
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.words import exact, rounded_times
from rulescore.core.notation import fields, quantities
from rulescore.core.notation.spelling import write_moment
from rulescore.core.numbers.number import TENTH, USUAL_MOST_ACTIONS, Number, NumberKind, Put, reach
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.rules.systems import SYSTEMS


def event_times(scenario: Scenario, timeline: Timeline | None) -> Iterator[Number]:
    """The time of each event, or its delay if it hangs on a step or a mark. `timeline` is None before play."""
    for position, event in enumerate(scenario.events):
        if not event.unread and event.cancelled is None:
            yield replace(_time(position, event, scenario.now), played=_played(timeline, position))


def given_figures(scenario: Scenario, timeline: Timeline | None, subject: str) -> Iterator[Number]:
    """The Combat Actions and the modifiers to hit that events give to one combatant, or to one side."""
    makers = {EventKind.ACTIONS: _later_actions, EventKind.TO_HIT: _to_hit}
    for position, event in enumerate(scenario.events):
        if event.kind in makers and event.subject == subject:
            number = makers[event.kind](position, event)
            matters = event.kind in SYSTEMS[scenario.system].event_kinds
            yield replace(number, matters=matters, played=_played(timeline, position))


def _time(position: int, event: Event, now: Fraction) -> Number:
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


def _later_actions(position: int, event: Event) -> Number:
    return Number(
        name=f"event {position + 1} actions",
        kind=NumberKind.LATER_ACTIONS,
        label=f"Combat Actions from {rounded_times(write_moment(event.at))}",
        who=event.subject,
        value=Fraction(event.actions),
        unit="Combat Action",
        high=Fraction(max(USUAL_MOST_ACTIONS, event.actions)),
        put=_changing(position, "actions", fields.COMBATANT["actions"].read),
    )


def _to_hit(position: int, event: Event) -> Number:
    span = reach(abs(event.to_hit), 10)
    return Number(
        name=f"event {position + 1} to hit",
        kind=NumberKind.TO_HIT,
        label=f"To hit, from {rounded_times(write_moment(event.at))}",
        who=event.subject,
        value=Fraction(event.to_hit),
        low=-span,
        high=span,
        put=_changing(position, "to_hit", quantities.to_hit),
    )


def _changing(position: int, field: str, read: Callable[[str], Any]) -> Put:
    """The way to change one field of an event. The value goes through `read`, which refuses what cannot be typed."""

    def put(scenario: Scenario, new: Fraction) -> Scenario:
        changed = replace(scenario.events[position], **{field: read(exact(new))})
        return plans.put_event(scenario, position, changed)

    return put


def _played(timeline: Timeline | None, position: int) -> Played | None:
    """Why the event can no longer be changed, if it happened before the Table's clock."""
    if timeline is None:
        return None
    for happening in timeline.happenings:
        if happening.index == position and happening.at < timeline.scenario.now:
            return Played(f"“{happening.event.words}”", happening.at)
    return None
