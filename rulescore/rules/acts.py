"""What both systems need to know of an act: its row in the table, what it uses, what it loads."""

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from ..model import figures
from ..model.arms import implied_effect, names_a_blade
from ..model.notes import Note, ruling
from ..model.problems import Mistake
from ..model.scenario import Combatant, Feed, Scenario, Weapon
from ..model.steps import HANDS, LEGS, Act, Effect, ListedAct, Load, Shot, Step
from ..model.words import capitalised, nearest

FILL_A_MAGAZINE = Act("load a cartridge into a magazine")
DRAWING = (Effect.DRAWS, Effect.DRAWS_BLADE)
GM_TABLE = "the GM's table"


class Bill(NamedTuple):
    """What a step costs in one system's units: Actions, or rounds."""

    cost: int = 0
    move_cost: int = 0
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


def override(under: ListedAct | None, cost: ListedAct) -> ListedAct:
    if under is None:
        return cost
    return replace(cost, uses=under.uses if cost.uses is None else cost.uses, effect=cost.effect or under.effect)


def act_uses(scenario: Scenario, step: Step) -> frozenset[str]:
    """P6: what the step uses, apart from any move."""
    if isinstance(step.act, Act):
        return cost_of(scenario, step.act).uses or frozenset()
    return HANDS if isinstance(step.act, Shot | Load) else frozenset()


def uses(scenario: Scenario, step: Step) -> frozenset[str]:
    return act_uses(scenario, step) | LEGS if step.move else act_uses(scenario, step)


def effect_of(scenario: Scenario, who: Combatant, step: Step) -> Effect:
    """The step's own word wins, then the tables' in the order of `cost_of`, then what its name says."""
    if not isinstance(act := step.act, Act):
        return Effect.NONE
    rows = (act, scenario.own_costs.get(act.key), scenario.pinned_costs.get(act.key), figures.actions().get(act.key))
    stated = next((row.effect for row in rows if row and row.effect), None)
    effect = stated or implied_effect(act.name, scenario.weapon_words)
    if effect == Effect.DRAWS_BLADE and who.weapon and names_a_blade(who.weapon.name):
        return Effect.DRAWS
    return effect


def cautions(step: Step) -> tuple[Note, ...]:
    if step.caution is None:
        return ()
    return (ruling("P3", f"{capitalised(step.caution.why)}. {step.caution.fix}"),)


def drawn_at_start(scenario: Scenario, who: Combatant) -> bool:
    """B5: drawn, unless the plan draws before its first shot."""
    if who.weapon and who.weapon.drawn is not None:
        return who.weapon.drawn
    for step in who.plan:
        if isinstance(step.act, Shot) and not step.act.physical:
            break
        if effect_of(scenario, who, step) == Effect.DRAWS:
            return False
    return True


def starts_with(weapon: Weapon | None) -> int | None:
    """Cartridges at the start, or None where they are not counted."""
    if weapon is None or weapon.capacity is None:
        return None
    return weapon.capacity if weapon.loaded is None else weapon.loaded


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
