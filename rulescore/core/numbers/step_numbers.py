"""The numbers in one step. Each is written and read by its slot in the grammar."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from rulescore.core.edits import plans
from rulescore.core.model.problems import Mistake
from rulescore.core.model.scenario import Combatant, Scenario
from rulescore.core.model.steps import Act, Load, Mark, Moment, Move, Shot, Step, Unread, Verb, Wait
from rulescore.core.model.words import exact
from rulescore.core.notation import grammar
from rulescore.core.numbers.number import HALF, ONE, TENTH, VALUE, Number, NumberKind, reach
from rulescore.core.rules import acts
from rulescore.core.rules.systems import SYSTEMS

Part = Act | Shot | Load | Wait | Mark | Move | Moment


class Varied(NamedTuple):
    kind: NumberKind
    least_reach: int
    unit: str = ""  # where its text has none
    phrase: str = ""


VARIED = {
    "distance": Varied(NumberKind.DISTANCE, 60, phrase="{who} has {value} to cover in step {step}"),
    "speed": Varied(NumberKind.SPEED, 60),
    "aim": Varied(NumberKind.AIM, 12, "Action", "{who} aims for {value} in step {step}"),
    "times": Varied(NumberKind.ATTACKS, 10),
    "chance": Varied(NumberKind.CHANCE, 100),
    "burst_of": Varied(NumberKind.BURST, 10, "cartridge"),
    "range": Varied(NumberKind.RANGE, 60),
    "cartridges": Varied(NumberKind.CARTRIDGES, 30, "cartridge"),
    "seconds": Varied(NumberKind.WAIT, 10),
    "delay": Varied(NumberKind.DELAY, 10),
    "price": Varied(NumberKind.COST, 12, "Action", "“{gist}” costs {who} {value}"),
}
STATED_TIME = Varied(NumberKind.TIME, 12, phrase="“{gist}” takes {who} {value}")
FROM_ZERO = (NumberKind.WAIT, NumberKind.DELAY, NumberKind.CHANCE)


def _values(scenario: Scenario, part: Part) -> dict[str, Any]:
    """Its fields that can be varied. An act's cost may be the table's, and a wait's time its moment's."""
    values = vars(part) | {"price": None}
    if isinstance(part, Shot):
        values["aim" if part.verb == Verb.ATTACK else "times"] = None
    if isinstance(part, Wait) and part.until:
        values["seconds"] = part.until.seconds if part.until.who is None or part.until.seconds else None
    if isinstance(part, Act):
        with suppress(Mistake):
            values["price"] = acts.cost_of(scenario, part).price
    return {field: values[field] for field in VARIED if values.get(field) is not None}


def _with(part: Any, field: str, value: object) -> Any:
    if isinstance(part, Wait) and part.until:
        return replace(part, until=_with(part.until, field, value))
    return replace(part, **{field: value}, **({"verb": Verb.AIM} if field == "aim" else {}))


def _gist(step: Step, part: Part) -> str:
    """What it is without its numbers, which a slider would keep changing."""
    if isinstance(part, Shot):
        return f"at {part.target or 'the enemy'}"
    if isinstance(part, Move):
        return part.gait
    return part.name if isinstance(part, Act) else part.label if isinstance(part, Mark) else step.kind


def _high(who: Combatant, part: Part, varied: Varied, value: Fraction, unit: str) -> Fraction:
    if isinstance(part, Load) and not part.into_magazine and who.weapon and who.weapon.capacity:
        return Fraction(who.weapon.capacity)
    if varied.kind == NumberKind.AIM:
        return max(Fraction(varied.least_reach), value + 4)
    return Fraction(100) if unit == "%" else reach(value, 1 if unit == "km" else varied.least_reach)


def _matters(scenario: Scenario, part: Part, kind: NumberKind) -> bool:
    system = SYSTEMS[scenario.system]
    read = {
        NumberKind.SPEED: NumberKind.SPEED in system.slides,
        NumberKind.AIM: system.has_aim and isinstance(part, Shot) and part.times == 1,
        NumberKind.RANGE: system.has_odds,
    }
    return read.get(kind, True)


def _number(scenario: Scenario, who: Combatant, number: int, half: str, field: str, old: Any) -> Number:
    step = scenario.steps_of(who.name)[number - 1]
    part = getattr(step, half)
    slot = next(slot for slot in grammar.form_of(part).slots.values() if slot.field == field)
    amount, written_unit = re.split(r"(?=[ %]|$)", slot.write(old, str), maxsplit=1)
    value, in_seconds = Fraction(amount), written_unit == " s"
    varied = STATED_TIME if field == "price" and part.price and in_seconds else VARIED[field]
    unit, gist = "s" if in_seconds else varied.unit or written_unit.strip(), _gist(step, part)
    grain = HALF if field == "price" and in_seconds else TENTH if unit in ("s", "km") else ONE

    def put(scenario: Scenario, new: Fraction) -> Scenario:
        now = scenario.steps_of(who.name)[number - 1]
        changed = _with(getattr(now, half), field, slot.read(exact(new) + written_unit))
        return plans.revise_step(scenario, who.name, number, replace(now, **{half: changed}))

    return Number(
        name=f"{who.name} step {number} {varied.kind}",
        also=(f"{gist} delay",) if varied.kind == NumberKind.DELAY else (),
        kind=varied.kind,
        label=f"{varied.kind.capitalize()} of step {number} ({gist})",
        who=who.name,
        value=value,
        unit=unit,
        low=Fraction(0) if varied.kind in FROM_ZERO else min(grain, value),
        high=_high(who, part, varied, value, unit),
        step=grain,
        put=put,
        matters=_matters(scenario, part, varied.kind),
        phrase=varied.phrase.format(value=VALUE, who=who.name, step=number, gist=gist),
    )


def step_numbers(scenario: Scenario, who: Combatant, number: int, step: Step) -> Iterator[Number]:
    for half, part in (("move", step.move), ("act", step.act)):
        if part and not isinstance(part, Unread):
            for field, value in _values(scenario, part).items():
                yield _number(scenario, who, number, half, field, value)
