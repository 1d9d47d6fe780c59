"""Finding a moment that could come only after itself (M1, N1).

The moments looked at are the marks, and each combatant's firing. One that nothing in the fight brings on is in no
circle, since it is left to play at the Table.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from rulescore.core.model.event import EventKind
from rulescore.core.model.problems import Field, Mistake, Problem
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Mark, Moment, Sign, Step, Wait
from rulescore.core.model.words import listing

Key = tuple[str, str]  # such as ("mark", "Alarm") or ("moment", "Ada fires")
Waits = tuple[frozenset[Key], ...]  # each wait, as the moments that could end it
SIGN_GIVEN = {EventKind.DOWN: Sign.DOWN, EventKind.SHOW: Sign.IN_SIGHT, EventKind.ARRIVE: Sign.IN_SIGHT}


class Source(NamedTuple):
    """One way for a moment to come."""

    key: Key
    after: Waits
    place: str  # where it is written, in words
    field: Field

    def held_by(self, stuck: Iterable[Key]) -> Key | None:
        """One of the `stuck` moments, if it has a wait that only they could end."""
        return next((min(wait) for wait in self.after if wait.issubset(stuck)), None)


def circular_moments(scenario: Scenario) -> Iterator[Problem]:
    """The problem with one circle of moments that wait for each other, if there is any."""
    stuck = _stuck(scenario)
    if not stuck:
        return
    # Some of these only wait behind the circle, so follow the waits until they come round.
    chain: list[Key] = []
    key = next(iter(stuck))
    while key not in chain:
        chain.append(key)
        key = stuck[key].held_by(stuck) or key
    label, *others = (f'"{words}"' for _, words in chain[chain.index(key) :])
    why = f"the {key[0]} {label} waits on itself"
    if others:
        why += f", by way of {listing(others[:12])}"
    fix = 'Give it a time ("or 10 s"), or tie it to something else, such as a mark with no time for the GM to bring on.'
    yield Problem(stuck[key].place, why, fix, stuck[key].field)


def _stuck(scenario: Scenario) -> dict[Key, Source]:
    """The moments that are left once all that can come have been struck off, each with one of its sources."""
    sources: list[Source] = []
    with suppress(Mistake):  # an unknown name is a problem of its own
        sources = list(_sources(scenario))
    while True:
        stuck = {source.key: source for source in sources}
        keys = set(stuck)
        can_come = {source.key for source in sources if not source.held_by(keys)}
        if not can_come:
            return stuck
        sources = [source for source in sources if source.key not in can_come]


def _sources(scenario: Scenario) -> Iterator[Source]:
    for index, who in enumerate(scenario.combatants):
        for position, key, after in _brought_on(scenario, who.name, who.plan, ()):
            yield Source(key, after, f"{who.name}, step {position + 1}", ("combatants", index, "plan", position))
    for index, event in enumerate(scenario.events):
        place = f"event {index + 1}"
        field = ("events", index)
        waits = _waits(scenario, event.at)
        if event.kind == EventKind.MARK and not event.unread:
            yield Source(("mark", scenario.mark(event.subject)), waits, place, field)
        # Much else can put someone down or in sight, so such an event counts only if it waits for its own doing.
        own = ("moment", f"{event.subject} {SIGN_GIVEN.get(event.kind)}")
        if waits == (frozenset([own]),):
            yield Source(own, waits, place, field)
        for name in scenario.subjects(event):
            for _, key, after in _brought_on(scenario, name, event.steps, waits):
                yield Source(key, after, place, field)


def _brought_on(scenario: Scenario, name: str, steps: Iterable[Step], after: Waits) -> Iterator[tuple[int, Key, Waits]]:
    """For each of their steps that marks or fires: its position, its key, and the waits before it."""
    for position, step in enumerate(steps):
        if isinstance(step.act, Wait) and step.act.until:
            after += _waits(scenario, step.act.until, name)
        elif isinstance(step.act, Mark):
            yield position, ("mark", scenario.mark(step.act.label)), after
        elif step.fires:
            yield position, ("moment", f"{name} {Sign.FIRES}"), after


def _waits(scenario: Scenario, moment: Moment, owner: str = "") -> Waits:
    """The moment as one wait, or as none if a time or a step can end it."""
    keys: set[Key] = set()
    for each in moment.alternatives:
        if each.mark:
            keys.add(("mark", scenario.mark(each.mark)))
        elif names := scenario.watched_in(each, owner):
            keys.update(("moment", f"{name} {each.sign}") for name in names)
        else:
            return ()
    return (frozenset(keys),)
