"""Playing Rounds: which steps fill each round, and what they do in it (R1, R4 to R9)."""

from fractions import Fraction

from rulescore.core.model.notes import Note, ruling, text
from rulescore.core.model.steps import Gait
from rulescore.core.model.words import seconds
from rulescore.core.rules import acts
from rulescore.core.rules.engine import shots
from rulescore.core.rules.engine.fight import Fight
from rulescore.core.rules.engine.state import Attack, Fighter, Loading, Shooting, Task, Waiting
from rulescore.core.rules.engine.ticks import Slot
from rulescore.core.rules.results.step_result import Status
from rulescore.core.rules.rounds import LOOSE_A_ROUND, ROUND, rate_of

NO_TIME = Fraction(0)


def acting(task: Task) -> bool:
    """Whether a step's next round goes to its act. An act on the move falls in the step's last rounds (R9)."""
    return task.paid >= task.cost - task.bill.act_cost


def _target(fight: Fight, task: Shooting, slot: Slot) -> Fighter | None:
    """Whom it can attack in this round: they must be in sight as the round begins (R7)."""
    for other in fight.candidates(task):
        if other.in_sight_at(slot.begin) and other is not task.owner:
            return other
    return None


def _can_work(fight: Fight, task: Task, slot: Slot) -> bool:
    """Whether this round can go to the step."""
    if isinstance(task, Waiting) or not task.may_use(slot):
        return False
    if isinstance(task, Shooting) and acting(task):
        target = _target(fight, task, slot)
        return target is not None and not shots.out_of_reach(fight, task, target)
    return True


def _work(fight: Fight, task: Task, slot: Slot) -> None:
    """Pay a round to a step."""
    goes_to_the_act = acting(task)
    fight.pay(task, slot)
    if goes_to_the_act:
        _act(fight, task, slot)
    elif task.paid >= task.cost:
        fight.finish(task)


def _act(fight: Fight, task: Task, slot: Slot) -> None:
    """Do one round of a step's act: a round's attacks, a round's cartridges, or its end."""
    if isinstance(task, Shooting):
        task.target = _target(fight, task, slot)
        for _ in range(rate_of(task.owner.weapon, task.shot)):
            fight.attack(task, aim=None, moving=task.move is not None)
            if task.end:
                break
    elif task.paid >= task.cost:
        if isinstance(task, Loading):
            task.load_up_to(fight.now, task.to_load)
        fight.finish(task)
    elif isinstance(task, Loading) and acts.goes_in_loose(task.weapon, task.load) and not task.load.price:
        task.load_up_to(fight.now, min(task.to_load, task.loaded + LOOSE_A_ROUND))


def reach(fight: Fight, task: Task) -> None:
    """Cut short a move that has reached someone (S3). An act on the move that has not begun begins now (R9)."""
    act_cost = task.bill.act_cost
    if act_cost == 0:
        task.cost = task.paid
        fight.finish(task)
    elif task.paid <= task.cost - act_cost:
        _, _, slot = task.owner.strides[-1]
        task.cost = task.paid + act_cost
        if _can_work(fight, task, slot):
            task.cost -= 1  # the round just paid to the move serves the act too
            _act(fight, task, slot)


def _short_length(task: Task) -> Fraction | None:
    """The length of a timed act that is short enough to share a round (R8). Any other step gives None."""
    length = task.bill.seconds
    if length is None or length > ROUND or task.move:
        return None
    return length


def _shares_round(done: Task, task: Task, used: Fraction) -> tuple[bool, Note]:
    """Whether `task` fits in the round in which `done` ended, with `used` seconds gone, and why."""
    if done.planned.effect in acts.DRAWING and isinstance(task, Shooting):
        if not done.owner.who.quickdraw:
            return False, text("R5", "Without Quickdraw, a weapon is not used in the round it is drawn.")
        if acting(task) and not (done.move and task.move):
            return True, text("R5", "With Quickdraw, the weapon is used in the round it is drawn.")
    if isinstance(done, Loading) and isinstance(task, Shooting):
        return False, text("R6", "A weapon is not loaded and fired in one round.")
    length = _short_length(task)
    if _short_length(done) is None:
        return False, text("R1", f'A round holds one action, and "{done.planned.step.text}" was it.')
    if length is None:
        return False, ruling("R8", "Only short timed acts share a round; this takes a round of its own.")
    sums = f"{seconds(used)} + {seconds(length)}"
    if used + length > ROUND:
        return False, ruling("R8", f"{sums} is more than {ROUND} s, and a step is not split.")
    return True, text("R8", f"{sums} is within {ROUND} s, so together they are one action.")


def _follows_on(done: Task, task: Task) -> bool:
    """Whether `task` comes straight after `done`, so that the two might share a round (R8).

    Only finished steps that cost nothing may lie between them, and none of those may be a wait or a load.
    """
    if task.number <= done.number or isinstance(task, Waiting):
        return False
    if done.rank != task.rank:
        return False  # urgent orders share no round with what they put off (N2)
    for between in done.owner.tasks[done.number : task.number - 1]:
        if between.status is not Status.DONE or between.cost or isinstance(between, Waiting | Loading):
            return False
    return True


def spend(fight: Fight, fighter: Fighter, slot: Slot) -> None:
    """Spend one round: on the first step of their plan, and then on each next one that can share it."""
    task = fighter.queue[0]
    used = NO_TIME
    if not _can_work(fight, task, slot):
        return
    while True:
        _work(fight, task, slot)
        if task.status is not Status.DONE or not fighter.queue:
            return
        if length := _short_length(task):
            used += length
        following = fighter.queue[0]
        if not _follows_on(task, following):
            return
        fits, why = _shares_round(task, following, used)
        if fits and not _can_work(fight, following, slot):
            fits = False
            why = ruling("R7", "It could not start when the round began.")
        if not fits:
            following.refused[slot.turn] = why
            return
        following.reasons += (why,)
        task = following


def judge(fight: Fight, attack: Attack) -> None:
    """Find a shot's odds and its recorded result, and flag it if its target dodges in that round (R4)."""
    target = attack.target
    if target.strides:
        task, _, slot = target.strides[-1]
        if slot.end == attack.at and task.move and task.move.gait == Gait.DODGE:
            attack.flag(text("R4", f"{target.name} is dodging in round {slot.turn}, and is harder to hit."))
    shots.judge(fight, attack, target_moving=False)
