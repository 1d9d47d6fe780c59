"""How many rounds a step takes, with the working (R2 to R9, B7)."""

from fractions import Fraction
from math import ceil
from typing import assert_never

from rulescore.core.model.clock import TURN_SECONDS
from rulescore.core.model.combatant import Combatant, Feed, Weapon
from rulescore.core.model.notes import Note, ruling, text
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Act, Gait, Load, Mark, Move, Shot, Step, Unread, Verb, Wait
from rulescore.core.model.words import count, listing, number, seconds
from rulescore.core.rules import acts
from rulescore.core.rules.acts import Bill, State

ROUND = TURN_SECONDS["round"]  # its length in seconds
METRES_A_ROUND = {Gait.MOVE: 10, Gait.WALK: 10, Gait.JOG: 10, Gait.SPRINT: 30, Gait.DODGE: 20}
DOING = {
    Gait.MOVE: "Walking",
    Gait.WALK: "Walking",
    Gait.JOG: "Jogging",
    Gait.SPRINT: "Sprinting",
    Gait.DODGE: "Dodging",
}
LOOSE_A_ROUND = 3  # how many loose cartridges can be loaded in one round


def bill(scenario: Scenario, who: Combatant, step: Step, state: State) -> Bill:
    """What the step costs in rounds: the longer of its move and its act. Raises Mistake if a figure is missing."""
    act = step.act
    move = step.move
    act_cost = move_cost = 0
    pace = metres = Fraction(0)
    length = None
    working: list[Note] = []
    flags = list(acts.cautions(step))
    match act:
        case Act() if acts.effect_of(scenario, who, step) in acts.DRAWING:
            act_cost = ceil(act.price.seconds / ROUND) if act.price else 1
            working = [text("R5", "A weapon drawn in one round can be used in the next.")]
        case Act():
            length, working = _length(scenario, act, state)
            act_cost = ceil(length / ROUND)
        case Load():
            act_cost, working = _load_rounds(state.gun, act, state.loaded)
            flags.append(text("R6", "Loading takes both hands."))
        case Shot():
            act_cost, working = _attack_rounds(state.gun, act)
        case Wait():
            working = [ruling("R8", "The steps before and after a wait never share a round.")]
        case Mark():
            working = [acts.mark_working(act)]
        case Unread() | None:
            pass
        case _:
            assert_never(act)
    if move:
        pace, why = _pace(who, move)
        metres = move.distance.metric if move.distance else pace
        move_cost = ceil(metres / pace)
        moving = [why]
        if move.distance or not move.heading:
            moving.append(ruling("R2", f"{number(metres)} m takes {count(move_cost, 'whole round')}."))
        working = moving + working
        flags += _move_flags(step, move)
        if act:
            working.append(ruling("R9", "It lasts as long as the longer of the two, the act coming last."))
    return Bill(
        cost=max(move_cost, act_cost),
        move_cost=move_cost,
        act_cost=act_cost,
        pace=pace,
        metres=metres,
        seconds=length,
        working=tuple(working),
        flags=tuple(flags),
    )


def _pace(who: Combatant, move: Move) -> tuple[Fraction, Note]:
    """The metres that the move covers in one round, with the working."""
    if move.speed:
        pace = move.speed.metric * ROUND
        return pace, text("R3", f"At {move.speed} the vehicle covers {number(pace)} m a round.")
    base = METRES_A_ROUND[move.gait]
    doing = DOING[move.gait]
    if move.gait not in (Gait.JOG, Gait.SPRINT):
        rule = "R4" if move.gait == Gait.DODGE else "R2"
        return Fraction(base), text(rule, f"{doing} covers {base} m a round.")
    if who.athletics is None or who.running is None:
        missing = [skill for skill in ("athletics", "running") if getattr(who, skill) is None]
        names = listing(skill.capitalize() for skill in missing)
        fix = f"Give {who.name}'s {names} (0 if untrained), or walk."
        raise Mistake(f"{doing.lower()} in Rounds needs {names}", fix, about=(missing[0],))
    total = base + who.athletics + who.running
    sums = f"{base} + Athletics {who.athletics} + Running {who.running}"
    return Fraction(total), text("R2", f"{doing} covers {sums} = {total} m a round.")


def _move_flags(step: Step, move: Move) -> list[Note]:
    """What the GM must hear about a move: its penalties, and whatever in it Rounds ignore."""
    flags = []
    if move.gait == Gait.DODGE:
        words = "A dodger is harder to hit"
        if step.act:
            words += ", and anything else done meanwhile suffers severe penalties"
        flags.append(text("R4", f"{words}."))
    elif move.gait != Gait.DRIVE:
        words = f"{DOING[move.gait]} carries penalties"
        if step.act:
            words += " for this act"
        flags.append(text("R2", f"{words}; the text gives no numbers."))
    if move.going:
        flags.append(ruling("R2", f"Rounds have no figure for hard going ({listing(move.going)}): none is added."))
    if move.price:
        flags.append(ruling("B7", f"The stated {move.price} is for Phases; in Rounds the distance decides."))
    return flags


def _length(scenario: Scenario, act: Act, state: State) -> tuple[Fraction, list[Note]]:
    """The seconds that an act takes, with the working."""
    stated = acts.cost_of(scenario, act).price
    working = []
    if changed := acts.cost_from(scenario, act, state.posture):
        stated, why = changed
        working.append(why)
    length = stated.seconds
    if length == 0:
        return length, working
    if stated.unit == "actions":
        working.append(ruling("B7", f"A cost of {count(stated.amount, 'Action')} is {seconds(length)}."))
    if length <= ROUND:
        working.append(text("R8", f"{seconds(length)} fits in one {ROUND}-second action."))
    else:
        working.append(text("R8", f"A feat of {seconds(length)} is split over {ceil(length / ROUND)} rounds."))
    return length, working


def _load_rounds(gun: Weapon | None, load: Load, loaded: int | None) -> tuple[int, list[Note]]:
    if load.price:
        rounds = ceil(load.price.seconds / ROUND)
        return rounds, [ruling("R6", f"The stated {load.price} takes {count(rounds, 'whole round')}.")]
    if acts.goes_in_loose(gun, load):
        cartridges = acts.cartridges_to_load(gun, load, loaded)
        rounds = ceil(cartridges / LOOSE_A_ROUND)
        words = f"Cartridges go in at {LOOSE_A_ROUND} a round: {count(rounds, 'round')} for {cartridges}."
        return rounds, [text("R6", words)]
    if gun and gun.feed == Feed.SPEED_LOADER:
        return 1, [ruling("R6", "A speed-loader takes one round.")]
    return 1, [text("R6", "Changing a magazine or power source is one action.")]


def rate_of(gun: Weapon | None, shot: Shot) -> int:
    """How many such attacks fit in one round: the gun's Rate, except for a blow or a standing order."""
    if gun is None or shot.physical or shot.keep_firing:
        return 1
    return gun.rate


def _attack_rounds(gun: Weapon | None, shot: Shot) -> tuple[int, list[Note]]:
    rate = rate_of(gun, shot)
    rounds = ceil(shot.times / rate)
    working = [text("R7", "An attack is one action.")]
    if shot.keep_firing:
        working.append(ruling("S5", "A standing order makes one attack a round."))
    elif shot.verb != Verb.ATTACK:
        working.append(ruling("B7", "In Rounds, any aim or snap shot is one attack."))
    if shot.times > 1:
        working = [text("R7", f"Attacks up to the Rate ({rate}) count as one action.")]
        working.append(ruling("R7", f"{shot.times} attacks take {count(rounds, 'round')}."))
    return rounds, working
