"""The numbers in one step. Each is written and read by its slot in the grammar."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from rulescore.core.edits import plans
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.event import Change
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import Act, Load, Mark, Move, Shot, Step, Unread, Verb, Wait
from rulescore.core.model.words import exact
from rulescore.core.notation import grammar
from rulescore.core.numbers.number import HALF, ONE, TENTH, VALUE, Number, NumberKind, reach
from rulescore.core.rules import acts
from rulescore.core.rules.systems import SYSTEMS

Part = Act | Shot | Load | Wait | Mark | Move  # a step has an act, a move, or both


class Varied(NamedTuple):
    """How one field of a step is offered as a number."""

    kind: NumberKind
    least_reach: int  # its slider goes at least this far
    label: str  # a template, to which " in step 3" is added
    unit: str = ""  # for a value that is written without one, as in "aim 3"
    phrase: str = ""  # a template for `Number.phrase`


VARIED = {  # by the field's name
    "distance": Varied(
        NumberKind.DISTANCE, 60, "Distance to {gist}", phrase="{who} has {value} to cover in step {step}"
    ),
    "speed": Varied(NumberKind.SPEED, 60, "Speed"),
    "aim": Varied(NumberKind.AIM, 12, "Aim at {gist}", "Action", "{who} aims for {value} in step {step}"),
    "times": Varied(NumberKind.ATTACKS, 10, "Attacks on {gist}"),
    "chance": Varied(NumberKind.CHANCE, 100, "Chance to hit {gist}"),
    "burst_of": Varied(NumberKind.BURST, 10, "Cartridges in a burst", "cartridge"),
    "range": Varied(NumberKind.RANGE, 60, "Range to {gist}"),
    "cartridges": Varied(NumberKind.CARTRIDGES, 30, "Cartridges to load", "cartridge"),
    "seconds": Varied(NumberKind.WAIT, 10, "Time to wait"),
    "delay": Varied(NumberKind.DELAY, 10, "Time until “{gist}”"),
    "price": Varied(NumberKind.COST, 12, "Cost of “{gist}”", "Action", "“{gist}” costs {who} {value}"),
}
STATED_TIME = Varied(NumberKind.TIME, 12, "Time to “{gist}”", phrase="“{gist}” takes {who} {value}")
SHOT_FIGURES = (NumberKind.AIM, NumberKind.CHANCE, NumberKind.RANGE, NumberKind.BURST)  # can change under way
FROM_ZERO = (NumberKind.WAIT, NumberKind.DELAY, NumberKind.CHANCE)  # other sliders start at one notch


def step_numbers(scenario: Scenario, who: Combatant, number: int, step: Step, firing: bool = False) -> Iterator[Number]:
    """The numbers that can be varied in `step`. `number` is its place among `who`'s steps, from 1.

    If it is a shot that is `firing` at the Table's clock, they change by an event at the clock.
    """
    for half in ("move", "act"):
        part = getattr(step, half)
        if part and not isinstance(part, Unread):
            for field, value in _values(scenario, part).items():
                yield _number(scenario, who, number, step, half, field, value, firing)


def _values(scenario: Scenario, part: Part) -> dict[str, Any]:
    """The fields of the part that can be varied, with their values."""
    values = vars(part) | {"price": None}  # only an act's price is varied, and it may be the table's
    match part:
        case Act():
            with suppress(Mistake):
                values["price"] = acts.cost_of(scenario, part).price
        case Shot(verb=Verb.ATTACK):
            values["aim"] = None
        case Shot():
            values["times"] = None
        case Wait() if part.until:
            values["seconds"] = part.until.seconds
            if (part.until.who or part.until.sign) and not part.until.seconds:
                values["seconds"] = None  # "wait for Crowe" has no time in it
    return {field: values[field] for field in VARIED if values.get(field) is not None}


def _number(
    scenario: Scenario, who: Combatant, number: int, step: Step, half: str, field: str, old: Any, firing: bool
) -> Number:
    """The number for one field of one half of a step, its "move" or its "act"."""
    part = getattr(step, half)
    slot = next(slot for slot in grammar.form_of(part).slots.values() if slot.field == field)
    # "18 ft" is split into "18" and " ft", and "40%" into "40" and "%".
    amount, written_unit = re.split(r"(?=[ %]|$)", slot.write(old, str), maxsplit=1)
    value = Fraction(amount)
    varied = VARIED[field]
    unit = varied.unit or written_unit.strip()
    notch = TENTH if unit in ("s", "km") else ONE
    if field == "price" and written_unit == " s":
        unit = "s"
        notch = HALF
        if part.price:
            varied = STATED_TIME  # the step gives its own time, in place of the table's

    def put(scenario: Scenario, new: Fraction) -> Scenario:
        typed = slot.read(exact(new) + written_unit)
        if firing:
            return plans.go_on(scenario, who.name, Change(field, typed))
        before = scenario.steps_of(who.name)[number - 1]
        changed = _with(getattr(before, half), field, typed)
        return plans.put_numbered_step(scenario, who.name, number, replace(before, **{half: changed}))

    gist = _gist(step, part)
    return Number(
        name=f"{who.name} step {number} {varied.kind}",
        also=(f"{gist} delay",) if varied.kind == NumberKind.DELAY else (),
        kind=varied.kind,
        label=f"{varied.label.format(gist=gist)} in step {number}",
        who=who.name,
        value=value,
        unit=unit,
        low=Fraction(0) if varied.kind in FROM_ZERO else min(notch, value),
        high=_high(who, part, varied, value, unit),
        step=notch,
        put=put,
        matters=_matters(scenario, part, varied.kind),
        phrase=varied.phrase.format(value=VALUE, who=who.name, step=number, gist=gist),
    )


def _with(part: Any, field: str, value: Any) -> Any:
    """The part, with another value in that field."""
    if isinstance(part, Wait) and part.until:
        return replace(part, until=replace(part.until, seconds=value))
    if field == "aim":
        return replace(part, aim=value, verb=Verb.AIM)  # it may have been a snap shot
    return replace(part, **{field: value})


def _gist(step: Step, part: Part) -> str:
    """A few words for the part, without its numbers, which a slider would keep changing."""
    match part:
        case Shot():
            return part.target or "the enemy"
        case Move():
            return part.gait
        case Act():
            return part.name
        case Mark():
            return part.label
    return step.kind


def _high(who: Combatant, part: Part, varied: Varied, value: Fraction, unit: str) -> Fraction:
    """Where the number's slider ends."""
    if isinstance(part, Load) and not part.into_magazine and who.weapon and who.weapon.capacity:
        return Fraction(who.weapon.capacity)
    if varied.kind == NumberKind.AIM:
        return max(Fraction(varied.least_reach), value + 4)
    if unit == "%":
        return Fraction(100)
    if unit == "km":
        return reach(value, 1)
    return reach(value, varied.least_reach)


def _matters(scenario: Scenario, part: Part, kind: NumberKind) -> bool:
    """Whether the scenario's system reads that number."""
    system = SYSTEMS[scenario.system]
    if kind == NumberKind.SPEED:
        return kind in system.slides or (isinstance(part, Move) and not part.price)
    if kind == NumberKind.AIM:
        return system.has_aim and isinstance(part, Shot) and part.times == 1
    if kind == NumberKind.RANGE:
        return system.has_odds or (isinstance(part, Shot) and part.physical)
    return True
