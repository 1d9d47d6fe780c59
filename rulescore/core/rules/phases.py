"""What a step costs in Phases, with the working (P3, P6 to P8, B7, N3)."""

from fractions import Fraction
from math import ceil
from typing import assert_never

from rulescore.core.model import figures
from rulescore.core.model.clock import TURN_SECONDS
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.notes import Note, ruling, text
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Scenario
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
from rulescore.core.model.words import act_key, count, listing, seconds
from rulescore.core.rules import acts
from rulescore.core.rules.acts import Bill, State
from rulescore.core.rules.character import known_actions
from rulescore.core.rules.pose import moving_pose

MOVING_AIM = 2  # the most Actions of aim that count for someone on the move
CAPPED = text("P8", f"At most {MOVING_AIM} Actions of aim can be used while moving.")
COST_DROPS = ruling("P8", f"So the cost of the shot drops to {MOVING_AIM}.")

Cost = tuple[int, list[Note]]  # Actions, and the working


def bill(scenario: Scenario, who: Combatant, step: Step, state: State) -> Bill:
    """What the step costs in Actions: its move and then its act. Raises Mistake if a figure is missing."""
    act_cost, working = _cost_without_move(scenario, who, step, state)
    flags = acts.cautions(step)
    move = step.move
    if move is None:
        return Bill(cost=act_cost, act_cost=act_cost, working=tuple(working), flags=flags)
    if isinstance(step.act, Shot) and step.act.aim > MOVING_AIM:
        flags += (CAPPED,)
        working += [CAPPED, COST_DROPS]
    action_length = Fraction(TURN_SECONDS["phase"], state.actions or known_actions(who) or 1)
    travel_cost, travelling = _travel_cost(move, action_length)
    rise_cost, rising = _rise_cost(scenario, move, state)
    move_cost = rise_cost + travel_cost
    if step.act:
        working.append(ruling("P6", f"Both are paid for: {move_cost} for the move, and then {act_cost} more."))
    metres = move.distance.metric if move.distance else Fraction(0)
    pace = HEX / _cost_of_a_hex(move)
    if move.price:
        pace = metres / travel_cost
    elif move.speed:
        pace = move.speed.metric * action_length
    return Bill(
        cost=move_cost + act_cost,
        move_cost=move_cost,
        rising=tuple(range(1, rise_cost + 1)),
        act_cost=act_cost,
        pace=pace,
        metres=metres,
        working=(*rising, *travelling, *working),
        flags=flags,
    )


def _cost_without_move(scenario: Scenario, who: Combatant, step: Step, state: State) -> Cost:
    match step.act:
        case Act():
            return _act_cost(scenario, step.act, state)
        case Load():
            return _load_cost(scenario, who, step.act, state)
        case Shot():
            return _shot_cost(step.act, moving=step.move is not None)
        case Mark():
            return 0, [acts.mark_working(step.act)]
        case Wait() | Unread() | None:
            return 0, []
        case _:
            assert_never(step.act)


def _stated(stated: Price, source: str = "the step") -> Cost:
    """The cost of something whose Actions or seconds are given, by `source`."""
    actions = count(stated.actions, "Action")
    if stated.unit == "actions":
        return stated.actions, [ruling("P3", f"It costs {actions}, from {source}.")]
    working = [text("P3", f"An unlisted act costs twice its seconds: {stated} is {actions}.")]
    if stated.actions != stated.amount * ACTIONS_A_SECOND:
        working.append(ruling("P3", "Part of an Action rounds up."))
    return stated.actions, working


def _act_cost(scenario: Scenario, act: Act, state: State) -> Cost:
    if changed := acts.cost_from(scenario, act, state.posture):
        price, why = changed
        return price.actions, [why]
    cost = acts.cost_of(scenario, act)
    if acts.is_as_shipped(cost):
        return cost.price.actions, [text("P3", f"The action table gives {count(cost.price.actions, 'Action')}.")]
    return _stated(cost.price, cost.source)


def _shot_cost(shot: Shot, moving: bool) -> Cost:
    aim = shot.aim
    if moving:
        aim = min(aim, MOVING_AIM)
    cost = aim * shot.times
    working = [text("P7", "Firing adds nothing: the shot is part of the last Action of aim.")]
    if shot.keep_firing:
        working.append(ruling("S5", f"The order fires shot after shot, each for {count(cost, 'Action')}."))
    elif shot.verb == Verb.ATTACK:
        working = [ruling("B7", f"Each attack is a snap shot: {count(cost, 'Action')}.")]
    return cost, working


def _rise_cost(scenario: Scenario, move: Move, state: State) -> Cost:
    """The cost of getting into the posture that the move needs, unless it is a drive or gives its time (S1)."""
    needed = moving_pose(move).posture
    if move.price or move.speed or state.posture is None or state.posture == needed:
        return 0, []
    price, why = acts.posture_cost(scenario, state.posture, needed)
    return price.actions, [ruling("S1", f"A move first pays for the posture that it needs. {why.words}")]


def _cost_of_a_hex(move: Move) -> int:
    """The Actions for each 6 ft: one, and more for hard going such as a crawl."""
    return 1 + sum(figures.hard_going()[act_key(name)].figure for name in move.going)


def _drive_cost(length: Fraction, action_length: Fraction) -> Cost:
    """The cost of a drive that lasts `length` seconds, whoever drives."""
    cost = ceil(length / action_length)
    words = f"The drive lasts {seconds(length)}: {count(cost, 'Action')} of {seconds(action_length)}, rounded up."
    return cost, [ruling("N3", words)]


def _travel_cost(move: Move, action_length: Fraction) -> Cost:
    """The cost of covering the ground. For a move that goes on until it reaches someone, that of one hex."""
    per_hex = _cost_of_a_hex(move)
    if move.open_ended:
        if move.price or move.gait == Gait.DODGE:
            why = "in Phases, only a plain move or a drive can go on until it reaches someone"
            raise Mistake(why, 'Write "move to" with no time, or give a distance and "toward".')
        if move.speed:
            return 1, [ruling("N3", f"The vehicle goes at {move.speed}, whoever drives.")]
        return per_hex, [text("P3", f"Moving costs {count(per_hex, 'Action')} for each 6 ft.")]
    if move.speed and move.price and move.price.unit == "s":
        return _drive_cost(move.price.seconds, action_length)
    if move.price:
        return _stated(move.price)
    if move.gait == Gait.DODGE or move.distance is None:
        fix = 'Add the time that it takes after it, such as "(3 s)". Rounds keep their own rule.'
        raise Mistake("Phases have no rule for dodging", fix, about=("time",))
    if move.speed:
        return _drive_cost(move.distance.metric / move.speed.metric, action_length)
    hexes = move.distance.metric / HEX
    whole = ceil(hexes)
    cost = whole * per_hex
    working = [text("P3", f"Moving costs 1 Action for each 6 ft, so {move.distance} costs {count(whole, 'Action')}.")]
    if whole != hexes:
        working.append(ruling("P3", "The last few feet cost a whole Action."))
    if per_hex > 1:
        words = f"Hard going ({listing(move.going)}) adds {per_hex - 1} to each 6 ft: {cost} in all."
        working.append(ruling("P3", words))
    if move.gait != Gait.MOVE:
        working.append(ruling("P3", "Walking, jogging and sprinting cost the same in Phases."))
    return cost, working


def _load_cost(scenario: Scenario, who: Combatant, load: Load, state: State) -> Cost:
    if stated := load.price or load.phase_price:
        return _stated(stated)
    weapon = state.gun
    if load.into_magazine:
        per_cartridge = acts.cost_of(scenario, acts.FILL_A_MAGAZINE).price.actions
        cost = per_cartridge * (load.cartridges or 0)
        return cost, [ruling("B7", f"Filling a magazine costs {per_cartridge} for each cartridge: {cost} Actions.")]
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
    words = f"Loading all {weapon.capacity} costs {weapon.reload} Actions, so loading {cartridges} costs {cost}."
    return cost, [ruling("B7", words)]
