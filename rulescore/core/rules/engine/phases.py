"""Phases: where each Action goes (P5 to P9)."""

from collections.abc import Iterator

from rulescore.core.model.notes import Note, ruling, text
from rulescore.core.model.problems import Mistake
from rulescore.core.model.words import count, listing
from rulescore.core.rules import acts
from rulescore.core.rules.engine import shots
from rulescore.core.rules.engine.fight import Fight
from rulescore.core.rules.engine.script import ENDLESS
from rulescore.core.rules.engine.state import Attack, Fighter, Loading, Marking, Shooting, Task, Waiting
from rulescore.core.rules.engine.ticks import Slot
from rulescore.core.rules.limits import MAX_STEPS_WEIGHED
from rulescore.core.rules.phases import CAPPED, COST_DROPS, MOVING_AIM
from rulescore.core.rules.results.step_result import Status

BEHIND_A_WAIT = ruling("B1", "It comes after a wait that is not over.")
MIXED = ruling("P8", "Aim was mixed with a move, so this is a moving shot.")


def sighting(task: Shooting) -> bool:
    """Whether the task's next Action is aim, which needs the target in sight."""
    return task.paid >= task.bill.move_cost


def _clash(task: Task, earlier: Task) -> Note:
    unfinished = f'"{earlier.line.step.text}"'
    if isinstance(task, Shooting) and isinstance(earlier, Shooting) and task.shot.target != earlier.shot.target:
        return text("P6", f"Nobody can aim at two targets at once, and {unfinished} is unfinished.")
    shared = listing(sorted(task.line.uses & earlier.line.uses))
    return ruling("P6", f"It needs the same {shared} as {unfinished}, which is unfinished.")


def _cannot_aim(fight: Fight, task: Task, slot: Slot) -> Note | None:
    # P9: an Action that ends as the target vanishes still counts, since the vanishing comes after it.
    if not isinstance(task, Shooting) or not sighting(task) or fight.target_for(task, slot.begin):
        return None
    unseen = f"{task.target.name} is out of sight" if task.target else "No target is in sight"
    return ruling("P9", f"{unseen}, so aim would not count.")


def _unable(fight: Fight, task: Task, slot: Slot) -> Note | None:
    over = fight.order_is_over(task) if isinstance(task, Shooting) else None
    # A step that is mixed in ahead of its turn has not been priced yet.
    return over or fight.begin(task, slot.begin) or _cannot_aim(fight, task, slot) or task.owner.hindrance(task)


def obstacles(fight: Fight, fighter: Fighter, slot: Slot, steps: int) -> Iterator[tuple[Task, Note | None]]:
    """P6: each unfinished one of their first `steps` steps, and what keeps this Action from it."""
    held = None if fighter.queue[0].may_use(slot) else BEHIND_A_WAIT
    busy: dict[str, Task] = {}
    for task in fighter.queue:
        if task.number > steps:
            return
        if isinstance(task, Waiting) and (task.moment is None or task.moment > slot.begin):
            held = BEHIND_A_WAIT
        if isinstance(task, Waiting | Marking):
            continue
        earlier = next((busy[use] for use in sorted(task.line.uses) if use in busy), None)
        clash = _clash(task, earlier) if earlier else None
        yield task, held or clash or _unable(fight, task, slot)
        for use in task.line.uses:
            busy.setdefault(use, task)


def _choose(fight: Fight, fighter: Fighter, slot: Slot, spending: bool) -> Task | None:
    """P5: the step that an Action goes to."""
    first = fighter.queue[0]
    allowances = fighter.allocation.get(slot.turn)
    if allowances is None or first.line.event is not None:
        held = isinstance(first, Waiting) or not first.may_use(slot) or _cannot_aim(fight, first, slot)
        return None if held else first
    if fight.steps_weighed > MAX_STEPS_WEIGHED:
        why = "too many Phases are allocated, for plans as long as these"
        raise Mistake(why, "Reset some Phases, or split the fight in two.", place=f"{fighter.name}, Phase {slot.turn}")
    for task, obstacle in obstacles(fight, fighter, slot, len(allowances)):
        fight.steps_weighed += 1
        if task.paid_in(slot.turn) < allowances[task.number - 1]:
            if obstacle is None:
                return task
            if spending:
                task.refused[slot.turn] = obstacle
    return None


def spend(fight: Fight, fighter: Fighter, slot: Slot) -> None:
    if (aiming := fighter.aiming) is fighter.queue[0] and not fighter.allocation:
        # Most Actions of a firefight go to aim already begun, whose target has stayed in sight.
        _aim(fight, aiming, slot)
        return
    task = _choose(fight, fighter, slot, spending=True)
    if task is None:
        return
    if isinstance(task, Shooting) and sighting(task):
        task.target = task.target or fight.target_for(task, slot.begin)
        _aim(fight, task, slot)
    elif task.cost == 0:
        fight.finish(task)
        if fighter.queue:
            spend(fight, fighter, slot)
    else:
        _work(fight, task, slot)


def _work(fight: Fight, task: Task, slot: Slot) -> None:
    fighter = task.owner
    fight.pay(task, slot)
    if fighter.aiming and task in fighter.moves:
        _make_moving(fighter.aiming)
        fighter.aiming.aims.append((fight.now, _aim_that_counts(fighter.aiming)))
    if isinstance(task, Loading):
        task.load_up_to(fight.now, _cartridges_in(task))
    if task.paid >= task.cost:
        fight.finish(task)


def _cartridges_in(task: Loading) -> int:
    """B7: each loose cartridge is in once its share of the reload is paid."""
    load, weapon = task.load, task.weapon
    if task.paid >= task.cost:
        return task.to_load
    if load.price or load.phase_price or not acts.goes_in_loose(weapon, load):
        return 0
    if not (weapon and weapon.capacity and weapon.reload):
        return 0
    paid = max(0, task.paid - task.bill.move_cost)
    return min(task.to_load, paid * weapon.capacity // weapon.reload)


def owed(task: Task) -> tuple[int, Note | None]:
    """The Actions that it still needs as things stand, and the rule that cuts them short, if one does."""
    if task.line.pool is not None:
        return ENDLESS, None
    if not isinstance(task, Shooting) or task.shot.aim <= MOVING_AIM:
        return task.cost - task.paid, None
    if not (task.move or task.moving or task.owner.moves):
        return task.cost - task.paid, None
    moving = max(0, task.bill.move_cost - task.paid)
    later_shots = task.shot.times - len(task.attacks) - 1
    return moving + max(1, MOVING_AIM - task.aim) + later_shots * MOVING_AIM, CAPPED


def _make_moving(task: Shooting) -> None:
    task.moving = True
    if not task.move:
        task.note(MIXED)
        task.cost = min(task.shot.aim, MOVING_AIM) * task.shot.times
        if task.shot.aim > MOVING_AIM:
            task.note(CAPPED)
            task.note(COST_DROPS)


def _aim_that_counts(task: Shooting) -> int:
    return min(task.aim, MOVING_AIM) if task.moving else task.aim


def _aim(fight: Fight, task: Shooting, slot: Slot) -> None:
    fight.pay(task, slot)
    task.aim += 1
    task.owner.aiming = task
    if task.owner.moves:
        _make_moving(task)
    if task.aim >= task.shot.aim or (task.moving and task.aim >= MOVING_AIM):
        _fire(fight, task)
    else:
        task.aims.append((fight.now, task.aim))


def _fire(fight: Fight, task: Shooting, flags: tuple[Note, ...] = ()) -> None:
    """P7: the shot goes off with the aim gathered, and the next starts from none."""
    aim = _aim_that_counts(task)
    task.aim, task.owner.aiming = 0, None
    task.aims.append((fight.now, 0))
    fight.attack(task, aim, task.moving, flags)


def fire_early(fight: Fight, task: Shooting, why: Note) -> None:
    task.note(why)
    task.owner.interrupted = fight.now
    _fire(fight, task, (why,))


def lose_sight(fight: Fight, task: Shooting) -> None:
    """P9: the target of a part-paid aim vanishes."""
    assert task.target
    name, gathered = task.target.name, count(task.aim, "Action")
    if task.shot.hold:
        why = text("P9", f"{name} left sight, so {gathered} of aim went to waste.")
        task.owner.interrupted = fight.now
        if task.pool is None:
            fight.give_up([task], Status.WASTED, why)
        else:
            task.reasons += (why,)
            start_again(fight, task)
    else:
        fire_early(fight, task, text("P9", f"{name} left sight, so the shot went after {gathered} of aim."))


def start_again(fight: Fight, task: Shooting) -> None:
    """S5: a standing order loses its aim, and the Action under way starts the next shot."""
    task.aim, task.target, task.owner.aiming = 0, None, None
    task.aims.append((fight.now, 0))
    fight.stir(task.owner)


def reach(fight: Fight, task: Task) -> None:
    """S3: a move has reached someone early. Any act on the move is still to be paid for."""
    task.cost = task.bill.move_cost + task.bill.act_cost
    if task.paid >= task.cost:
        fight.finish(task)


def _is_moving(fight: Fight, fighter: Fighter) -> bool:
    """B8: part-way through a move, be it only its first Action, or ending one."""
    if fighter.moves or fighter.moved_until == fight.now:
        return True
    if not (fighter.queue and fighter.upcoming and fighter.upcoming[0].begin < fight.now):
        return False
    task = fighter.queue[0]
    chosen = _choose(fight, fighter, fighter.upcoming[0], spending=False) if task.move or fighter.allocation else None
    return chosen is not None and chosen.strides_next


def judge(fight: Fight, attack: Attack) -> None:
    shots.judge(fight, attack, _is_moving(fight, attack.target))
