"""One run of a fight, and what both systems do to its steps: pay, finish, block and give them up (B1 to B6, S5)."""

from collections import Counter, defaultdict
from fractions import Fraction

from rulescore.core.model.notes import Note, ruling
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Effect, Move, Sign, Step, Way
from rulescore.core.model.words import name_key, seconds
from rulescore.core.rules.acts import State
from rulescore.core.rules.engine.agenda import Agenda, Follower
from rulescore.core.rules.engine.script import Cue, Script, Signed, StepsDone, Trigger, bill_for
from rulescore.core.rules.engine.state import Attack, Course, End, Fighter, Loading, Marking, Shooting, Task, Waiting
from rulescore.core.rules.engine.ticks import Slot
from rulescore.core.rules.limits import MAX_ATTACKS, too_long
from rulescore.core.rules.pose import COVER_AFTER, moving_pose
from rulescore.core.rules.results.lane import Out, granted_in
from rulescore.core.rules.results.step_result import Status
from rulescore.core.rules.results.timeline import Happening, Marked

ORDER_EXPIRED = ruling("S5", "The order has run its time.")
ORDER_EMPTY = ruling("S5", "The weapon is empty, which ends the order.")
ORDER_FULFILLED = ruling("S5", "Nobody that the order could fire at is up.")


class Fight:
    """The state of one run: the clock, the fighters, and what is due. A `Loop` moves it on."""

    def __init__(self, script: Script, recorded: bool = True) -> None:
        self.script = script
        self.recorded = recorded  # whether it will be written down as a Timeline
        self.scenario = script.scenario
        self.billing = script.billing  # for the world as events have changed it
        self.ticks = script.ticks
        self.now = 0
        self.agenda = Agenda()
        self.fighters = {name: Fighter(role) for name, role in script.roles.items()}
        self.orders: dict[tuple[int, Fighter], list[Task]] = defaultdict(list)  # by event index and recipient

        # What has happened so far.
        self.happenings: list[Happening] = []
        self.marks: list[Marked] = []
        self.cue_times: dict[Cue | None, int] = {None: 0}  # when each first came; None is the start
        self.shots_judged: Counter[tuple[Fraction, str]] = Counter()  # in play, by time and shooter
        self.steps_weighed = 0  # how often an allocated Action has been offered to a step, which has a limit
        self._attacks = 0

        # What this instant has left for the loop to do.
        self.events_now = 0  # how many of its events have begun to apply
        self.last_event = -1  # the highest index among those
        self.unsettled: list[Fighter] = []  # those to `settle`
        self.to_schedule: dict[Fighter, None] = {}  # an ordered set: who may need their next Action booked
        self.unjudged: list[Attack] = []  # shots whose odds are still to be found
        self.moves_now: dict[Task, int] = {}  # moves toward or away from someone, and when each Action began
        self.sight_changes: dict[Fighter, bool] = {}  # for each who ducked or showed: whether now in sight

        # Two caches for `candidates`, keyed by a standing order's possible targets and the shooter's position.
        # `_rankings` has all their names, nearest first. `_candidates` has only the fighters who are not out.
        self._rankings = script.rankings
        self._candidates: dict[object, list[Fighter]] = {}
        # For each cue, the waits and events that come so many ticks after it.
        self._followers: dict[Cue, list[tuple[int, Follower]]] = defaultdict(list)
        for fighter in self.fighters.values():
            for task in fighter.tasks:
                self._link(task)
        for index, triggers in script.event_triggers.items():
            self._follow(triggers, index)
            if given := self.scenario.events[index].given:
                self.agenda.at(self.ticks.of(given))  # what it waits for may be so already

    def _link(self, task: Task) -> None:
        """Look up the fighters and the moment that a task names. Queue it, or store it until an event orders it."""
        planned = task.planned
        if isinstance(task, Shooting) and task.pool is None:
            task.target = self.fighters[task.shot.target]
        if task.heading and task.heading.who:
            task.course = Course(self.fighters[task.heading.who], task.heading.way)
        if planned.until:
            self._follow(planned.until, task)
        if planned.event is None:
            task.owner.queue.append(task)
        else:
            self.orders[planned.event, task.owner].append(task)

    def _follow(self, triggers: tuple[Trigger, ...], follower: Follower) -> None:
        """Book a wait's end or an event: at once if its time is known, or else when its cue comes."""
        for delay, cue in triggers:
            if cue is None:
                self.agenda.book(delay, follower)
            else:
                self._followers[cue].append((delay, follower))

    def _bring_on(self, cue: Cue) -> None:
        """A cue has come: book the waits and events that follow it. A sign is lost on those not yet given (N1)."""
        self.cue_times.setdefault(cue, self.now)
        for delay, follower in self._followers.pop(cue, ()):
            if isinstance(cue, Signed) and not self._is_given(follower):
                self._followers[cue].append((delay, follower))
            else:
                self.agenda.book(self.now + delay, follower)

    def _is_given(self, follower: Follower) -> bool:
        """Whether it was prepared, or else has been given by now, as an order or at the Table."""
        if isinstance(follower, Task):
            return follower.planned.event is None or follower.given is not None
        given = self.scenario.events[follower].given
        return given is None or (self.ticks.of(given), follower) < (self.now, self.last_event)

    def judge_states(self) -> None:
        """Bring on what waits for someone who is now down or in sight. The instant's events are all in (N1)."""
        self.last_event = len(self.scenario.events)
        for cue in self.script.watched_states:
            fighter = self.fighters[cue.who]
            is_down = cue.sign is Sign.DOWN and fighter.out is Out.DOWN
            is_seen = cue.sign is Sign.IN_SIGHT and fighter.seen_from <= self.now
            if (is_down or is_seen) and cue.side in ("", name_key(fighter.who.side)):
                self._bring_on(cue)

    def mark(self, label: str, by: str | None = None) -> None:
        """Make a mark (a named signal) happen now. Each time is recorded, but only the first ends waits (M1)."""
        self.marks.append(Marked(label, self.ticks.seconds(self.now), by))
        self._bring_on(name_key(label))

    @property
    def world(self) -> Scenario:
        """The setup, with the changes that events have made so far (M7)."""
        return self.billing.scenario

    def when(self) -> str:
        """The time now, in words."""
        return seconds(self.ticks.seconds(self.now))

    def target_for(self, task: Shooting, since: int) -> Fighter | None:
        """Whom it can aim at with an Action that began at `since`: they must have been in sight throughout."""
        for other in self.candidates(task):
            if other.seen_from <= since and other is not task.owner:
                return other
        return None

    def candidates(self, task: Shooting) -> list[Fighter]:
        """Whom it could fire at: its target, if it has one now.

        A standing order ("keep firing") has no target between shots. Its candidates are then all its possible
        targets (its `pool`) who are still in the fight, nearest first (S5).
        The shooter may be among them.
        """
        if task.target:
            return [task.target]
        key = task.pool, task.owner.spot
        if key not in self._candidates:
            if key not in self._rankings:
                self._rankings[key] = sorted(task.pool or (), key=lambda name: task.owner.nearness(self.fighters[name]))
            self._candidates[key] = [self.fighters[name] for name in self._rankings[key] if not self.fighters[name].out]
        return self._candidates[key]

    def order_is_over(self, task: Shooting) -> Note | None:
        """Why a standing order has ended, if it has (S5)."""
        if task.pool is None:
            return None
        if task.expired:
            return ORDER_EXPIRED
        lost_the_gun = task.owner.gun is None and task.shot.until is None
        if (task.owner.cartridges == 0 or lost_the_gun) and not task.shot.physical:
            return ORDER_EMPTY
        if task.target:
            return None
        for other in self.candidates(task):
            # It goes on for someone who has yet to arrive, if they were in the roster by now.
            known = other.arrived is not None or self.script.is_expected(other.name, self.ticks.seconds(self.now))
            if known and other is not task.owner:
                return None
        return ORDER_FULFILLED

    def endless_order(self, task: Task) -> Mistake | None:
        """The mistake of a standing order that only its moment can end, when that has not come."""
        until = task.planned.until
        if task.pool is None or not until or task.moment is not None or task.owner.cartridges is not None:
            return None
        never = "is never done" if isinstance(until[0].cue, StepsDone) else "never comes"
        why = f"this order never ends: it lasts until {self.script.cue_words(until[0].cue)}, which {never}"
        return Mistake(why, 'End it at a time, such as "until 20 s", or give the weapon a capacity.', place=task.place)

    def set_out(self, fighter: Fighter, out: Out | None) -> None:
        fighter.out = out
        fighter.outs.append((self.now, out))
        self._candidates.clear()

    def place(self, fighter: Fighter, position: Fraction, since: int) -> None:
        """Put someone at a position on the line, for which they set off at `since`."""
        fighter.position = position
        fighter.spot = float(position)
        fighter.places.append((since, self.now, position))
        self._rankings = {}  # not cleared in place: the first dict is the script's, which other runs share
        self._candidates.clear()

    def begin(self, task: Task) -> Note | None:
        """Fix a step's cost by how its owner is as it starts, or return why it cannot start (B5, S1, S3, M6).

        Their posture, the gun in hand and the nearest enemy can all change it. So it is worked out afresh
        until the step's first Action is paid.
        """
        fighter = task.owner
        if task.aside:
            state = State(None, posture=fighter.pose.posture)
            move_alone = self.script.system.bill(self.world, fighter.who, Step("", move=task.move), state)
            task.resume(len(move_alone.rising))
        if task.paid or not task.planned.varies:
            return None
        loaded = fighter.cartridges if isinstance(task, Loading) else None
        actions = granted_in(fighter.grants, self.ticks.turn_at(self.now - 1))  # the first Action is paid as it ends
        try:
            state = State(fighter.weapon, loaded, fighter.pose.posture, actions)
            task.bill = bill_for(self.billing, fighter.who, task.planned.step, state)
        except Mistake as mistake:
            return ruling("M6", mistake.problems[0].advice)
        task.cost = task.bill.cost
        if isinstance(task, Loading) and not task.load.into_magazine:
            task.choose_gun()
        if task.heading and task.heading.who is None:
            enemy = self._nearest_enemy(fighter)
            task.course = None
            if enemy:
                task.course = Course(enemy, task.heading.way)
            elif task.heading.way == Way.TO:
                return ruling("S3", f"{fighter.name} has no enemy with a position to move to.")
        return None

    def _nearest_enemy(self, fighter: Fighter) -> Fighter | None:
        if fighter.position is None:
            return None
        placed = []
        for name in self.world.foes_of(fighter.name):
            foe = self.fighters[name]
            is_fighting = foe.arrived is not None and not foe.out
            if is_fighting and foe is not fighter and foe.position is not None:
                placed.append(foe)
        return min(placed, key=fighter.nearness, default=None)

    def pay(self, task: Task, slot: Slot) -> None:
        """Give one Action, or one round, to a step."""
        counted = slot  # if a shot was cut off part-way through this Action, the step has it only from then
        if slot.begin < task.owner.interrupted:
            counted = slot._replace(begin=task.owner.interrupted)
        if task.start is None:
            task.start = counted.begin
        task.paid += 1
        task.aside = None
        task.slots.append(counted)
        if task.move and task.paid <= task.bill.move_cost:
            self._move(task, task.move, slot, counted.begin)

    def _move(self, task: Task, move: Move, slot: Slot, begin: int) -> None:
        """Carry out one Action of a move. The first Actions may change posture; the first stride leaves cover."""
        mover = task.owner
        if task.paid in task.bill.rising:
            if task.paid == task.bill.rising[-1]:
                mover.take_pose(self.now, mover.pose.in_posture(moving_pose(move).posture))
            return
        if task not in mover.moves:
            mover.moves.append(task)
            if mover.pose.ducked:
                self.sight_changes[mover] = True
            mover.take_pose(self.now, moving_pose(move))
        mover.strides.append((task, task.paid, slot))
        if task.course:
            self.moves_now[task] = begin

    def discard(self) -> None:
        """Cut the circular references, which spares the garbage collector most of a sample's work."""
        for fighter in self.fighters.values():
            for task in fighter.tasks:
                if isinstance(task, Shooting):
                    task.attacks.clear()
            fighter.tasks.clear()

    def recheck(self, fighter: Fighter) -> None:
        """Ask the loop to call `settle` for them before this instant is over, since something has changed for them."""
        self.unsettled.append(fighter)

    def settle(self, fighter: Fighter) -> None:
        """Finish or block the steps at the head of their plan, up to the first that needs an Action or must wait."""
        if fighter.arrived is None:
            return
        self.to_schedule[fighter] = None
        aiming = fighter.aiming
        if aiming and aiming.expired and aiming is not fighter.queue[0]:
            # An allocation let this standing order start before earlier steps were done, and now its time is up.
            self._complete(aiming)
        while fighter.queue:
            task = fighter.queue[0]
            blocked = self.begin(task) or fighter.hindrance(task)
            if blocked:
                self.give_up(list(fighter.queue), Status.BLOCKED, blocked)
            elif self._ends_unpaid(task):
                self._complete(task)
            else:
                return

    def _ends_unpaid(self, task: Task) -> bool:
        """Whether the step at the head of a plan is over with no more Actions. Also starts a wait or books a mark."""
        fighter = task.owner
        match task:
            case Shooting():
                if why := self.order_is_over(task):
                    task.note(why)
                    fighter.interrupted = self.now
                return why is not None
            case Waiting():
                if task.start is None:
                    task.start = self.now
                    if task.wait.until is None:
                        self.agenda.book(self.now + self.ticks.of(task.wait.seconds), task)
                if task.moment is None or task.moment > self.now:
                    return False
                fighter.free_from = max(fighter.free_from, task.moment)
            case Marking():
                self.agenda.at(self.now + self.ticks.of(task.mark.delay)).marks.append(task)
        return task.cost == 0

    def attack(self, task: Shooting, aim: int | None, moving: bool, flags: tuple[Note, ...] = ()) -> None:
        """Make one attack now. Its odds and its result are found later in the instant, once all have moved."""
        assert task.target
        self._attacks += 1
        if self._attacks > MAX_ATTACKS:
            raise self.endless_order(task) or too_long(MAX_ATTACKS, "attacks", task.place)
        gun = task.owner.gun
        if task.shot.physical:
            gun = None
        attack = Attack(
            task=task,
            number=len(task.attacks) + 1,
            target=task.target,
            gun=gun.weapon if gun else None,
            at=self.now,
            after_events=self.events_now,
            aim=aim,
            moving=moving,
            flags=flags,
        )
        task.attacks.append(attack)
        self.unjudged.append(attack)
        if self.script.watches_shots:
            self._bring_on(attack.name)
            if not task.shot.physical:
                for side in ("", name_key(task.owner.who.side)):
                    self._bring_on(Signed(task.owner.name, Sign.FIRES, side))
        if gun and gun.cartridges:
            size = 1
            if task.shot.burst:
                size = task.shot.burst_of or gun.weapon.burst or 1
            if size > gun.cartridges:
                attack.flag(ruling("S6", f"The burst of {size} is cut short, with only {gun.cartridges} left."))
                size = gun.cartridges
            task.owner.load(self.now, gun, -size)
        if task.pool is not None:
            # A standing order picks a target afresh for each shot, which is a moving one only if the step moves.
            task.target = None
            if task.move is None:
                task.moving = False
        if task.pool is None and attack.number >= task.shot.times:
            self.finish(task)
        elif gun and gun.cartridges == 0:
            self.settle(task.owner)

    def finish(self, task: Task) -> None:
        """Complete a step, and go on to the next."""
        self._complete(task)
        self.settle(task.owner)

    def _complete(self, task: Task) -> None:
        """Close a step as done: it has its effect, and brings on whatever waits for it."""
        fighter = task.owner
        effect = task.effect
        if task.bill.gun is not None:
            fighter.take_up(self.now, fighter.guns[task.bill.gun])
        elif effect == Effect.STOWS:
            fighter.drawn = False
        elif effect != Effect.NONE:
            fighter.take_pose(self.now, fighter.pose.after(effect))
            ducks_or_shows = effect == Effect.DUCKS or effect in COVER_AFTER
            if ducks_or_shows and fighter.pose.cover:
                self.sight_changes[fighter] = not fighter.pose.ducked
            elif effect == Effect.DUCKS:
                task.note(ruling("S2", f"{fighter.name} has no cover to duck behind, and stays in sight."))
        self._close(task, Status.DONE)
        # Set off the waits and events tied to this step. One that is given up never sets them off (B3).
        for cue in self.script.cues.get((fighter.name, task.number), ()):
            self._bring_on(cue)

    def give_up(self, tasks: list[Task], status: Status, why: Note) -> None:
        """End some steps of one plan unfinished. A step with nothing paid is recorded as STOPPED, never as WASTED."""
        for task in tasks:
            behind = task is not tasks[0]
            if behind and status is Status.BLOCKED:
                why = behind_a_block(tasks[0])
            if status is Status.WASTED and not task.paid:
                self._close(task, Status.STOPPED, why, behind)
            else:
                self._close(task, status, why, behind)
        if tasks:
            self.recheck(tasks[0].owner)

    def _close(self, task: Task, status: Status, why: Note | None = None, behind: bool = False) -> None:
        """Record how a step ended, and take it out of its owner's plan."""
        fighter = task.owner
        task.end = End(status, self.now, self.events_now, why, behind)
        fighter.queue.remove(task)
        if fighter.aiming is task:
            fighter.aiming = None
        if isinstance(task, Shooting) and task.aim:
            task.aims.append((self.now, 0))
        fighter.stop_moving(self.now, task)


def behind_a_block(blocked: Task) -> Note:
    """The note for a step that cannot start because an earlier one is blocked."""
    return ruling("B6", f"It comes after step {blocked.number}, which is not done.")
