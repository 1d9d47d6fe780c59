"""The GM's own words, as against those of the shipped tables, and what stands for them when they are kept back.

No search could tell which of them hint at someone hidden, so none is given out until the GM has ticked it.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from ..model import figures
from ..model.scenario import Combatant, Scenario, Weapon
from ..model.steps import Act, Effect, Step
from ..model.words import name_key
from ..rules.acts import cost_of, effect_of

SOME_ACT, SOME_WEAPON = "do something", "Weapon"


def _own_act(step: Step) -> Act | None:
    return step.act if isinstance(step.act, Act) and step.act.key not in figures.actions() else None


def written_for(scenario: Scenario, who: Combatant, plans: bool) -> Iterator[str]:
    if who.side:
        yield who.side
    if who.weapon and not figures.weapon_called(who.weapon.name):
        yield who.weapon.name
    for step in scenario.steps_of(who.name) if plans else ():
        if act := _own_act(step):
            yield act.name
        if step.move and step.move.label:
            yield step.move.label


def side_names(sides: Sequence[str], withheld: Collection[str]) -> dict[str, str]:
    """What each is called, by its key. One side alone needs no name."""
    names = {}
    for number, side in enumerate(sides, 1):
        stock = f"Side {number}" if len(sides) > 1 else ""
        names[name_key(side)] = stock if side in withheld else side
    return names


def weapon_without(weapon: Weapon | None, withheld: Collection[str]) -> Weapon | None:
    return replace(weapon, name=SOME_WEAPON) if weapon and weapon.name in withheld else weapon


def step_without(scenario: Scenario, who: Combatant, step: Step, withheld: Collection[str]) -> Step:
    """It takes as long, and does the same. Its text is left to be spelled again."""
    if step.move and step.move.label in withheld:
        step = replace(step, move=replace(step.move, label=""))
    if (act := _own_act(step)) and act.name in withheld:
        cost, effect = cost_of(scenario, act), effect_of(scenario, who, step)
        stated = None if effect == Effect.NONE else effect
        step = replace(step, act=Act(SOME_ACT, price=cost.price, uses=cost.uses or None, effect=stated))
    return step
