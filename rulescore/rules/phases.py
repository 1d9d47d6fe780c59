"""Phases: what a step costs in Actions, and where each Action goes (P1 to P9)."""

from __future__ import annotations

from fractions import Fraction
from math import ceil
from typing import TYPE_CHECKING

from . import acts, figures
from .acts import Pricing
from .notes import Note, ruling, text
from .odds import odds
from .problems import Mistake
from .scenario import Combatant, Scenario
from .state import Attack, Fighter, Slot, Task
from .steps import ACTIONS_A_SECOND, HEX, Act, Load, Move, Price, Shot, Step, Wait
from .words import act_key, count, listing, number

if TYPE_CHECKING:
    from .fight import Fight

MOVING_AIM = 2
CAPPED = text("P8", f"At most {MOVING_AIM} Actions of aim can be used while moving.")
COST_DROPS = ruling("P8", f"So the cost of the shot drops to {MOVING_AIM}.")
BEHIND_A_WAIT = ruling("B1", "It comes after a wait that is not over.")
Priced = tuple[int, list[Note]]


def price(scenario: Scenario, who: Combatant, step: Step, loaded: int | None) -> Pricing:
    act, move = step.act, step.move
    act_cost, move_cost, pace, metres = 0, 0, Fraction(0), Fraction(0)
    working: list[Note] = []
    flags: tuple[Note, ...] = ()
    if isinstance(act, Act):
        act_cost, working = _act_cost(scenario, act)
    elif isinstance(act, Load):
        act_cost, working = _load_cost(scenario, who, act, loaded)
    elif isinstance(act, Shot):
        act_cost = (min(act.aim, MOVING_AIM) if move else act.aim) * act.times
        working = [text("P7", f"The shot is part of the aim: firing adds nothing to an aim of {act.aim}.")]
        if act.verb == "attack":
            working = [ruling("B7", f"Each attack is a snap shot: {count(act_cost, 'Action')}.")]
        if move and act.aim > MOVING_AIM:
            flags = (CAPPED,)
            working += [CAPPED, COST_DROPS]
    if move:
        move_cost, moving = _move_cost(move)
        metres = move.distance.metric if move.distance else metres
        pace = metres / move_cost if move.price else HEX / (1 + _extra(move))
        working = moving + working
        if act:
            working.append(ruling("P6", f"Both are paid for, movement first: {move_cost} + {act_cost}."))
    return Pricing(move_cost + act_cost, move_cost, act_cost, pace, metres, None, tuple(working), flags)


def _stated(stated: Price, source: str = "the step") -> Priced:
    actions = count(stated.actions, "Action")
    if stated.unit == "actions":
        return stated.actions, [ruling("P3", f"It costs {actions}, from {source}.")]
    working = [text("P3", f"An unlisted act costs twice its seconds: {stated} is {actions}.")]
    if stated.actions != stated.amount * ACTIONS_A_SECOND:
        working.append(ruling("P3", "Part of an Action rounds up."))
    return stated.actions, working


def _act_cost(scenario: Scenario, act: Act) -> Priced:
    cost = acts.cost_of(scenario, act)
    listed = figures.actions().get(act.key)
    if listed and cost.source == listed.source:
        words = f"The action table gives {count(cost.price.actions, 'Action')} (source: {cost.source})."
        return cost.price.actions, [text("P3", words)]
    return _stated(cost.price, cost.source)


def _extra(move: Move) -> int:
    return sum(figures.hard_going()[act_key(name)].figure for name in move.going)


def _move_cost(move: Move) -> Priced:
    if move.price:
        return _stated(move.price)
    if move.gait in ("dodge", "drive") or move.distance is None:
        doing = "dodging" if move.gait == "dodge" else "driving"
        fix = 'Add the time that it takes after it, such as "(3 s)". Rounds keep their own rule.'
        raise Mistake(f"Phases have no rule for {doing}", fix, about=("time",))
    hexes = move.distance.metric / HEX
    whole, extra = ceil(hexes), _extra(move)
    working = [text("P3", f"Moving costs 1 Action for each 6 ft: {move.distance} is {whole}.")]
    if whole != hexes:
        working.append(ruling("P3", f"Part of 6 ft rounds up, from {number(hexes)}."))
    if extra:
        words = f"Hard going ({listing(move.going)}) adds {extra} to each 6 ft: {whole * (1 + extra)} in all."
        working.append(ruling("P3", words))
    if move.gait != "move":
        working.append(ruling("P3", "Walking, jogging and sprinting cost the same in Phases."))
    return whole * (1 + extra), working


def _load_cost(scenario: Scenario, who: Combatant, load: Load, loaded: int | None) -> Priced:
    if load.price:
        return _stated(load.price)
    weapon = who.weapon
    if load.into_magazine:
        each = acts.cost_of(scenario, acts.FILL_A_MAGAZINE).price.actions
        cost = each * (load.cartridges or 0)
        return cost, [ruling("B7", f"Filling a magazine costs {each} for each cartridge: {cost} Actions.")]
    if weapon is None:
        fix = f'Give {who.name} a weapon, or add its time after it, such as "(3 s)".'
        raise Mistake("loading in Phases costs the weapon's reload figure", fix, about=("time",))
    if weapon.reload is None:
        why = f"loading in Phases needs the reload cost of the {weapon.name}"
        raise Mistake(why, "Give the weapon a reload cost, in Actions.", about=("weapon", "reload"))
    if not acts.goes_in_loose(weapon, load):
        return weapon.reload, [ruling("B7", f"The {weapon.name} reloads in {weapon.reload} Actions.")]
    if weapon.capacity is None:
        why = f"loading loose cartridges in Phases needs the capacity of the {weapon.name}"
        raise Mistake(why, "Give the weapon a capacity.", about=("weapon", "capacity"))
    cartridges = acts.cartridges_to_load(weapon, load, loaded)
    cost = ceil(Fraction(weapon.reload * cartridges, weapon.capacity))
    words = f"{cartridges} of {weapon.capacity} cartridges cost that share of {weapon.reload}: {cost}."
    return cost, [ruling("B7", words)]


def clash(step: Step, earlier: Step, shared: frozenset[str]) -> Note:
    if isinstance(step.act, Shot) and isinstance(earlier.act, Shot) and step.act.target != earlier.act.target:
        return text("P6", f'Nobody can aim at two targets at once, and "{earlier.text}" is unfinished.')
    return ruling("P6", f'It needs the same {listing(sorted(shared))} as "{earlier.text}", which is unfinished.')


def unseen(target: str) -> Note:
    return ruling("P9", f"{target} is out of sight, so aim would not count.")


def sighting(task: Task) -> bool:
    """Whether the task's next Action is aim, which needs the target in sight."""
    return task.target is not None and task.paid >= task.pricing.move_cost


def _cannot_aim(task: Task, slot: Slot) -> Note | None:
    # P9: an Action that ends as the target vanishes still counts, since events apply after it.
    if task.target and sighting(task) and not task.target.in_sight_since(slot.begin):
        return unseen(task.target.who.name)
    return None


def _choose(fighter: Fighter, slot: Slot, refused: list[tuple[Task, Note]]) -> Task | None:
    """P5, P6: the step that an Action goes to. Those allocated one but unable to take it go in `refused`."""
    first = fighter.queue[0]
    allowances = fighter.allocation.get(slot.turn)
    if allowances is None or first.number > len(fighter.who.plan):
        waiting = isinstance(first.step.act, Wait) or not first.may_use(slot)
        return None if waiting or _cannot_aim(first, slot) else first
    held = None if first.may_use(slot) else BEHIND_A_WAIT
    busy: dict[str, Task] = {}
    for task in fighter.queue:
        if task.number > len(allowances):
            break
        if isinstance(task.step.act, Wait):
            if task.moment is None or task.moment > slot.begin:
                held = BEHIND_A_WAIT
        elif task.paid_in(slot.turn) < allowances[task.number - 1]:
            earlier = next((busy[use] for use in sorted(task.uses) if use in busy), None)
            why = held or (clash(task.step, earlier.step, earlier.uses & task.uses) if earlier else None)
            why = why or _cannot_aim(task, slot) or fighter.cannot_fire(task.step)
            if why is None:
                return task
            refused.append((task, why))
        for use in task.uses:
            busy.setdefault(use, task)
    return None


def spend(fight: Fight, fighter: Fighter, slot: Slot) -> None:
    refused: list[tuple[Task, Note]] = []
    task = _choose(fighter, slot, refused)
    for other, why in refused:
        other.refused[slot.turn] = why
    if task is None:
        return
    # A load mixed in ahead of its turn has not been priced yet.
    if task.paid == 0 and isinstance(task.step.act, Load) and fight.price_load(task, task.step.act) == 0:
        fight.finish(task)
        spend(fight, fighter, slot)
        return
    aiming = sighting(task)
    fight.pay(task, slot)
    if aiming:
        _aim(fight, task)
        return
    if task.step.move and fighter.aiming:
        _make_moving(fighter.aiming, fight.now)
    if task.paid >= task.cost:
        fighter.load(fight.now, task.to_load)
        fight.finish(task)


def _make_moving(task: Task, now: int) -> None:
    shot = task.step.act
    assert isinstance(shot, Shot)
    task.moving_since = task.moving_since or now
    if not task.step.move:
        task.note(ruling("P8", "Aim was mixed with a move, so this is a moving shot."))
        task.cost = min(shot.aim, MOVING_AIM) * shot.times
        if shot.aim > MOVING_AIM:
            task.note(CAPPED)
            task.note(COST_DROPS)


def _aim(fight: Fight, task: Task) -> None:
    shot = task.step.act
    assert isinstance(shot, Shot)
    task.aim += 1
    task.owner.aiming = task
    if task.owner.moves:
        _make_moving(task, fight.now)
    if task.aim >= (min(shot.aim, MOVING_AIM) if task.moving_since else shot.aim):
        fire(fight, task)


def fire(fight: Fight, task: Task) -> None:
    """P7: the shot goes off with the aim gathered, and the next starts from none."""
    aim = min(task.aim, MOVING_AIM) if task.moving_since else task.aim
    task.aim, task.owner.aiming = 0, None
    fight.attack(task, Attack(fight.now, aim, task.moving_since is not None))


def fire_early(fight: Fight, task: Task, why: Note) -> None:
    task.note(why)
    task.owner.interrupted = fight.now
    fire(fight, task)


def lose_sight(fight: Fight, task: Task) -> None:
    """P9: the target of a part-paid aim vanishes."""
    shot = task.step.act
    assert isinstance(shot, Shot)
    gathered = count(task.aim, "Action")
    if shot.hold:
        task.owner.interrupted = fight.now
        fight.close(task, "wasted", text("P9", f"{shot.target} left sight, so {gathered} of aim went to waste."))
    else:
        fire_early(fight, task, text("P9", f"{shot.target} left sight, so the shot went after {gathered} of aim."))


def _is_moving(fighter: Fighter, now: int) -> bool:
    """B8: part-way through a move, be it only its first Action, or ending one."""
    if fighter.moves or fighter.moved_until == now:
        return True
    if not (fighter.queue and fighter.upcoming and fighter.upcoming[0].begin < now):
        return False
    task = _choose(fighter, fighter.upcoming[0], [])
    return task is not None and task.step.move is not None


def judge(task: Task, attack: Attack) -> None:
    """B8: the odds, for a shot that gives its range."""
    shot = task.step.act
    assert isinstance(shot, Shot) and task.target and attack.aim
    if shot.physical or not (shot.range or shot.conditions):
        return
    try:
        attack.odds = odds(task.owner.who, shot, attack.aim, attack.moving, _is_moving(task.target, attack.at))
    except Mistake as lacking:
        task.note(ruling("B8", f"No chance is shown: {lacking.why}."))
