"""What a step costs in Phases, with the working (P3, P6 to P8, B7)."""

from fractions import Fraction
from math import ceil
from typing import assert_never

from rulescore.core.model import figures
from rulescore.core.model.notes import Note, ruling, text
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Combatant, Scenario
from rulescore.core.model.steps import (
    ACTIONS_A_SECOND,
    HEX,
    Act,
    Gait,
    Load,
    Mark,
    Move,
    Price,
    Shot,
    Step,
    Unread,
    Verb,
    Wait,
)
from rulescore.core.model.words import act_key, count, listing, number
from rulescore.core.rules import acts
from rulescore.core.rules.acts import Bill, State
from rulescore.core.rules.pose import moving_pose

MOVING_AIM = 2
CAPPED = text("P8", f"At most {MOVING_AIM} Actions of aim can be used while moving.")
COST_DROPS = ruling("P8", f"So the cost of the shot drops to {MOVING_AIM}.")


def bill(scenario: Scenario, who: Combatant, step: Step, state: State) -> Bill:
    act, move = step.act, step.move
    act_cost = move_cost = rise_cost = 0
    pace = metres = Fraction(0)
    working: list[Note] = []
    flags = acts.cautions(step)
    match act:
        case Act():
            act_cost, working = _act_cost(scenario, act, state)
        case Load():
            act_cost, working = _load_cost(scenario, who, act, state)
        case Shot():
            act_cost, working = _shot_cost(act, moving=move is not None)
            if move and act.aim > MOVING_AIM:
                flags += (CAPPED,)
                working += [CAPPED, COST_DROPS]
        case Mark():
            working = [acts.mark_working(act)]
        case Wait() | Unread() | None:
            pass
        case _:
            assert_never(act)
    if move:
        move_cost, moving = _move_cost(move)
        metres = move.distance.metric if move.distance else metres
        pace = metres / move_cost if move.price else HEX / (1 + _extra(move))
        rise_cost, rising = _rise_cost(scenario, move, state)
        move_cost += rise_cost
        working = rising + moving + working
        if act:
            working.append(ruling("P6", f"Both are paid for, movement first: {move_cost} + {act_cost}."))
    return Bill(
        cost=move_cost + act_cost,
        move_cost=move_cost,
        rise_cost=rise_cost,
        act_cost=act_cost,
        pace=pace,
        metres=metres,
        working=tuple(working),
        flags=flags,
    )


def _stated(stated: Price, source: str = "the step") -> tuple[int, list[Note]]:
    actions = count(stated.actions, "Action")
    if stated.unit == "actions":
        return stated.actions, [ruling("P3", f"It costs {actions}, from {source}.")]
    working = [text("P3", f"An unlisted act costs twice its seconds: {stated} is {actions}.")]
    if stated.actions != stated.amount * ACTIONS_A_SECOND:
        working.append(ruling("P3", "Part of an Action rounds up."))
    return stated.actions, working


def _act_cost(scenario: Scenario, act: Act, state: State) -> tuple[int, list[Note]]:
    if changed := acts.cost_from(scenario, act, state.posture):
        price, why = changed
        return price.actions, [why]
    cost = acts.cost_of(scenario, act)
    if acts.is_as_shipped(cost):
        words = f"The action table gives {count(cost.price.actions, 'Action')} (source: {cost.source})."
        return cost.price.actions, [text("P3", words)]
    return _stated(cost.price, cost.source)


def _shot_cost(shot: Shot, moving: bool) -> tuple[int, list[Note]]:
    cost = (min(shot.aim, MOVING_AIM) if moving else shot.aim) * shot.times
    working = [text("P7", "Firing adds nothing: the shot is part of the last Action of aim.")]
    if shot.keep_firing:
        working.append(ruling("S5", f"The order fires shot after shot, each for {count(cost, 'Action')}."))
    elif shot.verb == Verb.ATTACK:
        working = [ruling("B7", f"Each attack is a snap shot: {count(cost, 'Action')}.")]
    return cost, working


def _rise_cost(scenario: Scenario, move: Move, state: State) -> tuple[int, list[Note]]:
    """S1: a move first pays for the posture that it needs, unless the step gives its whole time."""
    needed = moving_pose(move).posture
    if move.price or state.posture is None or state.posture == needed:
        return 0, []
    price, why = acts.posture_cost(scenario, state.posture, needed)
    return price.actions, [ruling("S1", f"A move first pays for the posture that it needs. {why.words}")]


def _extra(move: Move) -> int:
    return sum(figures.hard_going()[act_key(name)].figure for name in move.going)


def _move_cost(move: Move) -> tuple[int, list[Note]]:
    if move.open_ended and (move.price or move.gait in (Gait.DODGE, Gait.DRIVE)):
        why = "in Phases, only a plain move can go on until it reaches someone"
        raise Mistake(why, 'Write "move to" with no time, or give a distance and "toward".')
    if move.open_ended:
        each = 1 + _extra(move)
        return each, [text("P3", f"Moving costs {count(each, 'Action')} for each 6 ft.")]
    if move.price:
        return _stated(move.price)
    if move.gait in (Gait.DODGE, Gait.DRIVE) or move.distance is None:
        doing = "dodging" if move.gait == Gait.DODGE else "driving"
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
    if move.gait != Gait.MOVE:
        working.append(ruling("P3", "Walking, jogging and sprinting cost the same in Phases."))
    return whole * (1 + extra), working


def _load_cost(scenario: Scenario, who: Combatant, load: Load, state: State) -> tuple[int, list[Note]]:
    if stated := load.price or load.phase_price:
        return _stated(stated)
    weapon = state.gun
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
    cartridges = acts.cartridges_to_load(weapon, load, state.loaded)
    cost = ceil(Fraction(weapon.reload * cartridges, weapon.capacity))
    words = f"{cartridges} of {weapon.capacity} cartridges cost that share of {weapon.reload}: {cost}."
    return cost, [ruling("B7", words)]
