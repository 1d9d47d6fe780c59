"""As much of the players' plans as can be timed from what the players know."""

from dataclasses import replace

from rulescore.core.model.scenario import Event, EventKind, Scenario
from rulescore.core.model.steps import Among, Mark, Moment, Shot, Step
from rulescore.core.model.words import name_key
from rulescore.core.notation.spelling import respell_event

GMS_WORD = Moment(who="the GM’s word")
AT_THE_TABLE = "Timed at the table"


class _Timed:
    """How many steps of each plan can be timed."""

    def __init__(self, seen: Scenario, with_times: bool) -> None:
        self._seen, self._with_times = seen, with_times
        self.lengths = {who.name: len(who.plan) for who in seen.combatants}
        # Cutting one plan short may strand a step in another.
        while (shorter := {who.name: self.length(who.name, who.plan) for who in seen.combatants}) != self.lengths:
            self.lengths = shorter

    def knows(self, moment: Moment, within: tuple[Event, ...] = ()) -> bool:
        if moment.mark is None:
            return moment.who is None or 0 < (moment.step or 0) <= self.lengths.get(moment.who, 0)
        acts = (step.act for who in self._seen.combatants for step in who.plan[: self.lengths[who.name]])
        labels = [act.label for act in acts if isinstance(act, Mark)]
        for event in self._seen.events:
            if event.kind == EventKind.MARK and event not in within and not event.at.untimed:
                labels += [event.subject] if self.knows(event.at, (*within, event)) else []
        return name_key(moment.mark) in map(name_key, labels)

    def length(self, name: str, steps: tuple[Step, ...]) -> int:
        """How many come before the first that hangs on something that is not known."""
        unsure = {event.subject for event in self._seen.events if not self.knows(event.at)}
        for place, step in enumerate(steps):
            if not self._with_times or unsure & {name, step.target, step.quarry} or not self._stands(name, step):
                return place
        return len(steps)

    def _stands(self, name: str, step: Step) -> bool:
        seen = self._seen
        among = step.act.among if isinstance(step.act, Shot) else None
        nearest = step.move is not None and step.move.heading is not None and step.quarry is None
        if step.moment and not self.knows(step.moment):
            return False
        if (nearest or among is Among.ENEMY) and (seen.side_of(name) or name) not in dict(seen.enemies):
            return False
        if isinstance(step.act, Shot) and among is Among.SIDE:
            return name_key(step.act.target) in map(name_key, seen.sides)
        return step.quarry is None or self._can_be_found(step.quarry)

    def _can_be_found(self, name: str) -> bool:
        if name not in self.lengths or (who := self._seen.combatant(name)).position is None:
            return False
        return not any(step.move and step.move.heading for step in who.plan[self.lengths[name] :])


def timed_part(seen: Scenario, with_times: bool) -> Scenario:
    """The other steps are listed in each one's notes, as are any orders that must wait behind those."""
    timed = _Timed(seen, with_times)
    untimed = {who.name: who.plan[timed.lengths[who.name] :] for who in seen.combatants}
    events = []
    for event in seen.events:
        if not timed.knows(event.at):
            continue
        length = 0
        if event.kind in (EventKind.NEW_ORDERS, EventKind.MORE_ORDERS):
            ahead = untimed[event.subject] if event.kind == EventKind.MORE_ORDERS else ()
            length = 0 if ahead else timed.length(event.subject, event.steps)
            untimed[event.subject] = ahead + event.steps[length:]
        if length or event.kind != EventKind.MORE_ORDERS:
            events.append(respell_event(replace(event, steps=event.steps[:length])))
    people = []
    for who in seen.combatants:
        length, rest = timed.lengths[who.name], "; ".join(step.text for step in untimed[who.name])
        allocate = tuple((turn, row[:length]) for turn, row in who.allocate if length)
        people.append(replace(who, plan=who.plan[:length], allocate=allocate, notes=rest and f"{AT_THE_TABLE}: {rest}"))
    return replace(seen, combatants=tuple(people), events=tuple(events))
