"""The loop that plays a fight, instant by instant, alike in both systems (B2).

At each instant it gives out the Actions or rounds that end then, moves everyone together, settles waits, judges the
shots, applies events in the order written, lets the shots' results fall, and sees who is down or in sight.
An Action is given to a step when it *ends*, so whatever could spoil it is already known,
and the order of the roster cannot matter.
"""

import heapq
from collections.abc import Callable
from typing import NamedTuple

from rulescore.core.model.event import EventKind
from rulescore.core.model.problems import MAX_SECONDS, past_the_hour
from rulescore.core.model.rolls import Roll
from rulescore.core.model.scenario import SystemName
from rulescore.core.rules.engine import events, ground, phases, rounds, shots
from rulescore.core.rules.engine.agenda import Instant
from rulescore.core.rules.engine.fight import Fight
from rulescore.core.rules.engine.script import Trigger
from rulescore.core.rules.engine.state import Attack, Fighter, Shooting, Task, Waiting
from rulescore.core.rules.engine.ticks import Slot
from rulescore.core.rules.limits import MAX_ACTIONS_PLAYED, MAX_LEDGER_ROWS, too_long
from rulescore.core.rules.results.lane import Out, granted_in
from rulescore.core.rules.results.step_result import Status
from rulescore.core.rules.results.timeline import Happening


class Spending(NamedTuple):
    """The part of playing that differs between the systems."""

    spend: Callable[[Fight, Fighter, Slot], None]  # gives an Action, or a round, to their steps
    needs_sight: Callable[[Shooting], bool]  # whether a shot's next Action or round needs the target in sight
    reach: Callable[[Fight, Task], None]  # cuts short a move that has reached someone
    judge: Callable[[Fight, Attack], None]  # finds a shot's odds and its recorded result


SPENDING = {
    SystemName.PHASES: Spending(phases.spend, phases.needs_sight, phases.reach, phases.judge),
    SystemName.ROUNDS: Spending(rounds.spend, rounds.acting, rounds.reach, rounds.judge),
}


class Loop:
    """Plays a Fight until nothing more is due, or until the earliest of `stop`.

    `decide` says who goes down to an instant's unrolled shots: by default, nobody.
    """

    def __init__(
        self,
        fight: Fight,
        *,
        spending: Spending | None = None,
        stop: tuple[Trigger, ...] = (),
        decide: Callable[[list[Attack]], list[Fighter]] | None = None,
    ) -> None:
        self.fight = fight
        self.spending = spending or SPENDING[fight.scenario.system]
        self._stop = stop
        self._decide = decide
        self._unresolved: list[Attack] = []  # this instant's shots whose results have yet to fall
        self.played = 0  # Actions, counting everyone's
        self._hour = MAX_SECONDS * fight.ticks.second
        self._most_turns = MAX_LEDGER_ROWS // max(1, len(fight.fighters))

    def run(self) -> None:
        fight, agenda = self.fight, self.fight.agenda
        horizon = min(self._hour, self._most_turns * fight.ticks.turn)
        agenda.at(0)
        for name, fighter in fight.fighters.items():
            if not fight.script.roles[name].arrives_later:
                events.arrive(fight, fighter)
        while (time := agenda.next_time()) is not None:
            for stop in self._stop:
                if self._is_past(stop, time):
                    return
            fight.now = time
            fight.events_now = 0
            fight.last_event = -1
            instant = agenda.at(time)
            if time > horizon or self.played > MAX_ACTIONS_PLAYED:
                self._refuse_to_go_on(instant)
            self._play_instant(instant)
            agenda.clear()
            for fighter in fight.to_schedule:
                if fighter.upcoming is None and fighter.queue:
                    self._schedule(fighter)
            fight.to_schedule.clear()

    def _is_past(self, stop: Trigger, time: int) -> bool:
        came = self.fight.cue_times.get(stop.cue)
        return came is not None and time > came + stop.delay

    def _refuse_to_go_on(self, instant: Instant) -> None:
        """Raise the mistake of a fight that has passed a limit, naming something that is still going on, if any is."""
        fight = self.fight
        fighters = instant.acting + [task.owner for task in instant.waits]
        tasks = [fighter.queue[0] for fighter in fighters if fighter.queue]
        tasks.sort(key=lambda task: task.place)
        for task in tasks:
            if endless := fight.endless_order(task):
                raise endless
        places = [task.place for task in (*tasks, *instant.marks)]
        places += [f"event {index + 1}" for index in instant.events]
        if not places:
            return
        if fight.now > self._hour:
            raise past_the_hour(places[0])
        system = fight.script.system
        if self.played > MAX_ACTIONS_PLAYED:
            raise too_long(MAX_ACTIONS_PLAYED, f"{system.action}s, counting everyone's", places[0])
        raise too_long(self._most_turns, f"{system.turn}s for {len(fight.fighters)} combatants", places[0])

    def _play_instant(self, instant: Instant) -> None:
        """Spend every Action that ends now, and then see to all that follows from them."""
        fight, spend = self.fight, self.spending.spend
        for fighter in instant.acting:
            slots = fighter.upcoming or ()
            fighter.upcoming = None
            fight.to_schedule[fighter] = None  # a dict used as an ordered set
            queue = fighter.queue
            for slot in slots:
                self.played += 1
                if queue and queue[0].planned.varies and not queue[0].paid:
                    fight.settle(fighter)  # its cost may have changed since it came to the head of the plan
                if queue:
                    spend(fight, fighter, slot)
        if fight.moves_now:
            for task in ground.advance(fight):
                self.spending.reach(fight, task)
        while fight.sight_changes:
            fighter, seen = fight.sight_changes.popitem()
            events.set_sight(fight, fighter, seen)
        if fight.scenario.changes:
            self._change_the_world(instant)
        # An event or a result can bring on more at this same instant, so go round until nothing is left.
        while True:
            self._settle(instant)
            if instant.events and not self._results_come_before(instant.events[0]):
                self._apply(heapq.heappop(instant.events))
            elif self._unresolved:
                self._resolve()
            else:
                fight.judge_states()
                if not (instant.waits or instant.events):
                    return

    def _change_the_world(self, instant: Instant) -> None:
        """Apply the changes that are due ahead of other events, so that they count for this instant's shots (M7)."""
        for index in sorted(instant.events):
            if self.fight.scenario.events[index].change:
                instant.events.remove(index)
                self._apply(index)
        heapq.heapify(instant.events)

    def _results_come_before(self, event: int) -> bool:
        """Results wait for events, except for standing someone up, which can undo a shot of that very instant."""
        return bool(self._unresolved) and self.fight.scenario.events[event].kind == EventKind.UP

    def _apply(self, index: int) -> None:
        fight = self.fight
        event = fight.scenario.events[index]
        if event.cancelled is not None:
            events.cancel(fight, index)
            return
        fight.events_now += 1
        fight.last_event = max(fight.last_event, index)
        mattered = events.apply(fight, index)
        if fight.recorded:
            fight.happenings.append(Happening(fight.ticks.seconds(fight.now), index, event, mattered))

    def _settle(self, instant: Instant) -> None:
        """Bring on the marks that are due, end the waits, settle whoever needs it, and judge any new shots."""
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
        """Let the targets of this instant's shots fall, now that the shots have all gone off (S4, S7)."""
        attacks = self._unresolved
        self._unresolved = []
        for attack in attacks:
            if attack.result == Roll.DOWN:
                attack.target.shot_down |= not attack.target_down
                events.put_out(self.fight, attack.target, Out.DOWN)
        if self._decide:
            unrolled = [attack for attack in attacks if attack.result is None and attack.target.out is not Out.DOWN]
            for fallen in self._decide(unrolled):
                fallen.shot_down = True
                events.put_out(self.fight, fallen, Out.DOWN)

    def _schedule(self, fighter: Fighter) -> None:
        """Book their next Action, unless only someone else's doing can get them going again."""
        fight, ticks = self.fight, self.fight.ticks
        turn = fight.now // ticks.turn + 1
        task = fighter.queue[0]
        fighter.striking = None
        if not fighter.aiming and self._held_up(task) and fighter.last_allocated < turn:
            return  # their next step is held up, and no allocation is left to give a later one an Action
        slots = ticks.next_slots(fight.now, granted_in(fighter.grants, turn))
        if slots and slots[0].begin > fight.now:
            fighter.upcoming = ()
            fight.agenda.at(slots[0].begin).acting.append(fighter)  # look again as its impulse begins
        elif slots or fighter.actions:
            fighter.upcoming = slots
            # With no Action left in this turn, look again when it ends.
            time = slots[0].end if slots else turn * ticks.turn
            fight.agenda.at(time).acting.append(fighter)
            if isinstance(task, Shooting) and task.shot.physical and slots and slots[0].begin == fight.now:
                self._check_reach(task)

    def _check_reach(self, task: Shooting) -> None:
        """As an Action or round begins, block a physical attack whose target is too far off (N4)."""
        fight = self.fight
        target = fight.target_for(task, fight.now)
        if target and self.spending.needs_sight(task):
            if why := shots.out_of_reach(fight, task, target):
                fight.give_up(list(task.owner.queue), Status.BLOCKED, why)
            task.owner.striking = task, target

    def _held_up(self, task: Task) -> bool:
        """Whether a step is a wait, or a shot with nobody in sight to aim at."""
        if isinstance(task, Shooting):
            return not self.fight.target_for(task, self.fight.now) and self.spending.needs_sight(task)
        return isinstance(task, Waiting)
