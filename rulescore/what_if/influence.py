"""Cuts a fight down to the part that affects the times of some moments, so that Break-even can run it many times.

A rule that lets one combatant change another's times must be followed here too.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from rulescore.core.model.combatant import Combatant
from rulescore.core.model.event import Event, EventKind
from rulescore.core.model.rolls import Roll
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Among, Effect, Mark, Moment, Part, Reference, Shot
from rulescore.core.numbers.number import Number, NumberKind
from rulescore.core.rules.acts import effect_of
from rulescore.core.rules.facts import played_to
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.rules.simulate import replay

# Stands in for an event that is left out, so that the others keep their positions.
NO_EVENT = Event("")
# The events that change whether someone can be shot at, or who is nearest. Any other bears only on their own steps.
SEEN_BY_OTHERS = (
    EventKind.HIDE,
    EventKind.SHOW,
    EventKind.DOWN,
    EventKind.UP,
    EventKind.SURRENDER,
    EventKind.LEAVE,
    EventKind.ARRIVE,
    EventKind.POSITION,
)


def _changes_enemies(event: Event) -> bool:
    return bool(event.other_party) or (event.change is not None and event.change.field == "side")


def _is_seen_by_others(event: Event) -> bool:
    return event.cancelled is None and (event.kind in SEEN_BY_OTHERS or _changes_enemies(event))


def cut_down(timeline: Timeline, points: Sequence[Moment]) -> Scenario:
    """A smaller fight in which the points come at the same times. In play, it is held to its own part of the past."""
    smaller = Influence(timeline, points, to_run=True).smaller_fight()
    if smaller.in_play:
        return played_to(replay(smaller), smaller.now)
    return smaller


class Influence:
    """The steps that affect the times of some points, found from who waits on, aims at and heads for whom.

    Falls and events that have been played count only in a fight `to_run`, since no number can change them.
    """

    def __init__(self, timeline: Timeline, points: Sequence[Moment], to_run: bool = False) -> None:
        self._scenario = scenario = timeline.scenario
        self._kept: dict[str, int] = {}  # how many of each one's steps matter: 0 for a mere target
        self._pending: list[tuple[str, int]] = []  # the same, for those whose steps are still to be followed
        self._to_run = to_run
        self._ground_matters = False
        self._marks_matter = any(each.mark for moment in (*points, *scenario.moments) for each in moment.alternatives)
        self._duckers = [who.name for who in scenario.combatants if self._ducks(who)]

        falls = [shot for shot, roll in scenario.results if roll is Roll.DOWN]
        events = dict(enumerate(scenario.events))
        if to_run:
            falls += [shot.name for shot in timeline.shots if shot.result is Roll.DOWN]
        elif scenario.now:
            for happening in timeline.happenings:
                if happening.at <= scenario.now:
                    del events[happening.index]
        self._targets_change = any([*falls, *self._duckers, *map(_is_seen_by_others, events.values())])

        for point in points:
            if point.who and point.step and not point.otherwise:
                self._pending.append((point.who, point.step))
            else:
                self._add(point.references)
        self._pending += [(shot.who, shot.step) for shot in falls]
        if self._marks_matter:
            self._add_marks()
        if any(map(_changes_enemies, scenario.events)):
            self._pending += [(name, 0) for name in scenario.names]  # so that each side that is named is there
        if any(isinstance(step.act, Shot) and step.act.physical for step in scenario.all_steps()):
            self._add_ground()  # a blow is blocked from too far off (N4)
        while self._pending:
            self._keep(*self._pending.pop())

    def _ducks(self, who: Combatant) -> bool:
        return any(effect_of(self._scenario, who, step) == Effect.DUCKS for step in self._scenario.steps_of(who.name))

    def _add_marks(self) -> None:
        for event in self._scenario.events:
            if event.kind is EventKind.MARK:
                self._add(event.at.references)
        for name in self._scenario.names:
            for number, step in enumerate(self._scenario.steps_of(name), 1):
                if isinstance(step.act, Mark):
                    self._pending.append((name, number))

    def _matters(self, event: Event) -> bool:
        if event.kind is EventKind.MARK:
            return self._marks_matter
        steps = [self._kept[name] for name in self._scenario.subjects(event) if name in self._kept]
        if _is_seen_by_others(event):
            return bool(steps)
        return any(steps)

    def _keep(self, name: str, number: int) -> None:
        """Keeps their steps up to this number, and follows what those and their events hang on."""
        scenario = self._scenario
        who = scenario.combatant(name)
        steps = scenario.steps_of(name)
        # An allocation lets a later step take Actions from an earlier one, and orders are numbered after the plan.
        if number and (who.allocate or len(steps) > len(who.plan)):
            number = len(steps)
        already = self._kept.get(name)
        if already is not None and already >= number:
            return
        self._kept[name] = number
        for step in who.plan[already:number]:
            self._add(step.references)
        for event in scenario.events:
            if name in scenario.subjects(event) and self._matters(event):
                self._add(event.at.references)
                for step in event.steps:
                    self._add(step.references)
                    self._pending += [(other, 1) for other in scenario.subjects(event)]

    def _add(self, references: Iterable[Reference]) -> None:
        """Adds those whom a step or a moment refers to, with as much of their plans as could matter to it."""
        for named in references:
            if named.part is Part.HEADING:
                self._ground_matters = True
                if self._to_run:
                    self._add_ground()  # the gap between two sides is measured among them all
            if named.part is Part.TARGET and named.among is not Among.ONE:
                self._add_any_target()
            elif named.part is Part.TARGET and named.name not in self._duckers:
                self._pending.append((named.name, 0))  # a target's plan matters only if they can duck out of sight
            elif named.among is Among.ENEMY:
                self._add_ground()
            else:
                for name in self._scenario.meant_by(named):
                    self._add_whole(name)

    def _add_whole(self, name: str) -> None:
        self._pending.append((name, len(self._scenario.steps_of(name))))

    def _add_ground(self) -> None:
        """Adds everyone's position, and the steps of those who change theirs."""
        self._ground_matters = True
        for name in self._scenario.names:
            self._pending.append((name, 0))
            if any(step.move and step.move.heading for step in self._scenario.steps_of(name)):
                self._add_whole(name)

    def _add_any_target(self) -> None:
        """For a standing order, which picks the nearest. Who that is matters only if someone can fall or vanish."""
        self._pending += [(name, 0) for name in self._scenario.names]
        for name in self._duckers:
            self._add_whole(name)
        if self._targets_change:
            self._add_ground()

    def can_change(self, number: Number) -> bool:
        """Whether the number is not ruled out by whose it is."""
        if number.kind is NumberKind.POSITION:
            return self._ground_matters and number.who in self._kept
        if number.kind is NumberKind.GAP:
            return self._ground_matters
        return number.who not in self._scenario.names or bool(self._kept.get(number.who))

    def smaller_fight(self) -> Scenario:
        """The scenario with only the people, steps, events and results that matter."""
        scenario = self._scenario
        if len(self._kept) < len(scenario.names):
            # Nobody looks for an enemy, or everyone would have been kept.
            scenario = replace(scenario, enemies=())
        people = (self._with_fewer_steps(who) for who in scenario.combatants if who.name in self._kept)
        events = (event if self._matters(event) else NO_EVENT for event in scenario.events)
        results = ((shot, roll) for shot, roll in scenario.results if 0 < shot.step <= self._kept.get(shot.who, 0))
        return replace(scenario, combatants=tuple(people), events=tuple(events), results=tuple(results), variants=())

    def _with_fewer_steps(self, who: Combatant) -> Combatant:
        """Them with only the steps that matter, and without a skill that bears only on the odds."""
        steps = self._kept[who.name]
        who = replace(who, plan=who.plan[:steps])
        if not steps:
            who = replace(who, allocate=())
        if who.actions is not None:  # otherwise skill helps to give their Combat Actions
            who = replace(who, skill=None)
        return who
