"""Finding a mark that could come only after itself (M1).

A mark is a named moment, such as "Alarm", which a step or an event brings on and others can wait for.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rulescore.core.model.event import EventKind
from rulescore.core.model.problems import Field, Problem
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Mark, Moment, Step, Wait
from rulescore.core.model.words import listing, name_key


class Source(NamedTuple):
    """One way for a mark to come."""

    key: str  # the mark's label, as `name_key` has it
    after: frozenset[str]  # the marks that must come first
    place: str  # where it is written, in words
    field: Field


def circular_marks(scenario: Scenario) -> Iterator[Problem]:
    """The problem with one circle of marks that wait for each other, if there is any."""
    stuck = _stuck(scenario)
    if not stuck:
        return
    # Some of these only wait behind the circle, so follow the waits until they come round.
    chain: list[str] = []
    key = next(iter(stuck))
    while key not in chain:
        chain.append(key)
        key = min(stuck.keys() & stuck[key].after)
    label, *others = (f'"{scenario.marks[each]}"' for each in chain[chain.index(key) :])
    why = f"the mark {label} waits on itself"
    if others:
        why += f", by way of {listing(others[:12])}"
    fix = "Give it a time, tie it to something else, or leave it with no time for the GM to bring on."
    yield Problem(stuck[key].place, why, fix, stuck[key].field)


def _stuck(scenario: Scenario) -> dict[str, Source]:
    """The marks that are left once all that can come have been struck off, each with one of its sources."""
    sources = list(_sources(scenario))
    while True:
        stuck = {source.key: source for source in sources}
        can_come = {source.key for source in sources if stuck.keys().isdisjoint(source.after)}
        if not can_come:
            return stuck
        sources = [source for source in sources if source.key not in can_come]


def _sources(scenario: Scenario) -> Iterator[Source]:
    for index, who in enumerate(scenario.combatants):
        for position, key, after in _marks_in(who.plan, frozenset()):
            yield Source(key, after, f"{who.name}, step {position + 1}", ("combatants", index, "plan", position))
    for index, event in enumerate(scenario.events):
        place = f"event {index + 1}"
        field = ("events", index)
        if event.kind == EventKind.MARK and not event.unread:
            yield Source(name_key(event.subject), _awaited(event.at), place, field)
        for _, key, after in _marks_in(event.steps, _awaited(event.at)):
            yield Source(key, after, place, field)


def _marks_in(steps: Iterable[Step], after: frozenset[str]) -> Iterator[tuple[int, str, frozenset[str]]]:
    """For each mark that the steps bring on: its position, its key, and the marks that are waited for before it."""
    for position, step in enumerate(steps):
        if isinstance(step.act, Wait):
            after |= _awaited(step.act.until)
        elif isinstance(step.act, Mark):
            yield position, name_key(step.act.label), after


def _awaited(moment: Moment | None) -> frozenset[str]:
    """The mark that the moment hangs on, as a set of one or none."""
    if moment and moment.mark:
        return frozenset([name_key(moment.mark)])
    return frozenset()
