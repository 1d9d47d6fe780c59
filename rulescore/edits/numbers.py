"""Every number in a scenario that can be slid or swept, by name."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from ..model.problems import MAX_ACTIONS, Mistake
from ..model.scenario import Combatant, Event, EventKind, Scenario
from ..model.steps import ListedAct, Price
from ..model.words import act_key, exact, nearest
from ..notation import fields
from ..notation.spelling import write_moment
from ..rules import acts
from ..rules.character import ATTRIBUTES, known_actions
from ..rules.systems import SYSTEMS
from . import plans, roster
from .number import TENTH, VALUE, Number, NumberKind, Put, above_zero, as_seconds, reach, unit_and_grain
from .side_numbers import side_numbers
from .step_numbers import step_numbers

# The unit of each of a combatant's own figures, and the usual ends of its slider.
FIGURES = {
    NumberKind.ACTIONS: ("Combat Action", 1, 24),
    NumberKind.LOAD: ("lb", 0, 200),
    NumberKind.SKILL: ("", 0, 20),
    NumberKind.STRENGTH: ("", 1, 21),
    NumberKind.AGILITY: ("", 1, 21),
    NumberKind.INTELLIGENCE: ("", 1, 21),
    NumberKind.ATHLETICS: ("", 0, 20),
    NumberKind.RUNNING: ("", 0, 20),
}


def _setting(name: str, key: str, unit: str = "") -> Put:
    return lambda scenario, new: roster.set_field(scenario, scenario.position(name), key, f"{exact(new)} {unit}")


def _is_read(scenario: Scenario, who: Combatant, kind: NumberKind) -> bool:
    # Stated Combat Actions overrule the attributes, of which only skill is read elsewhere.
    overruled = who.actions is not None and kind in ATTRIBUTES and kind != NumberKind.SKILL
    return kind in SYSTEMS[scenario.system].reads and not overruled


def _of_combatant(scenario: Scenario, who: Combatant) -> Iterator[Number]:
    for kind, (unit, low, high) in FIGURES.items():
        value = known_actions(who) if kind == NumberKind.ACTIONS else getattr(who, kind)
        if value is None:
            continue
        most = min(MAX_ACTIONS, 2 * value) if kind == NumberKind.ACTIONS else value
        yield Number(
            name=f"{who.name} {kind}",
            kind=kind,
            label=fields.COMBATANT[kind].label,
            who=who.name,
            value=Fraction(value),
            unit=unit,
            low=Fraction(low),
            high=Fraction(max(high, most)),
            put=_setting(who.name, kind.value),
            matters=_is_read(scenario, who, kind),
        )
    yield Number(
        name=f"{who.name} falls",
        kind=NumberKind.FALLS,
        label="Chance to fall when hit",
        who=who.name,
        value=who.falls * 100,
        unit="%",
        high=Fraction(100),
        put=_setting(who.name, "falls", "%"),
        phrase=f"a hit puts {who.name} down {VALUE} of the time",
    )
    if who.position:
        span = reach(abs(who.position.amount), 60)
        yield Number(
            name=f"{who.name} position",
            kind=NumberKind.POSITION,
            label="Position",
            who=who.name,
            value=who.position.amount,
            unit=who.position.unit,
            low=Fraction(0) if who.position.amount > 0 else -span,
            high=span,
            put=_setting(who.name, "position", who.position.unit),
            phrase=f"{who.name} starts at {VALUE}",
        )
    if who.weapon and who.weapon.capacity:
        yield Number(
            name=f"{who.name} loaded",
            kind=NumberKind.LOADED,
            label="Cartridges loaded",
            who=who.name,
            value=Fraction(acts.starts_with(who.weapon) or 0),
            unit="cartridge",
            high=Fraction(who.weapon.capacity),
            put=_setting(who.name, "weapon.loaded"),
            phrase=f"{who.name} starts with {VALUE}",
        )


def _of_listed_act(row: ListedAct) -> Number:
    def put(scenario: Scenario, new: Fraction) -> Scenario:
        cost = replace(row, price=Price(above_zero(new, "a cost"), row.price.unit))
        return replace(scenario, costs=tuple((scenario.own_costs | {act_key(row.name): cost}).values()))

    unit, grain = unit_and_grain(row.price)
    return Number(
        name=f"{row.name} cost",
        kind=NumberKind.TABLE,
        label=f"Cost of “{row.name}”, for everyone",
        value=row.price.amount,
        unit=unit,
        low=grain,
        high=reach(row.price.amount, 12),
        step=grain,
        put=put,
    )


def _of_event(position: int, event: Event) -> Number:
    def put(scenario: Scenario, new: Fraction) -> Scenario:
        old = scenario.events[position]
        return plans.put_event(scenario, position, replace(old, at=replace(old.at, seconds=as_seconds(new))))

    what = event.subject if event.kind == EventKind.MARK else event.text.split(" at ")[0]
    return Number(
        name=f"event {position + 1} time",
        kind=NumberKind.EVENT,
        label=f"{'Delay' if event.at.who else 'Time'} of “{what}”",
        value=event.at.seconds,
        unit="s",
        high=reach(event.at.seconds, 10),
        step=TENTH,
        put=put,
    )


def _of_change(position: int, event: Event) -> Number:
    def put(scenario: Scenario, new: Fraction) -> Scenario:
        actions = fields.COMBATANT["actions"].read(exact(new))
        return plans.put_event(scenario, position, replace(scenario.events[position], actions=actions))

    return Number(
        name=f"event {position + 1} actions",
        kind=NumberKind.LATER_ACTIONS,
        label=f"Combat Actions from {write_moment(event.at)}",
        who=event.subject,
        value=Fraction(event.actions),
        unit="Combat Action",
        high=Fraction(max(FIGURES[NumberKind.ACTIONS][-1], event.actions)),
        put=put,
    )


def numbers_of(scenario: Scenario, index: int) -> Iterator[Number]:
    """One combatant's, with those in the orders that they are given."""
    who = scenario.combatants[index]
    yield from _of_combatant(scenario, who)
    for position, event in enumerate(scenario.events):
        if (event.kind, event.subject) == (EventKind.ACTIONS, who.name):
            yield replace(_of_change(position, event), matters=event.kind in SYSTEMS[scenario.system].event_kinds)
    for number, step in enumerate(scenario.steps_of(who.name), 1):
        yield from step_numbers(scenario, who, number, step)


def numbers(scenario: Scenario) -> list[Number]:
    found = [each for index in range(len(scenario.combatants)) for each in numbers_of(scenario, index)]
    found += list(side_numbers(scenario, found))
    found += [_of_listed_act(row) for row in (scenario.pinned_costs | scenario.own_costs).values()]
    found += [_of_event(position, event) for position, event in enumerate(scenario.events) if not event.unread]
    return found


def find_number(scenario: Scenario, name: str) -> Number:
    known = numbers(scenario)
    wanted = act_key(name).replace("combatactions", "actions")
    # "Crowe aim" is enough where he has only one, and "gap" where there are two sides.
    short = [each for each in known if not each.side and act_key(f"{each.who} {each.kind}") == wanted]
    short += [each for each in known if wanted in map(act_key, each.also)]
    matches = [each for each in known if act_key(each.name) == wanted] or short
    if len(matches) == 1:
        return matches[0]
    names = [each.name for each in matches or known]
    close = None if matches else nearest(name, names)
    choices = f"The numbers are: {', '.join(names[:30])}{', …' if len(names) > 30 else '.'}"
    why = f'"{name}" could mean several numbers' if matches else f'no number called "{name}"'
    raise Mistake(why, f'Did you mean "{close}"? {choices}' if close else choices)
