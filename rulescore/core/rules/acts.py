"""What both systems need to know of a step: its row in the action table, the limbs that it uses, its gun.

Codes such as S1 name the rules, whose wording is in `data/rules.csv`.
"""

import re
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple, assert_never

from rulescore.core.model import figures
from rulescore.core.model.combatant import Combatant, Feed, Weapon
from rulescore.core.model.notes import Note, ruling
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import (
    HANDS,
    LEGS,
    Act,
    Effect,
    ListedAct,
    Load,
    Mark,
    Posture,
    Price,
    Shot,
    Step,
    Unread,
    Wait,
)
from rulescore.core.model.words import act_key, count, listing, nearest, seconds
from rulescore.core.rules.pose import POSTURE_AFTER

FILL_A_MAGAZINE = Act("load a cartridge into a magazine")
DRAWING = (Effect.DRAWS, Effect.DRAWS_PISTOL, Effect.DRAWS_BLADE)
# Finds a word for a hand weapon, singular or plural and in any case, in a weapon's name: "Combat Knife".
BLADES = re.compile(r"(?i)\b(knife|blade|dagger|sword|sabre|saber|machete|bayonet|axe|baton)s?\b")
GM_TABLE = "the GM's table"
# The act in the action table that prices each change of posture, keyed by (from, to).
POSTURE_ROWS = {
    (Posture.STANDING, Posture.KNEELING): Act("kneel"),
    (Posture.STANDING, Posture.PRONE): Act("go prone"),
    (Posture.KNEELING, Posture.PRONE): Act("go prone from kneeling"),
    (Posture.PRONE, Posture.KNEELING): Act("kneel from prone"),
    (Posture.PRONE, Posture.STANDING): Act("stand up from prone"),
}


class State(NamedTuple):
    """How someone is as a step starts, which is all that its cost depends on."""

    gun: Weapon | None
    loaded: int | None = None  # the cartridges in that gun
    posture: Posture | None = None  # if None, an act such as "kneel" costs its own row, whatever their posture
    actions: int | None = None  # their Combat Actions, if not those on their sheet


class Bill(NamedTuple):
    """What a step costs, in Actions or in rounds, with the notes that explain the sum (its "working")."""

    cost: int = 0  # of the whole step: its move and its act
    move_cost: int = 0
    rising: tuple[int, ...] = ()  # which Actions of `move_cost`, from 1, change their posture and cover no ground
    act_cost: int = 0
    pace: Fraction = Fraction(0)  # metres for each unit paid toward the move
    metres: Fraction = Fraction(0)  # the length of the move
    seconds: Fraction | None = None  # a timed act's length, in Rounds
    gun: int | None = None  # which of their guns it takes up
    working: tuple[Note, ...] = ()  # how the cost was found
    flags: tuple[Note, ...] = ()  # warnings, which are shown even when the working is not


def cost_of(scenario: Scenario, act: Act) -> ListedAct:
    """The row that prices an act. In order of priority, it comes from:

    the step itself, the scenario's own costs, the GM's table as saved ("pinned") in the scenario, the shipped table.
    """
    shipped = figures.actions().get(act.key)
    cost = shipped
    if pinned := scenario.pinned_costs.get(act.key):
        saved = override(shipped, pinned)
        if saved != shipped:
            cost = replace(saved, source=GM_TABLE)
    if own := scenario.own_costs.get(act.key):
        cost = override(cost, replace(own, source="this scenario's own costs"))
    if act.price:
        cost = override(cost, ListedAct(act.name, act.price, source="the step"))
    if cost is None:
        raise _unknown_act(scenario, act.name)
    if act.uses is None:
        return cost
    return replace(cost, uses=act.uses)


def _unknown_act(scenario: Scenario, name: str) -> Mistake:
    known = [row.name for row in (*figures.actions().values(), *scenario.pinned, *scenario.costs)]
    lead = "Give"
    if close := nearest(name, known):
        lead = f'Did you mean "{close}"? Or give'
    return Mistake(f'no act called "{name}"', f'{lead} its time: "{name} (3 s)".')


def is_as_shipped(cost: ListedAct) -> bool:
    """Whether the row is the game's own, and not one that a step or the GM has given."""
    shipped = figures.actions().get(act_key(cost.name))
    return shipped is not None and cost.source == shipped.source


def posture_cost(scenario: Scenario, start: Posture, end: Posture) -> tuple[Price, Note]:
    """What it costs to change from one posture to another, with the working (S1)."""
    if start == end:
        return Price(Fraction(0), "actions"), ruling("S1", f"Being {start} already, they pay nothing.")
    if (start, end) in POSTURE_ROWS:
        row = cost_of(scenario, POSTURE_ROWS[start, end])
        return row.price, ruling("S1", f'From {start} to {end} is "{row.name}": {count(row.price.actions, "Action")}.')
    # The table has no row for standing up from kneeling.
    whole = posture_cost(scenario, Posture.PRONE, end)[0].actions
    part = posture_cost(scenario, Posture.PRONE, start)[0].actions
    actions = max(1, whole - part)
    words = f"From {start} to {end} is the {whole} to stand from prone, less the {part} to kneel"
    return Price(Fraction(actions), "actions"), ruling("S1", f"{words}: {count(actions, 'Action')}.")


def cost_from(scenario: Scenario, act: Act, posture: Posture | None) -> tuple[Price, Note] | None:
    """What an act that changes posture costs someone who starts in `posture`, with the working (S1).

    The row "kneel" assumes that they are standing, so someone prone pays for "kneel from prone" instead.
    Returns None if the act's own row applies, as it always does when the step or the GM gives a cost.
    """
    cost = cost_of(scenario, act)
    end = POSTURE_AFTER.get(act.effect or cost.effect or Effect.NONE)
    if posture is None or end is None or not is_as_shipped(cost):
        return None
    changes = [change for change, row in POSTURE_ROWS.items() if row.key == act.key]
    if not changes or (posture, end) in changes:
        return None
    return posture_cost(scenario, posture, end)


def override(under: ListedAct | None, cost: ListedAct) -> ListedAct:
    """The row `cost`, with its limbs and effect taken from the row `under` if it gives none itself."""
    if under is None:
        return cost
    if cost.uses is None:
        cost = replace(cost, uses=under.uses)
    return replace(cost, effect=cost.effect or under.effect)


def whole_table(own: dict[str, ListedAct]) -> dict[str, ListedAct]:
    """The shipped action table, with the GM's own rows laid over it."""
    table = dict(figures.actions())
    for key, row in own.items():
        table[key] = override(table.get(key), replace(row, source=GM_TABLE))
    return table


def act_uses(scenario: Scenario, step: Step) -> frozenset[str]:
    """The limbs ("hands", "legs") that the step needs, apart from any move. Two steps cannot share one (P6)."""
    match step.act:
        case Act():
            return cost_of(scenario, step.act).uses or frozenset()
        case Shot() | Load():
            return HANDS
        case Wait() | Mark() | Unread() | None:
            return frozenset()
        case _:
            assert_never(step.act)


def uses(scenario: Scenario, step: Step) -> frozenset[str]:
    """All the limbs that the step needs."""
    if step.move:
        return act_uses(scenario, step) | LEGS
    return act_uses(scenario, step)


def effect_of(scenario: Scenario, who: Combatant, step: Step) -> Effect:
    """What the step changes when it is done. An effect given in the step wins, then the tables as in `cost_of`."""
    act = step.act
    if not isinstance(act, Act):
        return Effect.NONE
    rows = (act, scenario.own_costs.get(act.key), scenario.pinned_costs.get(act.key), figures.actions().get(act.key))
    effect = next((row.effect for row in rows if row and row.effect), Effect.NONE)
    if effect == Effect.DRAWS_BLADE and who.weapon and BLADES.search(who.weapon.name):
        return Effect.DRAWS  # the blade is their weapon
    return effect


def cautions(step: Step) -> tuple[Note, ...]:
    """The step's warning, if it has one, that its words may not have been read as the user meant."""
    if step.caution is None:
        return ()
    return (ruling("P3", step.caution.advice),)


def mark_working(mark: Mark) -> Note:
    when = "when"
    if mark.delay:
        when = f"{seconds(mark.delay)} after"
    return ruling("M1", f"A mark costs nothing. It comes {when} the steps before it are over.")


def gun_taken_up(scenario: Scenario, who: Combatant, step: Step) -> int | None:
    """The index in `who.guns` of the gun that the step puts in their hand, if it draws one (M6)."""
    if isinstance(step.act, Act) and step.act.gun:
        return _named_gun(who, step.act.gun)
    if not who.guns:
        return None
    effect = effect_of(scenario, who, step)
    if effect == Effect.DRAWS_PISTOL:
        return _pistol(who)
    if effect == Effect.DRAWS:
        return 0
    return None


def _named_gun(who: Combatant, name: str) -> int:
    named = [index for index, gun in enumerate(who.guns) if figures.weapon_key(gun.name) == figures.weapon_key(name)]
    if named:
        return named[-1]
    fix = "Give it to them as a weapon or a sidearm"
    if who.guns:
        fix += f": they have {_carried(who)}"
    raise Mistake(f"{who.name} has no {name} to draw", f"{fix}.", about=("sidearm",))


def _pistol(who: Combatant) -> int:
    pistols = [index for index, gun in enumerate(who.guns) if figures.may_be_a_pistol(gun)]
    if pistols:
        return pistols[-1]
    fix = f'Give them a sidearm, or write "draw" to take up the {who.guns[0].name}.'
    raise Mistake(f"{who.name} has no pistol to draw, only {_carried(who)}", fix, about=("sidearm",))


def _carried(who: Combatant) -> str:
    return listing(f"the {gun.name}" for gun in who.guns)


def in_hand_at_start(scenario: Scenario, who: Combatant) -> int | None:
    """The index in `who.guns` of the gun that they start with in hand, if any (B5, M6).

    Unless their sheet says, that is their weapon, provided that the plan does not draw it before its first shot.
    """
    if who.sidearm and who.sidearm.drawn:
        return len(who.guns) - 1
    if who.weapon is None or who.weapon.drawn is False:
        return None
    if who.weapon.drawn:
        return 0
    for step in who.plan:
        if isinstance(step.act, Shot) and not step.act.physical:
            break
        with suppress(Mistake):  # it may be a gun that an event will give them
            if gun_taken_up(scenario, who, step) == 0:
                return None
    return 0


def starts_with(weapon: Weapon | None) -> int | None:
    """The cartridges in it at the start, or None where they are not counted."""
    if weapon is None or weapon.capacity is None:
        return None
    if weapon.loaded is None:
        return weapon.capacity
    return weapon.loaded


def can_fire(gun: Weapon, shot: Shot) -> bool:
    """Whether the gun has the figures for the shot: where cartridges are counted, a burst needs a size (S6)."""
    if not shot.burst or shot.physical or gun.capacity is None:
        return True
    return bool(shot.burst_of or gun.burst)


def goes_in_loose(weapon: Weapon | None, load: Load) -> bool:
    """Whether it is loaded a cartridge at a time, and not by a magazine or a speed-loader."""
    if load.cartridges is not None:
        return True
    return weapon is not None and weapon.feed == Feed.SINGLE


def cartridges_to_load(weapon: Weapon | None, load: Load, loaded: int | None) -> int:
    """How many go into a gun that has `loaded` already. Only what fits goes in (B5)."""
    if load.into_magazine or weapon is None or weapon.capacity is None:
        if load.cartridges is None and weapon and weapon.feed == Feed.SINGLE:
            why = f"reloading {weapon.name} with loose cartridges needs its capacity"
            raise Mistake(why, "Give the weapon a capacity.", about=("weapon", "capacity"))
        return load.cartridges or 0
    room = weapon.capacity - (loaded or 0)
    return min(room, load.cartridges or room)
