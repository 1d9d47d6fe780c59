"""A second scheduler, written from the rules to be obvious and not quick.

It has no agenda and no ticks: it visits every moment at which anything could end, and looks at everybody.
It shares only the costs of steps with the real one.
"""

from dataclasses import replace
from fractions import Fraction

from rulescore.core.model.steps import Effect, Load, Mark, Shot, Wait
from rulescore.core.rules import acts
from rulescore.core.rules.systems import SYSTEMS

POSTURE_AFTER = {Effect.KNEELS: "kneeling", Effect.GOES_PRONE: "prone", Effect.STANDS: "standing"}


def is_watched(who, watched, owner):
    if watched.among == "one":
        return who.name == watched.name
    return who.name != owner and (watched.among == "anyone" or who.side == watched.name)


class Job:
    """One step being paid for."""

    def __init__(self, scenario, who, step, number, event):
        self.step, self.act, self.number, self.event = step, step.act, number, event
        self.bill = SYSTEMS[scenario.system].bill(scenario, who, step, acts.State(who.weapon))
        self.uses, self.effect = acts.uses(scenario, step), acts.effect_of(scenario, who, step)
        self.takes_up = acts.gun_taken_up(scenario, who, step)
        self.status = self.closed = self.given = self.reached = None
        self.owner = who.name
        self.heeds_from = 0 if event is None else None  # the first of the fight's signs that counts for it
        self.turns, self.shots = [], []
        self.aim = self.room = self.loaded = 0
        self.moving = bool(step.move)
        self.extra = self.rise_left = 0  # Actions added to its cost, and those still owed for a move's posture
        self.urgent_at = self.rise_when_put_off = self.hand = None
        self.under_way = False

    @property
    def paid(self):
        return len(self.turns)

    @property
    def cost(self):
        return self.bill.cost + self.extra

    @property
    def move_cost(self):
        return self.bill.move_cost + self.extra


class Person:
    """A combatant, as they are now."""

    def __init__(self, scenario, who):
        self.who, self.actions = who, SYSTEMS[scenario.system].grant(who)
        steps = [(step, None) for step in who.plan]
        for index, event in enumerate(scenario.events):
            steps += [(step, index) for step in event.steps if event.subject in (who.name, who.side)]
        self.jobs = [Job(scenario, who, step, number, event) for number, (step, event) in enumerate(steps, 1)]
        self.queue, self.sight, self.granted = self.jobs[: len(who.plan)], [], {}
        self.here, self.out, self.left, self.posture = False, None, False, who.posture
        self.free_from = 0
        self.drawn, self.hand = acts.in_hand_at_start(scenario, who) == 0, 0
        self.magazines = [acts.starts_with(gun) for gun in who.guns]

    @property
    def gun(self):
        return self.who.guns[self.hand]

    @property
    def cartridges(self):
        return self.magazines[self.hand]

    def seen_at(self, time):
        return [False, *(seen for since, seen in self.sight if since <= time)][-1]

    def seen_since(self, time):
        return self.seen_at(time) and all(since <= time for since, _ in self.sight)

    def can_fire(self, job):
        return not isinstance(job.act, Shot) or job.act.physical or (self.drawn and self.cartridges != 0)


class Twin:
    """The fight, played by brute force. It leaves out S2 to S6, and so enemies and odds."""

    def __init__(self, scenario):
        self.scenario, self.system = scenario, SYSTEMS[scenario.system]
        self.clock = self.system.clock(scenario)
        self.people = {who.name: Person(scenario, who) for who in scenario.combatants}
        self.now, self.applied = Fraction(0), []
        self.turn = 1
        self.marks = []  # label and time, including any fuse still burning
        self.signs = []  # who, what and when, in order

    def play(self, turns):
        late = {event.subject for event in self.scenario.events if event.kind == "arrive"}
        for name, person in self.people.items():
            if name not in late:
                self.arrive(person)
        self.aftermath()
        for turn in range(1, turns + 1):
            self.turn, start = turn, self.clock.start(turn)
            for person in self.people.values():
                person.granted[turn] = person.actions if person.here and not person.out else 0
            while self.now < start + self.clock.turn_seconds:
                for person in self.people.values():
                    if any(start + begin == self.now for begin, _ in self.clock.slots(person.granted[turn])):
                        self.block_a_far_blow(person)
                self.now = min(time for time in self.candidates(turn) if time > self.now)
                for person in self.people.values():
                    for begin, end in self.clock.slots(person.granted[turn]):
                        if start + end == self.now and person.queue:
                            spend = self.action if self.scenario.system == "phases" else self.round
                            spend(person, turn, start + begin)
                            self.settle(person)
                self.aftermath()
        return self

    def candidates(self, turn):
        times = [self.clock.start(turn + 1), *(time for _, time in self.marks)]
        times += [self.when(event.at, index) for index, event in enumerate(self.scenario.events)]
        for person in self.people.values():
            times += [self.clock.start(turn) + edge for slot in self.clock.slots(person.granted[turn]) for edge in slot]
            times += [self.wait_ends(job) for job in person.queue if isinstance(job.act, Wait)]
        return [time for time in times if time is not None]

    def when(self, moment, earlier_events, owner=None, heeds_from=0):
        times = []
        for each in moment.alternatives:
            times += [time + each.seconds for time in self.comings(each, earlier_events, owner, heeds_from)]
        return min(times, default=None)

    def comings(self, moment, earlier_events, owner, heeds_from):
        if moment.by_the_clock:
            return [0]
        if moment.sign:
            signs = [] if heeds_from is None else self.signs[heeds_from:]
            return [time for who, sign, time in signs if sign == moment.sign and is_watched(who, moment.watched, owner)]
        if moment.who is None:
            return [time for label, time in self.marks if label == moment.mark and time <= self.now]
        jobs = [self.people[moment.who].jobs[n - 1] for n in self.scenario.awaited_steps(moment, earlier_events)]
        if moment.shot:
            return [time for time, _ in jobs[0].shots[moment.shot - 1 : moment.shot]]
        return [job.closed for job in jobs if job.status == "done"]

    def look_round(self):
        """Note who is down or in sight, and say whether anything follows from it."""
        seen = [(person.who, "is down", self.now) for person in self.people.values() if person.out == "down"]
        seen += [(person.who, "is in sight", self.now) for person in self.people.values() if person.seen_at(self.now)]
        self.signs += seen
        return any([self.settle(person) for person in self.people.values()]) or self.due()  # noqa: C419

    def due(self):
        events = enumerate(self.scenario.events)
        return [i for i, event in events if i not in self.applied and self.when(event.at, i) == self.now]

    def wait_ends(self, job):
        if job.act.until:
            return self.when(job.act.until, job.event or 0, job.owner, job.heeds_from)
        return None if job.reached is None else job.reached + job.act.seconds

    def aftermath(self):
        while True:
            while any([self.settle(person) for person in self.people.values()]):  # noqa: C419 (everyone settles)
                pass
            if due := self.due():
                self.applied.append(due[0])
                self.apply(due[0], self.scenario.events[due[0]])
            elif not self.look_round():
                return

    def settle(self, person):
        before = len(person.queue)
        while person.queue and person.here:
            job = person.queue[0]
            if isinstance(job.act, Wait):
                job.reached = self.now if job.reached is None else job.reached
                if (end := self.wait_ends(job)) is None or end > self.now:
                    break
                person.free_from = max(person.free_from, end)
                self.close(person, [job], "done")
            elif isinstance(job.act, Mark):
                self.marks.append((job.act.label, self.now + job.act.delay))
                self.close(person, [job], "done")
            elif not person.can_fire(job):
                self.close(person, person.queue, "blocked")
            elif not self.nothing_to_pay(person, job):
                break
        return len(person.queue) != before

    def too_far(self, person, job):
        """Nobody moves along the line here, so the gap is the one that they start with."""
        if not (isinstance(job.act, Shot) and job.act.physical):
            return False
        here, there = person.who.position, self.people[job.act.target].who.position
        if job.act.range:
            return job.act.range.amount > 6
        return bool(here and there) and abs(here.amount - there.amount) > 6

    def block_a_far_blow(self, person):
        for job in person.queue[:1]:
            if self.too_far(person, job) and self.people[job.act.target].seen_at(self.now):
                self.close(person, person.queue, "blocked")

    def take_up_again(self, person, job):
        if job.paid < job.move_cost:
            state = acts.State(person.gun, person.cartridges, person.posture)
            rise = len(self.system.bill(self.scenario, person.who, job.step, state).rising)
            if job.rise_when_put_off:
                rise = min(rise, job.rise_when_put_off)
            job.extra += rise - job.rise_left
            job.rise_left = rise
        if isinstance(job.act, Load):
            gun = person.who.guns[job.hand]
            fits = job.loaded + acts.cartridges_to_load(gun, job.act, person.magazines[job.hand])
            job.room = min(job.room, fits) if acts.goes_in_loose(gun, job.act) else fits

    def nothing_to_pay(self, person, job):
        if job.rise_when_put_off is not None:
            self.take_up_again(person, job)
        if not job.paid:
            state = acts.State(person.gun, person.cartridges, person.posture, person.granted.get(self.turn))
            job.bill = self.system.bill(self.scenario, person.who, job.step, state)
            job.rise_left, job.hand = len(job.bill.rising), person.hand
            if isinstance(job.act, Load):
                job.room = acts.cartridges_to_load(person.gun, job.act, person.cartridges)
            if job.bill.cost == 0:
                self.close(person, [job], "done")
        return job.status == "done"

    def close(self, person, jobs, status):
        for job in list(jobs):
            job.status, job.closed, job.aim = status, self.now, 0
            if status == "wasted" and not job.paid:
                job.status = "stopped"
            if status == "done":
                person.posture = POSTURE_AFTER.get(job.effect, person.posture)
                person.drawn = job.takes_up is not None or (person.drawn and job.effect != Effect.STOWS)
                person.hand = person.hand if job.takes_up is None else job.takes_up
            if job in person.queue:
                person.queue.remove(job)

    def pay(self, person, job, turn):
        job.turns.append(turn)
        job.rise_when_put_off = None
        if not job.step.move or job.paid > job.move_cost:
            return
        if job.rise_left:
            job.rise_left -= 1
            takes_posture = not job.rise_left
        else:
            takes_posture, job.under_way = not job.under_way, True
        if takes_posture:
            person.posture = "prone" if "belly crawl" in job.step.move.going else "standing"

    def fire(self, person, job, aim):
        job.shots.append((self.now, aim))
        self.signs.append((person.who, "fires", self.now))
        job.aim = 0
        person.magazines[person.hand] -= not job.act.physical
        if len(job.shots) == job.act.times:
            self.close(person, [job], "done")

    def pay_for_act(self, person, job, cartridges_in):
        done = job.paid == job.cost
        if isinstance(job.act, Load):
            loose = acts.goes_in_loose(person.who.guns[job.hand], job.act)
            total = job.room if done else min(job.room, max(0, cartridges_in)) if loose else 0
            person.magazines[job.hand] += total - job.loaded
            job.loaded = total
        if done:
            self.close(person, [job], "done")

    # Phases

    def can_take(self, person, job, begin):
        ahead = person.queue[: person.queue.index(job)]
        waits = [self.wait_ends(other) for other in ahead if isinstance(other.act, Wait)]
        if (
            isinstance(job.act, Wait | Mark)
            or self.too_far(person, job)
            or any(end is None or end > begin for end in waits)
        ):
            return False
        if begin < max(person.free_from, job.given) or any(other.uses & job.uses for other in ahead):
            return False
        if isinstance(job.act, Shot) and job.paid >= job.move_cost:
            return person.can_fire(job) and self.people[job.act.target].seen_since(begin)
        return person.can_fire(job)

    def action(self, person, turn, begin):
        allowed, choices = dict(person.who.allocate).get(turn), person.queue[:1]
        if allowed is not None and person.queue[0].event is None:
            planned = [job for job in person.queue if job.number <= len(allowed)]
            choices = [job for job in planned if job.turns.count(turn) < allowed[job.number - 1]]
        job = next((job for job in choices if self.can_take(person, job, begin)), None)
        if job is None:
            return
        if self.nothing_to_pay(person, job):
            self.action(person, turn, begin)
            return
        self.pay(person, job, turn)
        if isinstance(job.act, Shot) and job.paid > job.move_cost:
            job.aim += 1
            job.moving |= any(other.under_way for other in person.queue)
            if job.aim >= (min(2, job.act.aim) if job.moving else job.act.aim):
                self.fire_with_aim(person, job)
            return
        for other in person.queue:
            other.moving |= bool(job.under_way and other.aim)
        weapon = person.who.guns[job.hand]
        self.pay_for_act(person, job, (job.paid - job.move_cost) * weapon.capacity // weapon.reload)

    def fire_with_aim(self, person, job):
        self.fire(person, job, min(2, job.aim) if job.moving else job.aim)

    # Rounds

    def round(self, person, turn, begin):
        job, used = person.queue[0], 0
        while not isinstance(job.act, Wait) and begin >= max(person.free_from, job.given):
            acted = job.paid + 1 - (job.bill.cost - job.bill.act_cost)
            attacking = isinstance(job.act, Shot) and acted > 0
            if attacking and (self.too_far(person, job) or not self.people[job.act.target].seen_at(begin)):
                return
            self.pay(person, job, turn)
            if attacking and job.act.physical:
                self.fire(person, job, None)
            elif attacking:
                for _ in range(min(person.gun.rate, person.cartridges, job.act.times - len(job.shots))):
                    self.fire(person, job, None)
            else:
                self.pay_for_act(person, job, 3 * acted)
            self.settle(person)
            if job.status != "done" or not person.queue or not self.follows(person, job, person.queue[0]):
                return
            done, job = job, person.queue[0]
            if done.effect in acts.DRAWING and isinstance(job.act, Shot):
                at_once = job.bill.cost == job.bill.act_cost and not (done.step.move and job.step.move)
                if not (person.who.quickdraw and at_once):
                    return
            elif not self.packs(done, job, used):
                return
            used += done.bill.seconds or 0

    def follows(self, person, done, job):
        if done.urgent_at != job.urgent_at:
            return False
        between = person.jobs[done.number : job.number - 1]
        free = [each for each in between if each.status == "done" and not each.paid]
        return (
            job.number > done.number and free == between and not any(isinstance(each.act, Wait | Load) for each in free)
        )

    def packs(self, done, job, used):
        timed = all(each.bill.seconds is not None and not each.step.move for each in (done, job))
        return timed and used + done.bill.seconds + job.bill.seconds <= 3

    # Events

    def arrive(self, person):
        person.here, person.free_from = True, self.now
        person.granted[self.clock.turn_at(self.now)] = person.actions
        person.sight.append((self.now, True))
        for job in person.queue:
            job.given = self.now
            if job.event is not None:
                job.heeds_from = len(self.signs)

    def give(self, person, jobs):
        for job in jobs:
            job.given = self.now
            if person.here:
                job.heeds_from = len(self.signs)
            place = len(person.queue)
            if job.urgent_at is not None:
                place = sum(other.urgent_at == self.now for other in person.queue)
            person.queue.insert(place, job)
        if person.out:
            self.close(person, person.queue, "stopped")

    def set_sight(self, target, seen):
        if not target.here or target.seen_at(self.now) == seen:
            return
        target.sight.append((self.now, seen))
        for person in self.people.values():
            for job in [job for job in person.queue if job.aim and job.act.target == target.who.name]:
                if job.act.hold:
                    self.close(person, [job], "wasted")
                else:
                    self.fire_with_aim(person, job)

    def apply(self, index, event):
        if event.kind == "mark":
            self.marks.append((event.subject, self.now))
            return
        for name, person in sorted(self.people.items()):
            if event.subject in (name, person.who.side):
                self.apply_to(person, index, event)

    def apply_to(self, person, index, event):
        if event.kind in ("hide", "show") and not person.left:
            self.set_sight(person, event.kind == "show")
        elif event.kind == "arrive" and not (person.here or person.out):
            self.arrive(person)
        elif event.kind == "surrender" and person.left:
            pass
        elif event.kind in ("down", "surrender", "leave") and person.out != "down":
            person.out = event.kind
            if event.kind == "leave":
                person.left = True
                self.set_sight(person, False)
        elif event.kind == "actions" and self.scenario.system == "phases":
            person.actions = event.actions
        elif event.kind == "fire":
            for job in [job for job in person.queue if job.aim]:
                self.fire_with_aim(person, job)
        elif event.kind == "go on" and self.scenario.system == "phases":
            for job in [job for job in person.queue if job.paid and isinstance(job.act, Shot)][:1]:
                job.act = replace(job.act, aim=event.figure.value)
                if job.aim >= job.act.aim:
                    self.fire_with_aim(person, job)
        elif event.kind == "drop" and person.queue and person.here:
            begun = [job for job in person.queue if job.paid and job.urgent_at == person.queue[0].urgent_at]
            self.close(person, begun or person.queue[:1], "wasted")
            person.free_from = self.now
        elif event.kind == "orders":
            self.close(person, person.queue, "wasted")
            person.free_from = self.now
        elif event.kind == "urgent orders":
            for job in person.queue:
                job.aim, job.under_way = 0, False
                if job.paid and job.rise_when_put_off is None:
                    job.rise_when_put_off = job.rise_left
            for job in person.jobs:
                if job.event == index:
                    job.urgent_at = self.now
            person.free_from = self.now
        self.give(person, [job for job in person.jobs if job.event == index])
