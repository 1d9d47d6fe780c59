"""Every number in a scenario that can be slid or swept, by name."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from math import ceil
from typing import Any

from ..files import fields, quantities
from ..files.notation import MAX_COUNT
from ..files.spelling import respell, respell_event
from ..rules import acts
from ..rules.character import known_actions
from ..rules.problems import MAX_ACTIONS, Mistake
from ..rules.scenario import Scenario
from ..rules.steps import Act, Cost, Load, Measure, Move, Price, Shot, Step, Wait
from ..rules.systems import SYSTEMS
from ..rules.words import act_key, count, exact, nearest, number
from . import plans, roster
from .references import with_combatant

HALF, TENTH, ONE = Fraction(1, 2), Fraction(1, 10), Fraction(1)

VALUE = "\0"  # stands for the value in a phrase, as no name can
PHRASES = {
    "distance": "{who} has {} to cover in step {step}",
    "aim": "{who} aims for {} in step {step}",
    "cost": "“{gist}” costs {who} {}",
    "time": "“{gist}” takes {who} {}",
}


@dataclass(frozen=True)
class Number:
    name: str  # as typed after --vary
    kind: str
    label: str
    who: str  # whose it is, if anyone's
    value: Fraction
    unit: str
    low: Fraction
    high: Fraction  # as far as a slider or a break-even search goes
    step: Fraction
    put: Callable[[Scenario, Fraction], Scenario]
    matters: bool = True  # whether this system reads it
    phrase: str = ""  # "Crowe has VALUE to cover": where the title alone would read badly

    @property
    def title(self) -> str:
        return f"{self.who}: {self.label}" if self.who else self.label

    def written(self, value: Fraction) -> str:
        singular = self.unit in ("Action", "Combat Action", "cartridge")
        return count(value, self.unit) if singular else f"{number(value)} {self.unit}".strip()


def _above_zero(value: Fraction, what: str) -> Fraction:
    if value <= 0:
        raise Mistake(f"{what} cannot be {exact(value)}", "Give a number above zero.")
    return value


def _not_negative(value: Fraction) -> Fraction:
    return quantities.duration(f"{exact(value)} s")


def _whole(value: Fraction, what: str) -> int:
    return quantities.whole(exact(value), 1, MAX_COUNT, what)


def _reach(value: Fraction, least: int) -> Fraction:
    return Fraction(max(least, ceil(3 * value)))


def _of_combatant(scenario: Scenario, index: int) -> Iterator[Number]:
    who, by_actions = scenario.combatants[index], SYSTEMS[scenario.system].has_actions

    def field(key: str, value: Any, unit: str, low: int, high: int, matters: bool) -> Iterator[Number]:
        def put(scenario: Scenario, new: Fraction) -> Scenario:
            changed = replace(scenario.combatants[index], **{key: fields.COMBATANT[key].read(exact(new))})
            return roster.affordable(with_combatant(scenario, index, changed), index)

        if value is not None:
            label, span = fields.COMBATANT[key].label, (Fraction(low), Fraction(max(high, value)), ONE)
            yield Number(f"{who.name} {key}", key, label, who.name, Fraction(value), unit, *span, put, matters)

    actions, derived = known_actions(who), by_actions and who.actions is None
    yield from field("actions", actions, "Combat Action", 1, min(MAX_ACTIONS, max(24, 2 * (actions or 0))), by_actions)
    yield from field("load", who.load, "lb", 0, 200, derived)
    yield from field("skill", who.skill, "", 0, 20, by_actions)
    for key in ("strength", "agility", "intelligence"):
        yield from field(key, getattr(who, key), "", 1, 21, derived)
    for key in ("athletics", "running"):
        yield from field(key, getattr(who, key), "", 0, 20, not by_actions)
    if who.weapon and who.weapon.capacity:
        yield Number(
            f"{who.name} loaded", "loaded", "Cartridges loaded", who.name, Fraction(acts.starts_with(who.weapon) or 0),
            "cartridge", Fraction(0), Fraction(who.weapon.capacity), ONE,
            lambda scenario, new: roster.set_field(scenario, index, "weapon.loaded", exact(new)),
            phrase=f"{who.name} starts with {VALUE}",
        )  # fmt: skip


def _of_step(scenario: Scenario, index: int, position: int) -> Iterator[Number]:
    who, by_actions = scenario.combatants[index], SYSTEMS[scenario.system].has_actions
    step = who.plan[position]

    def made(
        kind: str, value: Fraction | int, unit: str, grain: Fraction, high: Fraction,
        part: str, changes: Callable[[Fraction], dict[str, Any]], matters: bool = True,
    ) -> Number:  # fmt: skip
        def put(scenario: Scenario, new: Fraction) -> Scenario:
            old = scenario.combatants[index].plan[position]
            changed = replace(old, **{part: replace(getattr(old, part), **changes(new))})
            return plans.put_step(scenario, index, position, respell(changed))

        gist = step.move.gait if part == "move" and step.move else _gist(step)
        name, label = (f"{who.name} step {position + 1} {kind}", f"{kind.capitalize()} of step {position + 1} ({gist})")
        low = Fraction(0) if kind == "wait" else min(grain, Fraction(value))
        phrase = PHRASES.get(kind, "").format(VALUE, who=who.name, step=position + 1, gist=gist)
        return Number(name, kind, label, who.name, Fraction(value), unit, low, high, grain, put, matters, phrase)

    def measure(kind: str, old: Measure, part: str, matters: bool = True) -> Number:
        grain = TENTH if old.unit == "km" else ONE
        high = _reach(old.amount, 1 if old.unit == "km" else 60)
        return made(
            kind, old.amount, old.unit, grain, high, part,
            lambda new: {kind: Measure(_above_zero(new, f"a {kind}"), old.unit)}, matters,
        )  # fmt: skip

    if isinstance(move := step.move, Move):
        if move.distance:
            yield measure("distance", move.distance, "move")
        if move.speed:
            yield measure("speed", move.speed, "move", not by_actions)
    match step.act:
        case Shot() as shot:
            if shot.verb != "attack":
                yield made(
                    "aim", shot.aim, "Action", ONE, Fraction(max(12, shot.aim + 4)), "act",
                    lambda new: {"aim": _whole(new, "an aim"), "verb": "aim"}, by_actions and shot.times == 1,
                )  # fmt: skip
            else:
                yield made(
                    "attacks", shot.times, "", ONE, _reach(Fraction(shot.times), 10), "act",
                    lambda new: {"times": _whole(new, "a number of attacks")},
                )  # fmt: skip
            if shot.range:
                yield measure("range", shot.range, "act", by_actions)
        case Load(cartridges) as load if cartridges:
            most = who.weapon.capacity if who.weapon and not load.into_magazine else None
            yield made(
                "cartridges", cartridges, "cartridge", ONE, Fraction(most or _reach(Fraction(cartridges), 30)), "act",
                lambda new: {"cartridges": _whole(new, "a number of cartridges")},
            )  # fmt: skip
        case Wait(None, seconds):
            yield made(
                "wait", seconds, "s", TENTH, _reach(seconds, 10), "act", lambda new: {"seconds": _not_negative(new)}
            )
        case Wait(until) if until and (until.who is None or until.seconds):
            yield made(
                "wait", until.seconds, "s", TENTH, _reach(until.seconds, 10), "act",
                lambda new: {"until": replace(until, seconds=_not_negative(new))},
            )  # fmt: skip
        case Act() as act if price := _price(scenario, act):
            unit, grain = ("s", HALF) if price.unit == "s" else ("Action", ONE)
            yield made(
                "time" if act.price and unit == "s" else "cost", price.amount, unit, grain, _reach(price.amount, 12),
                "act", lambda new: {"price": Price(_above_zero(new, "a cost"), price.unit)},
            )  # fmt: skip


def _gist(step: Step) -> str:
    """A step without its numbers, which a slider would keep changing."""
    if isinstance(step.act, Act):
        return step.act.name
    if isinstance(step.act, Shot):
        return f"at {step.act.target}"
    return step.kind


def _price(scenario: Scenario, act: Act) -> Price | None:
    try:
        return acts.cost_of(scenario, act).price
    except Mistake:
        return None


def _put_cost(row: Cost, scenario: Scenario, new: Fraction) -> Scenario:
    cost = replace(row, price=Price(_above_zero(new, "a cost"), row.price.unit))
    return replace(scenario, costs=tuple((scenario.own_costs | {act_key(row.name): cost}).values()))


def _put_time(position: int, scenario: Scenario, new: Fraction) -> Scenario:
    event = scenario.events[position]
    moved = replace(event, at=replace(event.at, seconds=_not_negative(new)))
    return plans.put_event(scenario, position, respell_event(moved))


def numbers_of(scenario: Scenario, index: int) -> Iterator[Number]:
    """One combatant's."""
    yield from _of_combatant(scenario, index)
    for position in range(len(scenario.combatants[index].plan)):
        yield from _of_step(scenario, index, position)


def numbers(scenario: Scenario) -> list[Number]:
    found = [each for index in range(len(scenario.combatants)) for each in numbers_of(scenario, index)]
    for row in (scenario.table_costs | scenario.own_costs).values():
        unit, grain = ("s", HALF) if row.price.unit == "s" else ("Action", ONE)
        span = (grain, _reach(row.price.amount, 12), grain)
        label = f"Cost of “{row.name}”, for everyone"
        found.append(
            Number(f"{row.name} cost", "table", label, "", row.price.amount, unit, *span, partial(_put_cost, row))
        )
    for position, event in enumerate(scenario.events):
        if not event.unread:
            what = event.subject if event.kind == "mark" else event.text.split(" at ")[0]
            label = f"{'Delay' if event.at.who else 'Time'} of “{what}”"
            span = (Fraction(0), _reach(event.at.seconds, 10), TENTH)
            put = partial(_put_time, position)
            found.append(Number(f"event {position + 1} time", "event", label, "", event.at.seconds, "s", *span, put))
    return found


def find_number(scenario: Scenario, name: str) -> Number:
    known = numbers(scenario)
    wanted = act_key(name).replace("combatactions", "actions")
    # "Crowe aim" is enough where he has only one.
    short = [each for each in known if act_key(f"{each.who} {each.kind}") == wanted]
    matches = [each for each in known if act_key(each.name) == wanted] or short
    if len(matches) == 1:
        return matches[0]
    names = [each.name for each in matches or known]
    close = None if matches else nearest(name, names)
    choices = f"The numbers are: {', '.join(names[:30])}{', …' if len(names) > 30 else '.'}"
    why = f'"{name}" could mean several numbers' if matches else f'no number called "{name}"'
    raise Mistake(why, f'Did you mean "{close}"? {choices}' if close else choices)
