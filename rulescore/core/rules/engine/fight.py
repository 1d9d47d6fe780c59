"""One run of a fight, and what both systems do to its steps: pay, finish, block and give them up (B1 to B6, S5)."""

from collections import Counter, defaultdict
from fractions import Fraction

from rulescore.core.model.notes import Note, ruling
from rulescore.core.model.problems import Mistake
from rulescore.core.model.steps import Effect, Way
from rulescore.core.model.words import count, name_key, seconds
from rulescore.core.rules import acts
from rulescore.core.rules.acts import State
from rulescore.core.rules.engine.agenda import Agenda
from rulescore.core.rules.engine.script import Cue, Script, Trigger
from rulescore.core.rules.engine.state import Attack, Course, End, Fighter, Loading, Marking, Shooting, Task, Waiting
from rulescore.core.rules.engine.ticks import Slot
from rulescore.core.rules.limits import MAX_ATTACKS, too_long
from rulescore.core.rules.pose import COVER_AFTER, Pose, moving_pose
from rulescore.core.rules.results.lane import Out
from rulescore.core.rules.results.step_result import Status

ORDER_EXPIRED = ruling("S5", "The order has run its time.")
ORDER_EMPTY = ruling("S5", "The weapon is empty, which ends the order.")
ORDER_FULFILLED = ruling("S5", "Nobody that the order could fire at is up.")


class Fight:
    def __init__(self, script: Script, recorded: bool = True) -> None:
        self.script = script
        self.recorded = recorded  # whether it will be written down as a Timeline
        self.scenario = script.scenario
        self.ticks = script.ticks
        self.now = 0
        self.agenda = Agenda()
        self.fighters = {
            name: Fighter(role, script.system.fixed_turns(role.who)) for name, role in script.roles.items()
        }
        self.applied: list[tuple[int, int, bool]] = []  # time, event, whether it changed anything
        self.events_now = 0  # how many of this instant's events have begun to apply
        self.orders: dict[tuple[int, Fighter], list[Task]] = defaultdict(list)  # by event
        self.unsettled: list[Fighter] = []
        self.stirred: dict[Fighter, None] = {}  # those who may need their next Action booked
        self.unjudged: list[Attack] = []
        self.striding: dict[Task, int] = {}  # this instant's moves along the line, and when each began
        self.peeking: dict[Fighter, bool] = {}  # whether this instant's acts leave them in sight
        self.came: dict[Cue, int] = {}  # when each first came
        self.marks: list[tuple[int, str, str | None]] = []  # time, label, and whose step brought it on
        self.shots_judged: Counter[tuple[Fraction, str]] = Counter()  # in play, by time and shooter
        self.steps_weighed = 0
        self._attacks = 0
        self._rankings = script.rankings
        self._candidates: dict[object, list[Fighter]] = {}
        self._followers: dict[Cue, list[tuple[int, Task | int]]] = defaultdict(list)
        for fighter in self.fighters.values():
            for task in fighter.tasks:
                self._link(task)
        for index, trigger in script.event_triggers.items():
            self._follow(trigger, index)

    def _link(self, task: Task) -> None:
        line = task.line
        if isinstance(task, Shooting) and task.pool is None:
            task.target = self.fighters[task.shot.target]
        if task.move and (heading := task.move.heading) and heading.who:
            task.course = Course(self.fighters[heading.who], heading.way)
        if line.until:
            self._follow(line.until, task)
        if line.event is None:
            task.owner.queue.append(task)
        else:
            self.orders[line.event, task.owner].append(task)

    def _follow(self, trigger: Trigger, follower: Task | int) -> None:
        if trigger.cue is None:
            self.agenda.book(trigger.delay, follower)
        else:
            self._followers[trigger.cue].append((trigger.delay, follower))

    def _bring_on(self, cue: Cue) -> None:
        if cue not in self.came:
            self.came[cue] = self.now
            for delay, follower in self._followers.get(cue, ()):
                self.agenda.book(self.now + delay, follower)

    def mark(self, label: str, by: str | None = None) -> None:
        """M1: each coming is drawn, and as a moment it means the first."""
        self.marks.append((self.now, label, by))
        self._bring_on(name_key(label))

    def when(self) -> str:
        return seconds(self.ticks.seconds(self.now))

    def target_for(self, task: Shooting, since: int) -> Fighter | None:
        """Whom it can aim at with an Action that began then."""
        if task.target:
            return task.target if task.target.seen_from <= since else None
        for other in self.candidates(task):
            if other.seen_from <= since and other is not task.owner:
                return other
        return None

    def candidates(self, task: Shooting) -> list[Fighter]:
        """S5: those of a standing order's pool who are not out, nearest first. The shooter may be among them."""
        key = task.pool, task.owner.spot
        candidates = self._candidates.get(key)
        if candidates is None:
            if key not in self._rankings:
                pool = sorted((self.fighters[name] for name in task.pool or ()), key=task.owner.nearness)
                self._rankings[key] = [other.name for other in pool]
            ranked = map(self.fighters.__getitem__, self._rankings[key])
            candidates = self._candidates[key] = [other for other in ranked if not other.out]
        return candidates

    def order_is_over(self, task: Shooting) -> Note | None:
        if task.pool is None:
            return None
        if task.expired:
            return ORDER_EXPIRED
        if task.owner.cartridges == 0 and not task.shot.physical:
            return ORDER_EMPTY
        if task.target:
            return None
        for other in self.candidates(task):
            known = other.arrived is not None or self.script.added[other.name] <= self.ticks.seconds(self.now)
            if known and other is not task.owner:
                return None
        return ORDER_FULFILLED

    def endlessness(self, task: Task) -> Mistake | None:
        """S5: the mistake of a standing order that only a moment can end, when that moment has not come."""
        until = task.line.until
        if task.line.pool is None or until is None or until.cue is None:
            return None
        if task.moment is not None or task.owner.cartridges is not None:
            return None
        never = "never comes" if isinstance(until.cue, str) else "is never done"
        why = f"this order never ends: it lasts until {self.script.cue_words(until.cue)}, which {never}"
        return Mistake(why, 'End it at a time, such as "until 20 s", or give the weapon a capacity.', place=task.place)

    def set_out(self, fighter: Fighter, out: Out | None) -> None:
        fighter.out = out
        fighter.outs.append((self.now, out))
        self._candidates.clear()

    def place(self, fighter: Fighter, position: Fraction, since: int) -> None:
        fighter.position, fighter.spot = position, float(position)
        fighter.places.append((since, self.now, position))
        self._rankings = {}
        self._candidates.clear()

    def begin(self, task: Task, since: int) -> Note | None:
        """Settle all that hangs on how they are as a step starts, or say why it cannot start (B5, S1, S3, M6).

        It is settled afresh until the step's first Action, which begins at `since`, is paid.
        """
        if task.paid or not task.line.varies:
            return None
        fighter = task.owner
        loaded = fighter.cartridges if isinstance(task, Loading) else None
        # Format 2 costed posture as written, and had no hip stance and no heading for the nearest enemy.
        format_2 = self._in_format_2() or self.ticks.seconds(since) < self.scenario.play.format_2_until
        plain_stance = format_2 and task.line.effect == Effect.TAKES_HIP_STANCE
        task.effect = Effect.TAKES_STANCE if plain_stance else task.line.effect
        state = State(fighter.weapon, loaded, None if format_2 else fighter.pose.posture)
        try:
            task.bill = self.script.bill(fighter.who, task.line.step, state)
        except Mistake as mistake:
            return ruling("M6", mistake.problems[0].advice)
        task.cost = task.bill.cost
        if isinstance(task, Loading) and not task.load.into_magazine:
            task.gun, task.to_load = fighter.gun, acts.cartridges_to_load(state.gun, task.load, loaded)
            if task.cost == 0 or task.to_load < (task.load.cartridges or 0):
                task.note(ruling("B5", f"There is room for only {count(task.to_load, 'cartridge')}."))
        if task.move and (heading := task.move.heading) and heading.who is None:
            enemy = None if format_2 else self._nearest_enemy(fighter)
            task.course = Course(enemy, heading.way) if enemy else None
            if enemy is None and heading.way == Way.TO:
                return ruling("S3", f"{fighter.name} has no enemy with a position to move to.")
        return None

    def _in_format_2(self) -> bool:
        """Whether this instant was played before the fight was upgraded."""
        until = self.scenario.play.format_2_until
        return bool(until) and self.ticks.seconds(self.now) <= until

    def _nearest_enemy(self, fighter: Fighter) -> Fighter | None:
        if fighter.position is None:
            return None
        foes = (self.fighters[name] for name in self.scenario.foes_of(fighter.name) if name != fighter.name)
        there = [foe for foe in foes if foe.arrived is not None and foe.position is not None and not foe.out]
        return min(there, key=fighter.nearness, default=None)

    def pay(self, task: Task, slot: Slot) -> None:
        owner = task.owner
        begin = slot.begin if slot.begin > owner.interrupted else owner.interrupted
        if task.start is None:
            task.start = begin
        task.paid += 1
        if self.recorded or owner.allocation:
            task.log(slot, begin)
        if task.move and task.paid <= task.bill.move_cost:
            self._move(task, moving_pose(task.move), slot, begin)

    def _move(self, task: Task, pose: Pose, slot: Slot, begin: int) -> None:
        """S1, S2: a move first changes their posture. Its first stride leaves any cover."""
        mover, stride = task.owner, task.paid - task.bill.rise_cost
        if stride == 0:
            mover.take_pose(self.now, mover.pose.in_posture(pose.posture))
        if stride == 1:
            mover.moves.append(task)
            if mover.pose.ducked:
                self.peeking[mover] = True
            mover.take_pose(self.now, pose)
        if stride >= 1:
            mover.strides.append((task, task.paid, slot))
            if task.course:
                self.striding[task] = begin

    def discard(self) -> None:
        """Cut the circular references, which spares the garbage collector most of a sample's work."""
        for fighter in self.fighters.values():
            for task in fighter.tasks:
                if isinstance(task, Shooting):
                    task.attacks.clear()
            fighter.tasks.clear()

    def stir(self, fighter: Fighter) -> None:
        self.unsettled.append(fighter)

    def settle(self, fighter: Fighter, slot: Slot | None = None) -> None:
        """Deal with whatever, at the head of their plan, takes no Action. `slot` is one about to be spent."""
        if fighter.arrived is None:
            return
        self.stirred[fighter] = None
        if fighter.aiming and fighter.aiming.expired and fighter.aiming is not fighter.queue[0]:
            # It was mixed in ahead of its turn.
            self._complete(fighter.aiming)
        while fighter.queue:
            task = fighter.queue[0]
            if why := self.begin(task, slot.begin if slot else self.now) or fighter.hindrance(task):
                self.give_up(list(fighter.queue), Status.BLOCKED, why)
            elif self._ends_unpaid(task):
                self._complete(task)
            else:
                return

    def _ends_unpaid(self, task: Task) -> bool:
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
        assert task.target
        self._attacks += 1
        if self._attacks > MAX_ATTACKS:
            raise self.endlessness(task) or too_long(MAX_ATTACKS, "attacks", task.place)
        gun = None if task.shot.physical else task.owner.gun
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
        if gun and gun.cartridges:
            size = (task.shot.burst_of or gun.weapon.burst or 1) if task.shot.burst else 1
            if size > gun.cartridges:
                short = ruling("S6", f"The burst of {size} is cut short, with only {gun.cartridges} left.")
                attack.flags += (short,)
                task.note(short)
            task.owner.load(self.now, gun, -min(size, gun.cartridges))
        if task.pool is not None:
            task.target = None
            task.moving = task.moving and task.move is not None
        if task.pool is None and len(task.attacks) >= task.shot.times:
            self.finish(task)
        elif gun and gun.cartridges == 0:
            self.settle(task.owner)

    def finish(self, task: Task) -> None:
        self._complete(task)
        self.settle(task.owner)

    def _complete(self, task: Task) -> None:
        fighter, effect = task.owner, task.effect
        if task.line.gun is not None:
            fighter.take_up(self.now, fighter.guns[task.line.gun])
        elif effect == Effect.STOWS:
            fighter.drawn = False
        elif effect != Effect.NONE:
            fighter.take_pose(self.now, fighter.pose.after(effect))
            if (effect == Effect.DUCKS or effect in COVER_AFTER) and fighter.pose.cover:
                self.peeking[fighter] = not fighter.pose.ducked
            elif effect == Effect.DUCKS:
                task.note(ruling("S2", f"{fighter.name} has no cover to duck behind, and stays in sight."))
        self._close(task, Status.DONE)
        # B3: only a step that gets done brings on the moments tied to it.
        for cue in self.script.cues.get((fighter.name, task.number), ()):
            # In format 2, only the first such step to be written would do.
            if task.number == cue.numbers[0] or not self._in_format_2():
                self._bring_on(cue)

    def give_up(self, tasks: list[Task], status: Status, why: Note) -> None:
        """End some steps of one plan undone. Only what has been paid for can be wasted."""
        for index, task in enumerate(tasks):
            reason = behind_a_block(tasks[0]) if index and status is Status.BLOCKED else why
            unpaid = status is Status.WASTED and not task.paid
            self._close(task, Status.STOPPED if unpaid else status, reason, behind=index > 0)
        if tasks:
            self.stir(tasks[0].owner)

    def _close(self, task: Task, status: Status, why: Note | None = None, behind: bool = False) -> None:
        fighter = task.owner
        task.end = End(status, self.now, self.events_now, why, behind)
        fighter.queue.remove(task)
        if fighter.aiming is task:
            fighter.aiming = None
        if isinstance(task, Shooting) and task.aim:
            task.aims.append((self.now, 0))
        if task in fighter.moves:
            fighter.moves.remove(task)
            fighter.moved_until = self.now


def behind_a_block(blocked: Task) -> Note:
    return ruling("B6", f"It comes after step {blocked.number}, which is blocked.")
