"""The fight, instant by instant: waits, ties and blocked plans, alike in both systems (B1 to B6)."""

import heapq
from collections import defaultdict

from . import acts, events
from .agenda import Agenda
from .notes import Note, ruling
from .problems import MAX_SECONDS, past_the_hour
from .scenario import Combatant
from .state import Attack, Fighter, Slot, Task
from .steps import Load, Moment, Shot, Step, Wait
from .systems import SYSTEMS, Prices
from .words import count


class Fight:
    """Each Action is given to a step when it ends, by which time all that could spoil it is known."""

    def __init__(self, prices: Prices) -> None:
        self.scenario = scenario = prices.scenario
        self._prices = prices
        self.system = SYSTEMS[scenario.system]
        self.clock = self.system.clock(scenario)
        self.fighters = {who.name: self._fighter(who) for who in scenario.combatants}
        self.agenda = Agenda(scenario, self.clock, (each.actions for each in self.fighters.values()))
        self.now = 0
        self.applied: list[tuple[int, int, bool]] = []  # time, event, whether it changed anything
        self.orders: dict[int, list[Task]] = {}
        self._followers: dict[Task, list[tuple[int, Task | int]]] = defaultdict(list)
        self._unsettled: list[Fighter] = []
        self._stirred: dict[Fighter, None] = {}
        self._unjudged: list[tuple[Task, Attack]] = []
        self._lay_out()

    def _fighter(self, who: Combatant) -> Fighter:
        allocation = dict(who.allocate) if self.system.has_actions else {}
        grant = self.system.grant(who)
        return Fighter(who, grant, allocation, acts.starts_drawn(who), acts.starts_with(who.weapon))

    def _lay_out(self) -> None:
        made = [(self._task(fighter, step), 0) for fighter in self.fighters.values() for step in fighter.who.plan]
        for index, event in enumerate(self.scenario.events):
            self.orders[index] = [self._task(self.fighters[event.subject], step) for step in event.steps]
            made += [(task, index) for task in self.orders[index]]
        for task, earlier_events in made:
            if isinstance(task.step.act, Wait) and task.step.act.until:
                task.awaits = self._follow(task.step.act.until, task, earlier_events)
        for index, event in enumerate(self.scenario.events):
            self._follow(event.at, index, index)

    def _task(self, fighter: Fighter, step: Step) -> Task:
        pricing = self._prices.of(fighter.who, step)
        uses = acts.uses(self.scenario, step)
        task = Task(fighter, len(fighter.tasks) + 1, step, pricing, uses, pricing.cost)
        if isinstance(step.act, Shot):
            task.target = self.fighters[step.act.target]
        fighter.tasks.append(task)
        return task

    def _follow(self, moment: Moment, follower: Task | int, earlier_events: int) -> Task | None:
        delay = self.agenda.ticks(moment.seconds)
        if moment.who is None:
            self._book(delay, follower)
            return None
        awaited = self.fighters[moment.who].tasks[self.scenario.awaited_step(moment, earlier_events) - 1]
        self._followers[awaited].append((delay, follower))
        return awaited

    def _book(self, time: int, follower: Task | int) -> None:
        if isinstance(follower, int):
            heapq.heappush(self.agenda.at(time).events, follower)
        else:
            follower.moment = time
            self.agenda.at(time).waits.append(follower)

    def run(self) -> None:
        late = {event.subject for event in self.scenario.events if event.kind == "arrive"}
        self.agenda.at(0)
        for name, fighter in self.fighters.items():
            if name not in late:
                events.arrive(self, fighter)
        while (time := self.agenda.next_time()) is not None:
            self.now = time
            self._live_instant()
            self.agenda.clear()
            for fighter in self._stirred:
                if fighter.upcoming is None and fighter.queue:
                    self._schedule(fighter)
            self._stirred.clear()

    def _live_instant(self) -> None:
        """B2: everything that ends now ends together; then the events apply, in the order written."""
        instant = self.agenda.at(self.now)
        if self.now > MAX_SECONDS * self.agenda.second:
            going = [f.who.name for f in (*instant.acting, *(w.owner for w in instant.waits)) if f.queue]
            if going or instant.events:
                raise past_the_hour(min(going) if going else f"event {instant.events[0] + 1}")
        for fighter in instant.acting:
            slots, fighter.upcoming = fighter.upcoming or [], None
            self._stirred[fighter] = None
            for slot in slots:
                if fighter.queue:
                    self.system.spend(self, fighter, slot)
        while True:
            while instant.waits or self._unsettled:
                self._settle(instant.waits.pop().owner if instant.waits else self._unsettled.pop())
            for task, attack in self._unjudged:
                self.system.judge(task, attack)
            self._unjudged.clear()
            if not instant.events:
                return
            index = heapq.heappop(instant.events)
            self.applied.append((self.now, index, events.apply(self, index)))

    def _schedule(self, fighter: Fighter) -> None:
        """Book their next Action, unless only someone else's doing can get them going again."""
        turn, first = self.agenda.turn_at(self.now), fighter.queue[0]
        unseen = first.target and self.system.sighting(first) and not first.target.in_sight_at(self.now)
        held_up = isinstance(first.step.act, Wait) or unseen
        if held_up and max(fighter.allocation, default=0) < turn:
            return
        slots = self.agenda.next_slots(self.now, fighter.granted(turn))
        if slots or fighter.actions:
            fighter.upcoming = slots
            self.agenda.at(slots[0].end if slots else turn * self.agenda.turn).acting.append(fighter)

    def _settle(self, fighter: Fighter) -> None:
        """Deal with whatever, at the head of their plan, takes no Action."""
        self._stirred[fighter] = None
        while fighter.queue:
            task = fighter.queue[0]
            act = task.step.act
            if isinstance(act, Wait):
                if task.start is None:
                    task.start = self.now
                    if act.until is None:
                        self._book(self.now + self.agenda.ticks(act.seconds), task)
                if task.moment is None or task.moment > self.now:
                    return
                fighter.free_from = max(fighter.free_from, task.moment)
            elif why := fighter.cannot_fire(task.step):
                self.end_plan(fighter, "blocked", why)
                return
            elif not (isinstance(act, Load) and task.paid == 0 and self.price_load(task, act) == 0):
                return
            self._complete(task)

    def price_load(self, task: Task, load: Load) -> int:
        """Loading costs what there is room for when it starts."""
        fighter = task.owner
        task.pricing = self.system.price(self.scenario, fighter.who, task.step, fighter.cartridges)
        task.cost = task.pricing.cost
        if not load.into_magazine:
            task.to_load = acts.cartridges_to_load(fighter.who.weapon, load, fighter.cartridges)
            if task.cost == 0 or task.to_load < (load.cartridges or 0):
                task.note(ruling("B5", f"There is room for only {count(task.to_load, 'cartridge')}."))
        return task.cost

    def stir(self, fighter: Fighter) -> None:
        self._unsettled.append(fighter)

    def pay(self, task: Task, slot: Slot) -> None:
        if task.paid == 0 and task.step.move:
            task.owner.moves.append(task)
        task.pay(slot)

    def attack(self, task: Task, attack: Attack) -> None:
        shot = task.step.act
        assert isinstance(shot, Shot)
        task.attacks.append(attack)
        self._unjudged.append((task, attack))
        if not shot.physical:
            task.owner.load(self.now, -1)
        if len(task.attacks) >= shot.times:
            self.finish(task)
        elif task.owner.cartridges == 0:
            self._settle(task.owner)

    def finish(self, task: Task) -> None:
        self._complete(task)
        self._settle(task.owner)

    def _complete(self, task: Task) -> None:
        if effect := acts.weapon_effect(task.step):
            task.owner.drawn = effect == "draws"
        self.close(task, "done")
        # B3: only a step that gets done brings on the moments tied to it.
        for delay, follower in self._followers.get(task, ()):
            self._book(self.now + delay, follower)

    def close(self, task: Task, status: str, why: Note | None = None) -> None:
        fighter = task.owner
        task.status, task.closed = status, self.now
        fighter.queue.remove(task)
        if why:
            task.note(why)
        if fighter.aiming is task:
            fighter.aiming = None
        if task in fighter.moves:
            fighter.moves.remove(task)
            fighter.moved_until = self.now
        if status != "done":
            self.stir(fighter)

    def end_plan(self, fighter: Fighter, status: str, why: Note) -> None:
        for index, task in enumerate(list(fighter.queue)):
            self.close(task, status, why)
            if index == 0 and status == "blocked":
                why = ruling("B6", f"It comes after step {task.number}, which is blocked.")
