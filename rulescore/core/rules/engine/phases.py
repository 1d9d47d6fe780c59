"""Playing Phases: which step each Action goes to, and what it does there (P5 to P9)."""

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
BEHIND_ORDERS = ruling("N2", "Urgent orders come first.")
MIXED = ruling("P8", "Aim was mixed with a move, so this is a moving shot.")


def needs_sight(task: Shooting) -> bool:
    """Whether the task's next Action is aim, which needs the target in sight."""
    return task.paid >= task.bill.move_cost


def _clash(task: Task, earlier: Task) -> Note:
    """Why a step cannot be mixed with an unfinished earlier one that uses the same hands or legs (P6)."""
    unfinished = f'"{earlier.planned.step.text}"'
    if isinstance(task, Shooting) and isinstance(earlier, Shooting) and task.shot.target != earlier.shot.target:
        return text("P6", f"Nobody can aim at two targets at once, and {unfinished} is unfinished.")
    shared = listing(sorted(task.planned.uses & earlier.planned.uses))
    return ruling("P6", f"It needs the same {shared} as {unfinished}, which is unfinished.")


def _cannot_aim(fight: Fight, task: Task, slot: Slot) -> Note | None:
    """Why this Action cannot go to a shot's aim, if its target is out of sight (P9) or of reach (N4).

    An Action that ends as the target vanishes still counts, since the vanishing comes after it.
    """
    if not isinstance(task, Shooting) or not needs_sight(task):
        return None
    if target := fight.target_for(task, slot.begin):
        return shots.out_of_reach(fight, task, target)
    if task.target:
        return ruling("P9", f"{task.target.name} is out of sight, so aim would not count.")
    return ruling("P9", "No target is in sight, so aim would not count.")


def _unable(fight: Fight, task: Task, slot: Slot) -> Note | None:
    """The first reason why a step could not use this Action, even with no earlier step in its way."""
    if isinstance(task, Shooting) and (over := fight.order_is_over(task)):
        return over
    # An allocation can start a step before it heads the plan, so `begin` may not have fixed its cost yet.
    return fight.begin(task) or _cannot_aim(fight, task, slot) or task.owner.hindrance(task)


def obstacles(
    fight: Fight, fighter: Fighter, slot: Slot, steps: int
) -> Iterator[tuple[Task, Note | None, list[list[Task]]]]:
    """Yield (task, obstacle, queues) for each unfinished step numbered up to `steps`.

    `obstacle` says why the task cannot take this Action, and is None if it can. `queues` holds the unfinished
    earlier steps that use the same limbs, and so must end first: one list for the hands, one for the legs (P6).
    """
    if fighter.queue[0].rank:
        yield from ((task, BEHIND_ORDERS, []) for task in fighter.queue if task.number <= steps)
        return
    behind_a_wait = not fighter.queue[0].may_use(slot)
    busy: dict[str, list[Task]] = {}  # the unfinished steps so far that use the hands, and those that use the legs
    for task in fighter.queue:
        if task.number > steps:
            return
        if isinstance(task, Waiting):
            if task.moment is None or task.moment > slot.begin:
                behind_a_wait = True
        elif not isinstance(task, Marking):
            queues = [busy[use] for use in sorted(task.planned.uses) if use in busy]
            if behind_a_wait:
                yield task, BEHIND_A_WAIT, queues
            elif queues:
                yield task, _clash(task, queues[0][0]), queues
            else:
                yield task, _unable(fight, task, slot), queues
            for use in task.planned.uses:
                busy.setdefault(use, []).append(task)


def _choose(fight: Fight, fighter: Fighter, slot: Slot, spending: bool) -> Task | None:
    """The step that an Action goes to: the first in the plan, unless this Phase is allocated (P5).

    If `spending`, each step that is refused the Action records why. Pass False just to look ahead.
    """
    first = fighter.queue[0]
    allowances = fighter.allocation.get(slot.turn)
    if allowances is None or first.planned.event is not None:
        if isinstance(first, Waiting) or not first.may_use(slot) or _cannot_aim(fight, first, slot):
            return None
        return first
    if fight.steps_weighed > MAX_STEPS_WEIGHED:
        why = "too many Phases are allocated, for plans as long as these"
        raise Mistake(why, "Reset some Phases, or split the fight in two.", place=f"{fighter.name}, Phase {slot.turn}")
    for task, obstacle, _ in obstacles(fight, fighter, slot, len(allowances)):
        fight.steps_weighed += 1
        if task.paid_in(slot.turn) < allowances[task.number - 1]:
            if obstacle is None:
                return task
            if spending:
                task.refused[slot.turn] = obstacle
    return None


def spend(fight: Fight, fighter: Fighter, slot: Slot) -> None:
    """Spend one Action. It is lost if no step can take it."""
    aiming = fighter.aiming
    if aiming is fighter.queue[0] and not fighter.allocation:
        # Most Actions of a firefight go to aim already begun, whose target has stayed in sight.
        _aim(fight, aiming, slot)
        return
    task = _choose(fight, fighter, slot, spending=True)
    if task is None:
        return
    if isinstance(task, Shooting) and needs_sight(task):
        task.target = fight.target_for(task, slot.begin)
        _aim(fight, task, slot)
    elif task.cost == 0:  # it is free, so the Action is still to be spent
        fight.finish(task)
        if fighter.queue:
            spend(fight, fighter, slot)
    else:
        _work(fight, task, slot)


def _work(fight: Fight, task: Task, slot: Slot) -> None:
    """Pay an Action to anything but aim. Moving part-way through an aim makes that a moving shot (P8)."""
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
    """How many cartridges a load has put in so far. Loose ones go in as their share is paid (B7)."""
    load = task.load
    weapon = task.weapon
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
    if task.pool is not None:
        return ENDLESS, None
    if isinstance(task, Shooting) and task.shot.aim > MOVING_AIM:
        on_the_move = task.move or task.moving or task.owner.moves
        if on_the_move:
            to_move = max(0, task.bill.move_cost - task.paid)
            this_shot = max(1, MOVING_AIM - task.aim)
            later_shots = task.shot.times - len(task.attacks) - 1
            return to_move + this_shot + later_shots * MOVING_AIM, CAPPED
    return task.cost - task.paid, None


def _make_moving(task: Shooting) -> None:
    """Make it a moving shot, whose aim is capped (P8). If the step has its own move, its cost allows for that."""
    task.moving = True
    if not task.move:
        task.note(MIXED)
        task.cost = min(task.shot.aim, MOVING_AIM) * task.shot.times + task.aim_lost
        if task.shot.aim > MOVING_AIM:
            task.note(CAPPED)
            task.note(COST_DROPS)


def _aim_that_counts(task: Shooting) -> int:
    if task.moving:
        return min(task.aim, MOVING_AIM)
    return task.aim


def _aim(fight: Fight, task: Shooting, slot: Slot) -> None:
    """Pay an Action of aim, and fire if that is all the aim that is wanted, or all that can count."""
    fight.pay(task, slot)
    task.aim += 1
    task.owner.aiming = task
    if task.move or task.owner.moves:
        _make_moving(task)
    if task.aim >= task.shot.aim or (task.moving and task.aim >= MOVING_AIM):
        _fire(fight, task)
    else:
        task.aims.append((fight.now, task.aim))


def _fire(fight: Fight, task: Shooting, flags: tuple[Note, ...] = ()) -> None:
    """Fire with the aim gathered. The next shot starts from none (P7)."""
    aim = _aim_that_counts(task)
    task.clear_aim(fight.now)
    fight.attack(task, aim, task.moving, flags)


def fire_early(fight: Fight, task: Shooting, why: Note) -> None:
    """Fire now, before the planned aim is complete."""
    task.note(why)
    task.owner.interrupted = fight.now
    _fire(fight, task, (why,))


def change_aim(fight: Fight, task: Shooting) -> None:
    """Go on to the shot's new aim from what is gathered, or fire now if that is already enough (T2)."""
    aim = task.shot.aim
    why = ruling("T2", f"From {fight.when()} the aim is {aim}, with {count(task.aim, 'Action')} gathered by then.")
    if task.aim >= aim:
        fire_early(fight, task, why)
        return
    task.note(why)
    if task.move or task.moving:
        aim = min(aim, MOVING_AIM)
    if task.pool is None:
        shots_left = task.shot.times - len(task.attacks)
        task.cost = max(task.paid, task.bill.move_cost) - task.aim + shots_left * aim


def lose_sight(fight: Fight, task: Shooting) -> None:
    """The target of a part-paid aim vanishes: the shot goes at once or, if it is held, the aim is wasted (P9)."""
    assert task.target
    name = task.target.name
    gathered = count(task.aim, "Action")
    if not task.shot.hold:
        fire_early(fight, task, text("P9", f"{name} left sight, so the shot went after {gathered} of aim."))
        return
    why = text("P9", f"{name} left sight, so {gathered} of aim went to waste.")
    task.owner.interrupted = fight.now
    if task.pool is None:
        fight.give_up([task], Status.WASTED, why)
    else:
        task.reasons += (why,)
        start_again(fight, task)


def start_again(fight: Fight, task: Shooting) -> None:
    """A standing order loses its aim and its target, and the Action under way starts the next shot (S5)."""
    task.clear_aim(fight.now)
    task.target = None
    fight.recheck(task.owner)


def reach(fight: Fight, task: Task) -> None:
    """Cut short a move that has reached someone (S3). Any act on the move is still to be paid for."""
    task.cost = task.bill.move_cost + task.bill.act_cost
    if task.paid >= task.cost:
        fight.finish(task)


def _is_moving(fight: Fight, fighter: Fighter) -> bool:
    """Whether they are a moving target (B8): in a move, even its first Action, or just finishing one."""
    if fighter.moves or fighter.moved_until == fight.now:
        return True
    if not fighter.queue or not fighter.upcoming:
        return False
    # An Action is paid only as it ends, so look ahead to where the one under way will go.
    slot = fighter.upcoming[0]
    may_go_to_a_move = fighter.queue[0].move or fighter.allocation
    if slot.begin >= fight.now or not may_go_to_a_move:
        return False
    task = _choose(fight, fighter, slot, spending=False)
    return task is not None and task.paid < task.bill.move_cost and task.paid + 1 not in task.bill.rising


def judge(fight: Fight, attack: Attack) -> None:
    """Find a shot's odds and its recorded result."""
    shots.judge(fight, attack, _is_moving(fight, attack.target))
