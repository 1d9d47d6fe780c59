"""What both systems need to know of an act: its row in the table, what it uses, what it loads."""

import re
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple, assert_never

from rulescore.core.model import figures
from rulescore.core.model.notes import Note, ruling
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Combatant, Feed, Scenario, Weapon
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
BLADES = re.compile(r"(?i)\b(knife|blade|dagger|sword|sabre|saber|machete|bayonet|axe|baton)s?\b")
GM_TABLE = "the GM's table"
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
    loaded: int | None = None
    posture: Posture | None = None  # None costs a change of posture as it is written


class Bill(NamedTuple):
    """What a step costs in one system's units: Actions, or rounds."""

    cost: int = 0
    move_cost: int = 0
    rise_cost: int = 0  # the first part of `move_cost`, which changes their posture and covers no ground
    act_cost: int = 0
    pace: Fraction = Fraction(0)  # metres for each unit paid toward the move
    metres: Fraction = Fraction(0)
    seconds: Fraction | None = None  # a timed act's length, in Rounds
    working: tuple[Note, ...] = ()
    flags: tuple[Note, ...] = ()  # what the GM must hear even without the working


def cost_of(scenario: Scenario, act: Act) -> ListedAct:
    """The step's own figure wins, then the scenario's, then the table as the scenario saved it."""
    key = act.key
    shipped = figures.actions().get(key)
    cost = scenario.pinned_costs.get(key, shipped)
    if cost and cost is not shipped:
        cost = override(shipped, cost)
        cost = shipped if cost == shipped else replace(cost, source=GM_TABLE)
    if own := scenario.own_costs.get(key):
        cost = override(cost, replace(own, source="this scenario's own costs"))
    if act.price:
        cost = override(cost, ListedAct(act.name, act.price, source="the step"))
    if cost is None:
        known = [row.name for row in (*figures.actions().values(), *scenario.pinned, *scenario.costs)]
        close = nearest(act.name, known)
        lead = f'Did you mean "{close}"? Or give' if close else "Give"
        raise Mistake(f'no act called "{act.name}"', f'{lead} its time: "{act.name} (3 s)".')
    return cost if act.uses is None else replace(cost, uses=act.uses)


def is_as_shipped(cost: ListedAct) -> bool:
    shipped = figures.actions().get(act_key(cost.name))
    return shipped is not None and cost.source == shipped.source


def posture_cost(scenario: Scenario, start: Posture, end: Posture) -> tuple[Price, Note]:
    """S1: the table's row for that change."""
    if start == end:
        return Price(Fraction(0), "actions"), ruling("S1", f"Being {start} already, they pay nothing.")
    if (start, end) in POSTURE_ROWS:
        row = cost_of(scenario, POSTURE_ROWS[start, end])
        return row.price, ruling("S1", f'From {start} to {end} is "{row.name}": {count(row.price.actions, "Action")}.')
    whole = posture_cost(scenario, Posture.PRONE, end)[0].actions
    part = posture_cost(scenario, Posture.PRONE, start)[0].actions
    actions = max(1, whole - part)
    words = f"From {start} to {end} is the {whole} to stand from prone, less the {part} to kneel"
    return Price(Fraction(actions), "actions"), ruling("S1", f"{words}: {count(actions, 'Action')}.")


def cost_from(scenario: Scenario, act: Act, posture: Posture | None) -> tuple[Price, Note] | None:
    """S1: what a listed change of posture costs in place of its own row, unless the step or the GM gives a cost."""
    cost = cost_of(scenario, act)
    end = POSTURE_AFTER.get(act.effect or cost.effect or Effect.NONE)
    listed = any(row.key == act.key for row in POSTURE_ROWS.values())
    if posture is None or end is None or not listed or not is_as_shipped(cost):
        return None
    row = POSTURE_ROWS.get((posture, end))
    return None if row and row.key == act.key else posture_cost(scenario, posture, end)


def override(under: ListedAct | None, cost: ListedAct) -> ListedAct:
    if under is None:
        return cost
    return replace(cost, uses=under.uses if cost.uses is None else cost.uses, effect=cost.effect or under.effect)


def whole_table(own: dict[str, ListedAct]) -> dict[str, ListedAct]:
    """The shipped action table, with the GM's own rows laid over it."""
    table = dict(figures.actions())
    for key, row in own.items():
        table[key] = override(table.get(key), replace(row, source=GM_TABLE))
    return table


def act_uses(scenario: Scenario, step: Step) -> frozenset[str]:
    """P6: what the step uses, apart from any move."""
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
    return act_uses(scenario, step) | LEGS if step.move else act_uses(scenario, step)


def effect_of(scenario: Scenario, who: Combatant, step: Step) -> Effect:
    """The step's own word wins, then the tables' in the order of `cost_of`."""
    if not isinstance(act := step.act, Act):
        return Effect.NONE
    rows = (act, scenario.own_costs.get(act.key), scenario.pinned_costs.get(act.key), figures.actions().get(act.key))
    effect = next((row.effect for row in rows if row and row.effect), Effect.NONE)
    if effect == Effect.DRAWS_BLADE and who.weapon and BLADES.search(who.weapon.name):
        return Effect.DRAWS
    return effect


def cautions(step: Step) -> tuple[Note, ...]:
    return (ruling("P3", step.caution.advice),) if step.caution else ()


def mark_working(mark: Mark) -> Note:
    when = f"{seconds(mark.delay)} after" if mark.delay else "when"
    return ruling("M1", f"A mark costs nothing. It comes {when} the steps before it are over.")


def gun_taken_up(scenario: Scenario, who: Combatant, step: Step) -> int | None:
    """M6: which of their guns the step puts in their hand, if any."""
    guns, effect = list(enumerate(who.guns)), effect_of(scenario, who, step)
    if not isinstance(step.act, Act) or not (step.act.gun or effect in DRAWING):
        return None
    carried = listing(f"the {gun.name}" for gun in who.guns)
    if step.act.gun:
        named = [index for index, gun in guns if figures.weapon_key(gun.name) == figures.weapon_key(step.act.gun)]
        if not named:
            fix = f"Give it to them as a weapon or a sidearm{f': they have {carried}' if carried else ''}."
            raise Mistake(f"{who.name} has no {step.act.gun} to draw", fix, about=("sidearm",))
        return named[-1]
    if guns and effect == Effect.DRAWS_PISTOL:
        pistols = [index for index, gun in guns if figures.may_be_a_pistol(gun)]
        if not pistols:
            fix = f'Give them a sidearm, or write "draw" to take up the {who.guns[0].name}.'
            raise Mistake(f"{who.name} has no pistol to draw, only {carried}", fix, about=("sidearm",))
        return pistols[-1]
    return 0 if guns and effect == Effect.DRAWS else None


def in_hand_at_start(scenario: Scenario, who: Combatant) -> int | None:
    """B5, M6: their weapon, unless the plan draws it before its first shot. A sidearm starts holstered."""
    if who.sidearm and who.sidearm.drawn:
        return len(who.guns) - 1
    if who.weapon is None:
        return None
    if who.weapon.drawn is not None:
        return 0 if who.weapon.drawn else None
    for step in who.plan:
        if isinstance(step.act, Shot) and not step.act.physical:
            break
        if gun_taken_up(scenario, who, step) == 0:
            return None
    return 0


def starts_with(weapon: Weapon | None) -> int | None:
    """Cartridges at the start, or None where they are not counted."""
    if weapon is None or weapon.capacity is None:
        return None
    return weapon.capacity if weapon.loaded is None else weapon.loaded


def can_fire(gun: Weapon, shot: Shot) -> bool:
    """S6: where cartridges are counted, a burst needs a size."""
    counted = gun.capacity is not None and not shot.physical
    return not (shot.burst and counted) or bool(shot.burst_of or gun.burst)


def goes_in_loose(weapon: Weapon | None, load: Load) -> bool:
    return load.cartridges is not None or (weapon is not None and weapon.feed == Feed.SINGLE)


def cartridges_to_load(weapon: Weapon | None, load: Load, loaded: int | None) -> int:
    """B5: only what fits goes in."""
    if load.into_magazine or weapon is None or weapon.capacity is None:
        if load.cartridges is None and weapon and weapon.feed == Feed.SINGLE:
            why = f"reloading {weapon.name} with loose cartridges needs its capacity"
            raise Mistake(why, "Give the weapon a capacity.", about=("weapon", "capacity"))
        return load.cartridges or 0
    room = weapon.capacity - (loaded or 0)
    return min(room, load.cartridges or room)
