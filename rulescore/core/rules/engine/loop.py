"""The fight, instant by instant, alike in both systems (B2).

Each Action is given to a step when it ends, by which time all that could spoil it is known.
"""

import heapq
from collections.abc import Callable
from typing import NamedTuple

from rulescore.core.model.problems import MAX_SECONDS, past_the_hour
from rulescore.core.model.scenario import EventKind, Roll, SystemName
from rulescore.core.rules.engine import events, ground, phases, rounds
from rulescore.core.rules.engine.agenda import Instant
from rulescore.core.rules.engine.fight import Fight
from rulescore.core.rules.engine.script import Trigger
from rulescore.core.rules.engine.state import Attack, Fighter, Shooting, Task, Waiting
from rulescore.core.rules.engine.ticks import Slot
from rulescore.core.rules.limits import MAX_ACTIONS_PLAYED, MAX_LEDGER_ROWS, too_long
from rulescore.core.rules.results.lane import Out, granted_in


class Spending(NamedTuple):
    """How a system spends its turns."""

    spend: Callable[[Fight, Fighter, Slot], None]
    sighting: Callable[[Shooting], bool]
    reach: Callable[[Fight, Task], None]
    judge: Callable[[Fight, Attack], None]


SPENDING = {
    SystemName.PHASES: Spending(phases.spend, phases.sighting, phases.reach, phases.judge),
    SystemName.ROUNDS: Spending(rounds.spend, rounds.acting, rounds.reach, rounds.judge),
}


class Loop:
    """`stop` ends the run early. `decide` says who goes down to an instant's unrolled shots: by default, nobody."""

    def __init__(
        self,
        fight: Fight,
        *,
        spending: Spending | None = None,
        stop: Trigger | None = None,
        decide: Callable[[list[Attack]], list[Fighter]] | None = None,
    ) -> None:
        self.fight = fight
        self.script = script = fight.script
        self.spending = spending or SPENDING[script.system.name]
        self._stop = stop
        self._decide = decide
        self._unresolved: list[Attack] = []
        self.played = 0
        self._hour = MAX_SECONDS * script.ticks.second
        self._horizon = min(self._hour, MAX_LEDGER_ROWS // max(1, len(fight.fighters)) * script.ticks.turn)

    def run(self) -> None:
        fight, agenda = self.fight, self.fight.agenda
        agenda.at(0)
        for name, fighter in fight.fighters.items():
            if not self.script.roles[name].late:
                events.arrive(fight, fighter)
        while (time := agenda.next_time()) is not None:
            if self._stop and self._is_past(self._stop, time):
                return
            fight.now, fight.events_now = time, 0
            instant = agenda.at(time)
            if time > self._horizon or self.played > MAX_ACTIONS_PLAYED:
                self._refuse_to_go_on(instant)
            self._live(instant)
            agenda.clear()
            for fighter in fight.stirred:
                if fighter.upcoming is None and fighter.queue:
                    self._schedule(fighter)
            fight.stirred.clear()

    def _is_past(self, stop: Trigger, time: int) -> bool:
        came = 0 if stop.cue is None else self.fight.came.get(stop.cue)
        return came is not None and time > came + stop.delay

    def _refuse_to_go_on(self, instant: Instant) -> None:
        fighters = instant.acting + [task.owner for task in instant.waits]
        tasks = sorted((each.queue[0] for each in fighters if each.queue), key=lambda task: task.place)
        for task in tasks:
            if endless := self.fight.endlessness(task):
                raise endless
        going = [task.place for task in (*tasks, *instant.marks)] + [f"event {index + 1}" for index in instant.events]
        if not going:
            return
        if self.fight.now > self._hour:
            raise past_the_hour(going[0])
        system = self.script.system
        if self.played > MAX_ACTIONS_PLAYED:
            raise too_long(MAX_ACTIONS_PLAYED, f"{system.action}s, counting everyone's", going[0])
        people = len(self.fight.fighters)
        raise too_long(MAX_LEDGER_ROWS // people, f"{system.turn}s for {people} combatants", going[0])

    def _live(self, instant: Instant) -> None:
        """Everything that ends now ends together; then come the events, as written, and then the shots' results."""
        fight, spend = self.fight, self.spending.spend
        for fighter in instant.acting:
            slots, fighter.upcoming = fighter.upcoming or (), None
            fight.stirred[fighter] = None
            for slot in slots:
                self.played += 1
                if fighter.queue and fighter.queue[0].line.varies and not fighter.queue[0].paid:
                    fight.settle(fighter, slot)
                if fighter.queue:
                    spend(fight, fighter, slot)
        if fight.striding:
            for task in ground.advance(fight):
                self.spending.reach(fight, task)
        while fight.peeking:
            events.set_sight(fight, *fight.peeking.popitem())
        while instant.waits or instant.marks or instant.events or fight.unsettled or fight.unjudged or self._unresolved:
            self._settle(instant)
            # Someone can be stood up at the very instant of the shot that drops them.
            if self._unresolved and not (instant.events and self._comes_before_results(instant.events[0])):
                self._resolve()
            elif instant.events:
                index = heapq.heappop(instant.events)
                fight.events_now += 1
                fight.applied.append((fight.now, index, events.apply(fight, index)))

    def _comes_before_results(self, event: int) -> bool:
        return self.fight.scenario.events[event].kind != EventKind.UP

    def _settle(self, instant: Instant) -> None:
        fight = self.fight
        while instant.marks or instant.waits or fight.unsettled:
            if instant.marks:
                marking = instant.marks.pop(0)
                fight.mark(marking.mark.label, by=marking.owner.name)
            elif instant.waits:
                task = instant.waits.pop()
                task.expired = True
                fight.settle(task.owner)
            else:
                fight.settle(fight.unsettled.pop())
        if fight.unjudged:
            for attack in fight.unjudged:
                self.spending.judge(fight, attack)
            self._unresolved += fight.unjudged
            fight.unjudged.clear()

    def _resolve(self) -> None:
        """S4, S7: the shots have all gone off, so now their targets can fall."""
        attacks, self._unresolved = self._unresolved, []
        for attack in attacks:
            if attack.result == Roll.DOWN:
                events.put_out(self.fight, attack.target, Out.DOWN)
        if self._decide:
            unrolled = [attack for attack in attacks if attack.result is None and attack.target.out is not Out.DOWN]
            for fallen in self._decide(unrolled):
                events.put_out(self.fight, fallen, Out.DOWN)

    def _schedule(self, fighter: Fighter) -> None:
        """Book their next Action, unless only someone else's doing can get them going again."""
        fight, ticks = self.fight, self.fight.ticks
        turn = fight.now // ticks.turn + 1
        if not fighter.aiming and self._held_up(fighter.queue[0]) and fighter.last_allocated < turn:
            return
        slots = ticks.next_slots(fight.now, granted_in(fighter.grants, turn))
        if slots or fighter.actions:
            fighter.upcoming = slots
            fight.agenda.at(slots[0].end if slots else turn * ticks.turn).acting.append(fighter)

    def _held_up(self, task: Task) -> bool:
        if isinstance(task, Shooting):
            return not self.fight.target_for(task, self.fight.now) and self.spending.sighting(task)
        return isinstance(task, Waiting)
