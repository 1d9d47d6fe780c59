"""Rounds: what fills each one (R1, R4 to R9)."""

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
    """R9: an act on the move falls in the step's last rounds. Only then does a shot need its target in sight."""
    return task.paid >= task.cost - task.bill.act_cost


def _target(fight: Fight, task: Shooting, slot: Slot) -> Fighter | None:
    """R7: an attack needs its target in sight as the round begins."""
    possible = [task.target] if task.target else fight.candidates(task)
    return next((other for other in possible if other.in_sight_at(slot.begin) and other is not task.owner), None)


def _can_work(fight: Fight, task: Task, slot: Slot) -> bool:
    if isinstance(task, Waiting) or not task.may_use(slot):
        return False
    return not (isinstance(task, Shooting) and acting(task)) or _target(fight, task, slot) is not None


def _work(fight: Fight, task: Task, slot: Slot) -> None:
    goes_to_the_act = acting(task)
    fight.pay(task, slot)
    if goes_to_the_act:
        _act(fight, task, slot)
    elif task.paid >= task.cost:
        fight.finish(task)


def _act(fight: Fight, task: Task, slot: Slot) -> None:
    if isinstance(task, Shooting):
        task.target = _target(fight, task, slot)
        for _ in range(rate_of(task.owner.weapon, task.shot)):
            fight.attack(task, None, task.move is not None)
            if task.status is not None:
                break
    elif task.paid >= task.cost:
        if isinstance(task, Loading):
            task.load_up_to(fight.now, task.to_load)
        fight.finish(task)
    elif isinstance(task, Loading) and acts.goes_in_loose(task.weapon, task.load) and not task.load.price:
        task.load_up_to(fight.now, min(task.to_load, task.loaded + LOOSE_A_ROUND))


def reach(fight: Fight, task: Task) -> None:
    """S3, R9: a move has reached someone early. Any act on the move that has not begun begins in that round."""
    act_cost = task.bill.act_cost
    if act_cost == 0:
        task.cost = task.paid
        fight.finish(task)
    elif task.paid <= task.cost - act_cost:
        _, _, slot = task.owner.strides[-1]
        task.cost = task.paid + act_cost
        if _can_work(fight, task, slot):
            task.cost -= 1
            _act(fight, task, slot)


def _short(task: Task) -> Fraction | None:
    """R8: the length of a step that can be packed."""
    length = task.bill.seconds
    return length if length is not None and length <= ROUND and not task.move else None


def _shares_round(done: Task, task: Task, used: Fraction) -> tuple[bool, Note]:
    """Whether `task` fits in the round that `done` ended, and why."""
    if done.line.effect in acts.DRAWING and isinstance(task, Shooting):
        if not done.owner.who.quickdraw:
            return False, text("R5", "Without Quickdraw, a weapon is not used in the round it is drawn.")
        if acting(task) and not (done.move and task.move):
            return True, text("R5", "With Quickdraw, the weapon is used in the round it is drawn.")
    if isinstance(done, Loading) and isinstance(task, Shooting):
        return False, text("R6", "A weapon is not loaded and fired in one round.")
    length = _short(task)
    if _short(done) is None:
        return False, text("R1", f'A round holds one action, and "{done.line.step.text}" was it.')
    if length is None:
        return False, ruling("R8", "Only short timed acts share a round; this takes a round of its own.")
    sums = f"{seconds(used)} + {seconds(length)}"
    if used + length > ROUND:
        return False, ruling("R8", f"{sums} is more than {ROUND} s, and steps pack whole.")
    return True, text("R8", f"{sums} is within {ROUND} s, so the series is one action.")


def _follows_on(done: Task, task: Task) -> bool:
    """R8: a series is broken by a wait, a load or other orders, but not by a mark or an act that takes no time."""
    between = done.owner.tasks[done.number : task.number - 1]
    free = all(each.status is Status.DONE and each.cost == 0 for each in between)
    breaks = any(isinstance(each, Waiting | Loading) for each in between) or isinstance(task, Waiting)
    return task.number > done.number and free and not breaks


def spend(fight: Fight, fighter: Fighter, slot: Slot) -> None:
    task, used = fighter.queue[0], NO_TIME
    if not _can_work(fight, task, slot):
        return
    while True:
        _work(fight, task, slot)
        if task.status is not Status.DONE or not fighter.queue:
            return
        if length := _short(task):
            used += length
        following = fighter.queue[0]
        if not _follows_on(task, following):
            return
        fits, why = _shares_round(task, following, used)
        if fits and not _can_work(fight, following, slot):
            fits, why = False, ruling("R7", "It could not start when the round began.")
        if not fits:
            following.refused[slot.turn] = why
            return
        following.reasons += (why,)
        task = following


def judge(fight: Fight, attack: Attack) -> None:
    """R4: flag an attack on someone who dodges in that round."""
    target = attack.target
    if target.strides:
        task, _, slot = target.strides[-1]
        if slot.end == attack.at and task.move and task.move.gait == Gait.DODGE:
            dodging = text("R4", f"{target.name} is dodging in round {slot.turn}, and is harder to hit.")
            attack.flags += (dodging,)
            attack.task.note(dodging)
    shots.judge(fight, attack, target_moving=False)
