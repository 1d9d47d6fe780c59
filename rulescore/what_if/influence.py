"""Cuts a fight down to the part that affects the times of some moments, so that Break-even can run it many times.

A rule that lets one combatant change another's times must be followed here too.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from rulescore.core.model.combatant import Combatant
from rulescore.core.model.event import Event, EventKind
from rulescore.core.model.rolls import Roll
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Effect, Mark, Moment, Shot, Step
from rulescore.core.rules.acts import effect_of
from rulescore.what_if.moments import Point

# Stands in for an event that is left out, so that the others keep their positions.
NO_EVENT = Event("")


class Influence:
    """The steps that affect the times of some points, found from who waits on, aims at and heads for whom.

    What an event or a result touches is always kept.
    """

    def __init__(self, scenario: Scenario, points: Sequence[Point]) -> None:
        self._scenario = scenario
        self._kept: dict[str, int] = {}  # how many of each one's steps matter: 0 for a mere target
        self._pending: list[tuple[str, int]] = []  # the same, for those whose steps are still to be followed
        self._ground_matters = False
        moments: list[Point | Moment] = [*points]
        moments += [step.moment for step in scenario.all_steps() if step.moment]
        moments += [event.at for event in scenario.events]
        self._marks_matter = any(moment.mark for moment in moments)

        self._pending += [(point.who, point.step) for point in points if point.who]
        for index, event in enumerate(self._events_in(scenario)):
            self._pending += [(name, 0) for name in scenario.subjects(event)]
            self._add_moment(event.at, index)
            for step in event.steps:
                self._add_step(step, index)
        for who in scenario.combatants:
            for number, step in enumerate(who.plan, 1):
                if isinstance(step.act, Mark):
                    self._pending.append((who.name, number))
        self._pending += [(shot.who, shot.step) for shot, roll in scenario.results if roll is Roll.DOWN]
        while self._pending:
            self._keep(*self._pending.pop())

    def _events_in(self, scenario: Scenario) -> tuple[Event, ...]:
        """Its events, without the marks if nothing waits for one."""
        if self._marks_matter:
            return scenario.events
        return tuple(NO_EVENT if event.kind == EventKind.MARK else event for event in scenario.events)

    def _keep(self, name: str, number: int) -> None:
        """Keeps their steps up to this number, and follows what those hang on."""
        who, steps = self._scenario.combatant(name), self._scenario.steps_of(name)
        # An allocation lets a later step take Actions from an earlier one, and orders are numbered after the plan.
        gets_orders = len(steps) > len(who.plan)
        if gets_orders or (number and who.allocate):
            number = len(steps)
        already = self._kept.get(name, 0)
        self._kept[name] = max(number, already)
        for step in who.plan[already:number]:
            self._add_step(step, earlier_events=0)

    def _add_step(self, step: Step, earlier_events: int) -> None:
        """Adds whatever this step's time hangs on."""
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
        """For a standing order, which picks the nearest. Who that is matters only if someone can fall or vanish."""
        scenario = self._scenario
        if scenario.events or Roll.DOWN in scenario.rolled.values() or any(map(self._ducks, scenario.names)):
            self._add_everyone()
        else:
            self._pending += [(name, 0) for name in scenario.names]

    def _add_moment(self, moment: Moment, earlier_events: int) -> None:
        if moment.who:
            self._pending.append((moment.who, max(self._scenario.awaited_steps(moment, earlier_events))))

    def within(self, scenario: Scenario) -> Scenario:
        """A smaller fight in which the points come at the same times. `scenario` may differ in its numbers."""
        if scenario.in_play:
            return scenario  # its record of play names everyone
        if len(self._kept) < len(self._scenario.names):
            # Nobody looks for an enemy, or everyone would have been kept.
            scenario = replace(scenario, enemies=())
        people = (self._cut_down(who) for who in scenario.combatants if who.name in self._kept)
        results = ((shot, roll) for shot, roll in scenario.results if 0 < shot.step <= self._kept.get(shot.who, 0))
        return replace(scenario, combatants=tuple(people), events=self._events_in(scenario), results=tuple(results))

    def _cut_down(self, who: Combatant) -> Combatant:
        """Them with only the steps that matter, and without the figures that bear only on the odds."""
        steps = self._kept[who.name]
        who = replace(who, plan=who.plan[:steps], falls=Fraction(1))  # the default chance
        if not steps:
            who = replace(who, allocate=())
        if not self._ground_matters:
            who = replace(who, position=None)
        if who.actions is not None:  # otherwise skill helps to give their Combat Actions
            who = replace(who, skill=None)
        return who
