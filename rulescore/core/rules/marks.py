"""Finding a mark that could come only after itself (M1)."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rulescore.core.model.problems import Field, Problem
from rulescore.core.model.scenario import EventKind, Scenario
from rulescore.core.model.steps import Mark, Moment, Step, Wait
from rulescore.core.model.words import listing, name_key


class Source(NamedTuple):
    """One way for a mark to come."""

    key: str
    after: frozenset[str]  # the marks that must come first
    place: str
    field: Field


def circular_marks(scenario: Scenario) -> Iterator[Problem]:
    stuck = list(_sources(scenario))
    while True:
        unsure = {source.key for source in stuck}
        can_come = {source.key for source in stuck if not source.after & unsure}
        if not can_come:
            break
        stuck = [source for source in stuck if source.key not in can_come]
    if not stuck:
        return
    # Some of these only wait behind the circle, so follow the waits until they come round.
    by_key, chain = {source.key: source for source in stuck}, [stuck[0].key]
    while (following := min(by_key[chain[-1]].after & unsure)) not in chain:
        chain.append(following)
    label, *others = (f'"{scenario.marks[key]}"' for key in chain[chain.index(following) :])
    why = f"the mark {label} waits on itself{f', by way of {listing(others[:12])}' if others else ''}"
    fix = "Give it a time, tie it to something else, or leave it with no time for the GM to bring on."
    yield Problem(by_key[following].place, why, fix, by_key[following].field)


def _sources(scenario: Scenario) -> Iterator[Source]:
    for index, who in enumerate(scenario.combatants):
        for position, key, after in _marks_in(who.plan, frozenset()):
            yield Source(key, after, f"{who.name}, step {position + 1}", ("combatants", index, "plan", position))
    for index, event in enumerate(scenario.events):
        place, field = f"event {index + 1}", ("events", index)
        if event.kind == EventKind.MARK and not event.unread:
            yield Source(name_key(event.subject), _mark_of(event.at), place, field)
        for _, key, after in _marks_in(event.steps, _mark_of(event.at)):
            yield Source(key, after, place, field)


def _marks_in(steps: Iterable[Step], after: frozenset[str]) -> Iterator[tuple[int, str, frozenset[str]]]:
    for position, step in enumerate(steps):
        if isinstance(step.act, Wait):
            after |= _mark_of(step.act.until)
        elif isinstance(step.act, Mark):
            yield position, name_key(step.act.label), after


def _mark_of(moment: Moment | None) -> frozenset[str]:
    return frozenset([name_key(moment.mark)] if moment and moment.mark else [])
