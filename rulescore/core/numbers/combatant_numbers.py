"""The numbers on a combatant's own sheet, and their weapon's."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from rulescore.core.edits import roster
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.problems import MAX_ACTIONS, Played
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Shot
from rulescore.core.model.words import exact
from rulescore.core.notation import fields
from rulescore.core.numbers.number import USUAL_MOST_ACTIONS, VALUE, Number, NumberKind, reach
from rulescore.core.rules import acts
from rulescore.core.rules.character import ATTRIBUTES, known_actions
from rulescore.core.rules.facts import present
from rulescore.core.rules.systems import SYSTEMS

# The unit of each figure, and the usual ends of its slider.
FIGURES = {
    NumberKind.ACTIONS: ("Combat Action", 1, USUAL_MOST_ACTIONS),
    NumberKind.LOAD: ("lb", 0, 200),
    NumberKind.SKILL: ("", 0, 20),
    NumberKind.STRENGTH: ("", 1, 21),
    NumberKind.AGILITY: ("", 1, 21),
    NumberKind.INTELLIGENCE: ("", 1, 21),
    NumberKind.ATHLETICS: ("", 0, 20),
    NumberKind.RUNNING: ("", 0, 20),
}


def combatant_numbers(scenario: Scenario, who: Combatant) -> Iterator[Number]:
    has_played = who.name in present(scenario)
    yield from _figures(scenario, who)
    yield _number(
        who,
        NumberKind.FALLS,
        typed_unit="%",
        label="Chance to fall when hit",
        value=who.falls * 100,
        unit="%",
        high=Fraction(100),
        phrase=f"a hit puts {who.name} down {VALUE} of the time",
    )
    if who.position:
        span = reach(abs(who.position.amount), 60)
        verb = "is" if has_played else "starts"
        yield _number(
            who,
            NumberKind.POSITION,
            typed_unit=who.position.unit,
            label="Position",
            value=who.position.amount,
            unit=who.position.unit,
            low=Fraction(0) if who.position.amount > 0 else -span,
            high=span,
            phrase=f"{who.name} {verb} at {VALUE}",
        )
    if who.weapon and who.weapon.burst and _fires_the_weapons_burst(scenario, who):
        yield _number(
            who,
            NumberKind.BURST,
            field="weapon.burst",
            label="Cartridges in a burst",
            value=Fraction(who.weapon.burst),
            unit="cartridge",
            low=Fraction(2),
            high=reach(who.weapon.burst, 10),
            played=Played(f"the burst of {who.name}’s weapon") if has_played else None,
        )
    if who.weapon and who.weapon.capacity:
        yield _number(
            who,
            NumberKind.LOADED,
            field="weapon.loaded",
            label="Cartridges loaded",
            value=Fraction(acts.starts_with(who.weapon) or 0),
            unit="cartridge",
            high=Fraction(who.weapon.capacity),
            phrase=f"{who.name} starts with {VALUE}",
            played=Played(f"what {who.name}’s weapon starts with") if has_played else None,
        )


def _number(who: Combatant, kind: NumberKind, field: str = "", typed_unit: str = "", **details: Any) -> Number:
    """A Number that is changed by typing its value, and any `typed_unit`, into a field of the combatant's sheet.

    `field` defaults to the name of the kind. `details` are passed on to Number.
    """

    def put(scenario: Scenario, new: Fraction) -> Scenario:
        return roster.set_field(
            scenario, scenario.index_of(who.name), field or kind.value, f"{exact(new)} {typed_unit}"
        )

    return Number(name=f"{who.name} {kind}", kind=kind, who=who.name, put=put, **details)


def _figures(scenario: Scenario, who: Combatant) -> Iterator[Number]:
    """Those of the `FIGURES` that they have."""
    for kind, (unit, low, high) in FIGURES.items():
        value = getattr(who, kind)
        if kind == NumberKind.ACTIONS:
            value = known_actions(who)
            if value:
                high = max(high, min(MAX_ACTIONS, 2 * value))
        if value is None:
            continue
        # Attributes serve to work out Combat Actions, so they do not matter once those are stated.
        # Skill is the exception, since other rules read it too.
        overruled = who.actions is not None and kind in ATTRIBUTES and kind != NumberKind.SKILL
        yield _number(
            who,
            kind,
            label=fields.COMBATANT[kind].label,
            value=Fraction(value),
            unit=unit,
            low=Fraction(low),
            high=Fraction(max(high, value)),
            matters=kind in SYSTEMS[scenario.system].reads and not overruled,
        )


def _fires_the_weapons_burst(scenario: Scenario, who: Combatant) -> bool:
    """Whether any of their steps fires a burst without giving its size."""
    shots = (step.act for step in scenario.steps_of(who.name) if isinstance(step.act, Shot))
    return any(shot.burst and not shot.burst_of for shot in shots)
