"""Cuts each of the players' plans at its first step that cannot be timed from what the players know.

It sees only the players' copy of the fight, so where it cuts can give nothing away.
"""

from collections.abc import Iterator
from dataclasses import replace

from rulescore.core.model.combatant import Combatant
from rulescore.core.model.event import Event, EventKind
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Among, Mark, Moment, Part, Reference, Sign, Step
from rulescore.core.model.words import name_key
from rulescore.core.notation.spelling import respell_event
from rulescore.core.notation.vocabulary import Vocabulary

GMS_WORD = Moment(who="the GM’s word")  # stands for any moment that is kept back
AT_THE_TABLE = "Timed at the table"


class _Timed:
    """Works out `lengths`: how many steps of each one's plan can be timed."""

    def __init__(self, seen: Scenario, with_times: bool) -> None:
        self._seen = seen
        self._with_times = with_times
        self.lengths = {who.name: len(who.plan) for who in seen.combatants}
        self._put_off: set[str] = set()  # those whose steps wait behind urgent orders that cannot be timed
        urgent = [event for event in seen.events if event.kind == EventKind.URGENT_ORDERS]
        # Cutting one plan short may leave a step in another with no time, so cut until nothing changes.
        before = None
        while self.lengths != before:
            before = self.lengths
            for event in urgent:
                if self.length(event.subject, event.steps) < len(event.steps):
                    self._put_off.add(event.subject)
            self.lengths = {who.name: self.length(who.name, who.plan) for who in seen.combatants}

    def knows(self, moment: Moment, within: tuple[Event, ...] = ()) -> bool:
        """Whether the players can tell when a moment is.

        `within` holds the mark events already being checked, so that marks timed by each other cannot recurse for ever.
        """
        if moment.otherwise:
            return all(self.knows(each, within) for each in moment.alternatives)
        if moment.watched:
            return moment.sign is Sign.FIRES and self._knows_shots(moment.watched)
        if moment.mark:
            return name_key(moment.mark) in map(name_key, self._timed_marks(within))
        if moment.who:
            return 0 < (moment.step or 0) <= self.lengths.get(moment.who, 0)
        return True

    def _knows_shots(self, watched: Reference) -> bool:
        """Whether it is one of the players, whose plan fires and is timed to its end."""
        if watched.among is not Among.ONE or watched.name not in self.lengths:
            return False
        plan = self._seen.combatant(watched.name).plan
        return len(plan) == self.lengths[watched.name] and any(step.fires for step in plan)

    def _timed_marks(self, within: tuple[Event, ...]) -> Iterator[str]:
        """The labels of the marks whose time the players can tell."""
        for who in self._seen.combatants:
            for step in who.plan[: self.lengths[who.name]]:
                if isinstance(step.act, Mark):
                    yield step.act.label
        for event in self._seen.events:
            if event.kind != EventKind.MARK or event.at.untimed or event in within:
                continue
            if self.knows(event.at, (*within, event)):
                yield event.subject

    def length(self, name: str, steps: tuple[Step, ...]) -> int:
        """How many of someone's steps come before the first that depends on something that is not known."""
        if not self._with_times:
            return 0
        # Those who are the subject of an event whose time the players cannot tell.
        unsure = self._put_off | {event.subject for event in self._seen.events if not self.knows(event.at)}
        for place, step in enumerate(steps):
            if name in unsure or (step.moment and not self.knows(step.moment)):
                return place
            if not all(self._can_place(name, named, unsure) for named in step.references):
                return place
        return len(steps)

    def _can_place(self, owner: str, named: Reference, unsure: set[str]) -> bool:
        """Whether the players know enough of someone whom a step of `owner`'s aims at or heads for."""
        seen = self._seen
        if named.part is Part.MOMENT:
            return True
        if named.among is Among.ENEMY:
            return (seen.side_of(owner) or owner) in dict(seen.enemies)  # they are told who their enemies are
        if named.among is Among.SIDE:
            return name_key(named.name) in map(name_key, seen.sides)
        return named.name not in unsure and (named.part is Part.TARGET or self._can_be_found(named.name))

    def _can_be_found(self, name: str) -> bool:
        """Whether the players can tell where someone is: they have a position, and no untimed step changes it."""
        if name not in self.lengths:
            return False
        who = self._seen.combatant(name)
        untimed = who.plan[self.lengths[name] :]
        return who.position is not None and not any(step.move and step.move.heading for step in untimed)


def timed_part(seen: Scenario, with_times: bool) -> Scenario:
    """The scenario with only the steps and events that can be timed. Each one's other steps are put in their notes."""
    timed = _Timed(seen, with_times)
    words = Vocabulary.of(seen)
    untimed = {who.name: who.plan[timed.lengths[who.name] :] for who in seen.combatants}
    events = []
    for event in seen.events:
        if not timed.knows(event.at):
            continue
        name = event.subject
        length = 0
        if event.kind == EventKind.MORE_ORDERS and untimed[name]:
            untimed[name] += event.steps  # they wait behind a step that has no time
        elif event.kind == EventKind.URGENT_ORDERS:
            length = timed.length(name, event.steps)
            untimed[name] = event.steps[length:] + untimed[name]
        elif event.kind in (EventKind.NEW_ORDERS, EventKind.MORE_ORDERS):
            length = timed.length(name, event.steps)
            untimed[name] = event.steps[length:]
        # New orders are kept even with no step left, since they still end the old plan.
        if length or event.kind not in (EventKind.MORE_ORDERS, EventKind.URGENT_ORDERS):
            events.append(respell_event(replace(event, steps=event.steps[:length]), words))
    people = tuple(_cut(who, timed.lengths[who.name], untimed[who.name]) for who in seen.combatants)
    return replace(seen, combatants=people, events=tuple(events))


def _cut(who: Combatant, length: int, untimed: tuple[Step, ...]) -> Combatant:
    """Someone with only the first `length` steps of their plan, and the `untimed` steps listed as their notes."""
    allocate = tuple((turn, row[:length]) for turn, row in who.allocate if length)
    notes = ""
    if untimed:
        notes = f"{AT_THE_TABLE}: {'; '.join(step.text for step in untimed)}"
    return replace(who, plan=who.plan[:length], allocate=allocate, notes=notes)
