"""The part of a fight that can change when some moments come."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from rulescore.core.model.scenario import Combatant, Event, EventKind, Roll, Scenario
from rulescore.core.model.steps import Effect, Mark, Moment, Shot, Step
from rulescore.core.rules.acts import effect_of
from rulescore.what_if.moments import Point

# Stands in for an event that is left out, so that the others keep their positions.
NO_EVENT = Event("")


class Influence:
    """Found from who waits on, aims at and heads for whom. What an event or a result touches is always kept."""

    def __init__(self, scenario: Scenario, points: Sequence[Point]) -> None:
        self._scenario = scenario
        self._steps: dict[str, int] = {}  # how many of each one's steps matter; none, for a mere target
        self._pending = [(point.who, point.step) for point in points if point.who]
        self._ground_matters = False
        moments = [*(step.moment for step in scenario.all_steps()), *(event.at for event in scenario.events)]
        self._marks_matter = any(each and each.mark for each in (*moments, *points))
        for index, event in enumerate(self._events_in(scenario)):
            self._pending += [(name, 0) for name in scenario.subjects(event)]
            self._add_moment(event.at, index)
            for step in event.steps:
                self._add_step(step, index)
        for who in scenario.combatants:
            marks = (number for number, step in enumerate(who.plan, 1) if isinstance(step.act, Mark))
            self._pending += [(who.name, number) for number in marks]
        self._pending += [(shot.who, shot.step) for shot, roll in scenario.results if roll is Roll.DOWN]
        while self._pending:
            self._add_steps(*self._pending.pop())

    def _events_in(self, scenario: Scenario) -> tuple[Event, ...]:
        if self._marks_matter:
            return scenario.events
        return tuple(NO_EVENT if event.kind == EventKind.MARK else event for event in scenario.events)

    def _add_steps(self, name: str, number: int) -> None:
        who, steps = self._scenario.combatant(name), self._scenario.steps_of(name)
        # An allocation lets a later step take Actions from an earlier one, and orders are numbered after the plan.
        if (number and who.allocate) or len(steps) > len(who.plan):
            number = len(steps)
        self._steps.setdefault(name, 0)
        for step in who.plan[self._steps[name] : number]:
            self._add_step(step, earlier_events=0)
        self._steps[name] = max(number, self._steps[name])

    def _add_step(self, step: Step, earlier_events: int) -> None:
        if step.moment:
            self._add_moment(step.moment, earlier_events)
        if step.quarry:
            self._ground_matters = True
            self._add_whole(step.quarry)
        elif step.move and step.move.heading:
            self._add_everyone()
        # A target's own plan matters only if they can duck out of sight.
        if step.target and self._ducks(step.target):
            self._add_whole(step.target)
        elif step.target:
            self._pending.append((step.target, 0))
        elif isinstance(step.act, Shot):
            self._add_any_target()

    def _add_whole(self, name: str) -> None:
        self._pending.append((name, len(self._scenario.steps_of(name))))

    def _add_everyone(self) -> None:
        self._ground_matters = True
        for name in self._scenario.names:
            self._add_whole(name)

    def _ducks(self, name: str) -> bool:
        who = self._scenario.combatant(name)
        return any(effect_of(self._scenario, who, step) == Effect.DUCKS for step in self._scenario.steps_of(name))

    def _add_any_target(self) -> None:
        """A standing order picks the nearest. Who that is changes a time only if someone can fall or vanish."""
        scenario = self._scenario
        if scenario.events or Roll.DOWN in scenario.rolled.values() or any(map(self._ducks, scenario.names)):
            self._add_everyone()
        else:
            self._pending += [(name, 0) for name in scenario.names]

    def _add_moment(self, moment: Moment, earlier_events: int) -> None:
        if moment.who:
            self._pending.append((moment.who, max(self._scenario.awaited_steps(moment, earlier_events))))

    def within(self, scenario: Scenario) -> Scenario:
        """A smaller fight in which the moments come at the same times. `scenario` may differ in its numbers."""
        if scenario.in_play:
            return scenario  # its record of play names everyone
        people = (self._cut_down(who) for who in scenario.combatants if who.name in self._steps)
        results = ((shot, roll) for shot, roll in scenario.results if 0 < shot.step <= self._steps.get(shot.who, 0))
        # Whoever looks for an enemy brings everyone in.
        enemies = scenario.enemies if len(self._steps) == len(self._scenario.names) else ()
        return replace(
            scenario,
            combatants=tuple(people),
            events=self._events_in(scenario),
            results=tuple(results),
            enemies=enemies,
        )

    def _cut_down(self, who: Combatant) -> Combatant:
        """Without what bears only on the odds. Skill can also give Combat Actions."""
        steps = self._steps[who.name]
        return replace(
            who,
            plan=who.plan[:steps],
            allocate=who.allocate if steps else (),
            position=who.position if self._ground_matters else None,
            skill=who.skill if who.actions is None else None,
            falls=Fraction(1),
        )
