"""Rounds: how many rounds a step takes, and what fills each one (R1 to R9)."""

from __future__ import annotations

from fractions import Fraction
from math import ceil
from typing import TYPE_CHECKING

from . import acts
from .acts import Pricing
from .clock import TURN_SECONDS
from .notes import Note, ruling, text
from .problems import Mistake
from .scenario import Combatant, Scenario
from .state import Attack, Fighter, Slot, Task
from .steps import Act, Load, Move, Shot, Step, Wait
from .words import count, listing, number, seconds

if TYPE_CHECKING:
    from .fight import Fight

ROUND = TURN_SECONDS["round"]
METRES = {"move": 10, "walk": 10, "jog": 10, "sprint": 30, "dodge": 20}
DOING = {"move": "walking", "walk": "walking", "jog": "jogging", "sprint": "sprinting", "dodge": "dodging"}
LOOSE_A_ROUND = 3
Priced = tuple[int, list[Note]]


def price(scenario: Scenario, who: Combatant, step: Step, loaded: int | None) -> Pricing:
    act, move = step.act, step.move
    act_cost, move_cost, pace, metres, length = 0, 0, Fraction(0), Fraction(0), None
    working: list[Note] = []
    flags: list[Note] = []
    if isinstance(act, Act) and acts.weapon_effect(step) == "draws":
        act_cost = ceil(act.price.seconds / ROUND) if act.price else 1
        working = [text("R5", "A weapon drawn in one round can be used in the next.")]
    elif isinstance(act, Act):
        length, working = _length(scenario, act)
        act_cost = ceil(length / ROUND)
    elif isinstance(act, Load):
        act_cost, working = _load_rounds(who, act, loaded)
        flags.append(text("R6", "Loading takes both hands."))
    elif isinstance(act, Shot):
        act_cost, working = _attack_rounds(who, act)
    elif isinstance(act, Wait):
        working = [ruling("R8", "A wait breaks a series: the steps on either side never share a round.")]
    if move:
        pace, why = gait_pace(who, move)
        metres = move.distance.metric if move.distance else pace
        move_cost = ceil(metres / pace)
        whole = ruling("R2", f"{number(metres)} m takes {count(move_cost, 'whole round')}.")
        working = [why, whole, *working]
        flags += _penalties(step, move)
        if act:
            working.append(ruling("R9", "It lasts as long as the longer of the two, the act coming last."))
    cost = max(move_cost, act_cost)
    return Pricing(cost, move_cost, act_cost, pace, metres, length, tuple(working), tuple(flags))


def gait_pace(who: Combatant, move: Move) -> tuple[Fraction, Note]:
    """Metres in one round."""
    if move.speed:
        pace = move.speed.metric * ROUND
        return pace, text("R3", f"At {move.speed} the vehicle covers {number(pace)} m a round.")
    base, doing = METRES[move.gait], DOING[move.gait].capitalize()
    if move.gait not in ("jog", "sprint"):
        return Fraction(base), text("R4" if move.gait == "dodge" else "R2", f"{doing} covers {base} m a round.")
    if who.athletics is None or who.running is None:
        missing = [skill for skill in ("athletics", "running") if getattr(who, skill) is None]
        names = listing(skill.capitalize() for skill in missing)
        fix = f"Give {who.name}'s {names} (0 if untrained), or walk."
        raise Mistake(f"{doing.lower()} in Rounds needs {names}", fix, about=(missing[0],))
    total = base + who.athletics + who.running
    sums = f"{base} + Athletics {who.athletics} + Running {who.running}"
    return Fraction(total), text("R2", f"{doing} covers {sums} = {total} m a round.")


def _penalties(step: Step, move: Move) -> list[Note]:
    flags = []
    if move.gait == "dodge":
        also = ", and anything else done meanwhile suffers severe penalties" if step.act else ""
        flags.append(text("R4", f"A dodger is harder to hit{also}."))
    elif move.gait != "drive":
        doing = DOING[move.gait].capitalize()
        what = " for this act" if step.act else ""
        flags.append(text("R2", f"{doing} carries penalties{what}; the text gives no numbers."))
    if move.going:
        flags.append(ruling("R2", f"Rounds have no figure for hard going ({listing(move.going)}): none is added."))
    if move.price:
        flags.append(ruling("B7", f"The stated {move.price} is for Phases; in Rounds the distance decides."))
    return flags


def _length(scenario: Scenario, act: Act) -> tuple[Fraction, list[Note]]:
    stated = acts.cost_of(scenario, act).price
    length, working = stated.seconds, []
    if stated.unit == "actions":
        working.append(ruling("B7", f"A cost of {count(stated.amount, 'Action')} is {seconds(length)}."))
    if length <= ROUND:
        working.append(text("R8", f"{seconds(length)} fits in one {ROUND}-second action."))
    else:
        working.append(text("R8", f"A feat of {seconds(length)} is split over {ceil(length / ROUND)} rounds."))
    return length, working


def _load_rounds(who: Combatant, load: Load, loaded: int | None) -> Priced:
    if load.price:
        rounds = ceil(load.price.seconds / ROUND)
        return rounds, [ruling("R6", f"The stated {load.price} takes {count(rounds, 'whole round')}.")]
    if acts.goes_in_loose(who.weapon, load):
        cartridges = acts.cartridges_to_load(who.weapon, load, loaded)
        rounds = ceil(cartridges / LOOSE_A_ROUND)
        words = f"Cartridges go in at {LOOSE_A_ROUND} a round: {count(rounds, 'round')} for {cartridges}."
        return rounds, [text("R6", words)]
    if who.weapon and who.weapon.feed == "speed-loader":
        return 1, [ruling("R6", "A speed-loader takes one round.")]
    return 1, [text("R6", "Changing a magazine or power source is one action.")]


def _rate(who: Combatant, shot: Shot) -> int:
    return who.weapon.rate if who.weapon and not shot.physical else 1


def _attack_rounds(who: Combatant, shot: Shot) -> Priced:
    rate = _rate(who, shot)
    rounds = ceil(shot.times / rate)
    working = [text("R7", "An attack is one action.")]
    if shot.verb != "attack":
        working.append(ruling("B7", "In Rounds, any aim or snap shot is one attack."))
    if shot.times > 1:
        working = [text("R7", f"Attacks up to the Rate ({rate}) count as one action.")]
        working.append(ruling("R7", f"{shot.times} attacks take {count(rounds, 'round')}."))
    return rounds, working


def _acting(task: Task) -> bool:
    """R9: an act on the move falls in the step's last rounds."""
    return task.paid >= task.cost - task.pricing.act_cost


def sighting(task: Task) -> bool:
    return task.target is not None and _acting(task)


def _can_work(task: Task, slot: Slot) -> bool:
    if isinstance(task.step.act, Wait) or not task.may_use(slot):
        return False
    return not (task.target and sighting(task)) or task.target.in_sight_at(slot.begin)


def _work(fight: Fight, task: Task, slot: Slot) -> None:
    fighter, act, acting = task.owner, task.step.act, _acting(task)
    fight.pay(task, slot)
    if acting and isinstance(act, Shot):
        for _ in range(_rate(fighter.who, act)):
            if task.status is None:
                fight.attack(task, Attack(fight.now, None, task.step.move is not None))
        return
    if acting and isinstance(act, Load):
        batch = task.to_load
        if task.paid < task.cost:
            loose = acts.goes_in_loose(fighter.who.weapon, act) and not act.price
            batch = min(batch, LOOSE_A_ROUND) if loose else 0
        task.to_load -= batch
        fighter.load(fight.now, batch)
    if task.paid >= task.cost:
        fight.finish(task)


def _short(task: Task) -> Fraction | None:
    """R8: the length of a step that can be packed."""
    length = task.pricing.seconds
    return length if length is not None and length <= ROUND and not task.step.move else None


def _shares_round(done: Task, task: Task, used: Fraction) -> tuple[bool, Note]:
    """Whether `task` fits in the round that `done` ended, and why."""
    if acts.weapon_effect(done.step) == "draws" and task.target:
        if not done.owner.who.quickdraw:
            return False, text("R5", "Without Quickdraw, a weapon is not used in the round it is drawn.")
        if sighting(task) and not (done.step.move and task.step.move):
            return True, text("R5", "With Quickdraw, the weapon is used in the round it is drawn.")
    if isinstance(done.step.act, Load) and task.target:
        return False, text("R6", "A weapon is not loaded and fired in one round.")
    length = _short(task)
    if _short(done) is None:
        return False, text("R1", f'A round holds one action, and "{done.step.text}" was it.')
    if length is None:
        return False, ruling("R8", "Only short timed acts share a round; this takes a round of its own.")
    sums = f"{seconds(used)} + {seconds(length)}"
    if used + length > ROUND:
        return False, ruling("R8", f"{sums} is more than {ROUND} s, and steps pack whole.")
    return True, text("R8", f"{sums} is within {ROUND} s, so the series is one action.")


def spend(fight: Fight, fighter: Fighter, slot: Slot) -> None:
    task, used = fighter.queue[0], Fraction(0)
    if not _can_work(task, slot):
        return
    while True:
        _work(fight, task, slot)
        if task.status != "done" or not fighter.queue:
            return
        used += _short(task) or 0
        following = fighter.queue[0]
        if following.number != task.number + 1 or isinstance(following.step.act, Wait):
            return
        fits, why = _shares_round(task, following, used)
        if fits and not _can_work(following, slot):
            fits, why = False, ruling("R7", "It could not start when the round began.")
        if not fits:
            following.refused[slot.turn] = why
            return
        following.working.append(why)
        task = following


def judge(task: Task, attack: Attack) -> None:
    """R4: flag an attack on someone who dodges in that round."""
    assert task.target
    for other in task.target.tasks:
        if other.step.move and other.step.move.gait == "dodge":
            for turn, _, _, _, end in other.runs[: other.pricing.move_cost]:
                if end == attack.at:
                    words = f"{task.target.who.name} is dodging in round {turn}, and is harder to hit."
                    attack.flags = (text("R4", words),)
                    task.note(*attack.flags)
    if isinstance(task.step.act, Shot) and task.step.act.range:
        task.note(ruling("B8", "No chance is shown: the text of Rounds gives no odds."))
