"""Every number in a scenario that can be slid or swept, by name."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

from rulescore.core.edits import plans, play, roster
from rulescore.core.model.problems import MAX_ACTIONS, Mistake, Played
from rulescore.core.model.scenario import Combatant, Event, EventKind, Scenario
from rulescore.core.model.steps import ListedAct, Shot, StepKind
from rulescore.core.model.words import act_key, exact, nearest
from rulescore.core.notation import fields, quantities
from rulescore.core.notation.spelling import write_moment
from rulescore.core.numbers.number import HALF, ONE, TENTH, VALUE, Number, NumberKind, Put, reach
from rulescore.core.numbers.side_numbers import side_numbers
from rulescore.core.numbers.step_numbers import step_numbers
from rulescore.core.rules import acts
from rulescore.core.rules.character import ATTRIBUTES, generated, known_actions
from rulescore.core.rules.facts import is_played, present
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.rules.simulate import simulate
from rulescore.core.rules.systems import SYSTEMS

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
    return lambda scenario, new: roster.set_field(scenario, scenario.index_of(name), key, f"{exact(new)} {unit}")


def _is_read(scenario: Scenario, who: Combatant, kind: NumberKind) -> bool:
    # Stated Combat Actions overrule the attributes, of which only skill is read elsewhere.
    overruled = who.actions is not None and kind in ATTRIBUTES and kind != NumberKind.SKILL
    return kind in SYSTEMS[scenario.system].reads and not overruled


def _of_combatant(scenario: Scenario, who: Combatant) -> Iterator[Number]:
    here = who.name in present(scenario)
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
            phrase=f"{who.name} {'is' if here else 'starts'} at {VALUE}",
        )
    shots = (step.act for step in scenario.steps_of(who.name) if isinstance(step.act, Shot))
    if who.weapon and who.weapon.burst and any(shot.burst and not shot.burst_of for shot in shots):
        yield Number(
            name=f"{who.name} burst",
            kind=NumberKind.BURST,
            label="Cartridges in a burst",
            who=who.name,
            value=Fraction(who.weapon.burst),
            unit="cartridge",
            low=Fraction(2),
            high=reach(who.weapon.burst, 10),
            put=_setting(who.name, "weapon.burst"),
            played=Played(f"the burst of {who.name}’s weapon") if here else None,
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
            played=Played(f"what {who.name}’s weapon starts with") if here else None,
        )


def _of_listed_act(scenario: Scenario, row: ListedAct) -> Number:
    def put(scenario: Scenario, new: Fraction) -> Scenario:
        cost = replace(row, price=quantities.price(f"{exact(new)} {row.price.unit}"))
        return replace(scenario, costs=tuple((scenario.own_costs | {act_key(row.name): cost}).values()))

    unit, grain = ("s", HALF) if row.price.unit == "s" else ("Action", ONE)
    used = next((each for each in scenario.play.steps if each.step.gist == (StepKind.ACT, act_key(row.name))), None)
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
        played=used and Played(f"“{row.name}”, at its cost,", used.start),
    )


def _changing(position: int, field: str, read: Callable[[str], Any]) -> Put:
    def put(scenario: Scenario, new: Fraction) -> Scenario:
        return plans.put_event(scenario, position, replace(scenario.events[position], **{field: read(exact(new))}))

    return put


def _of_event(position: int, event: Event, now: Fraction) -> Number:
    def put(scenario: Scenario, new: Fraction) -> Scenario:
        old = scenario.events[position]
        at = replace(old.at, seconds=quantities.duration(f"{exact(new)} s"), untimed=False)
        return plans.put_event(scenario, position, replace(old, at=at))

    earliest = now if event.at.untimed else Fraction(0)
    value = max(event.at.seconds, earliest)
    what = event.subject if event.kind == EventKind.MARK else event.text.split(" at ")[0]
    return Number(
        name=f"event {position + 1} time",
        also=(f"{what} time", f"{what} delay"),
        kind=NumberKind.CUE if event.at.untimed else NumberKind.EVENT,
        label=f"{'Delay' if event.at.who or event.at.mark else 'Time'} of “{what}”",
        value=value,
        unit="s",
        low=earliest,
        high=reach(value, 10),
        step=TENTH,
        put=put,
    )


def _of_change(position: int, event: Event) -> Number:
    return Number(
        name=f"event {position + 1} actions",
        kind=NumberKind.LATER_ACTIONS,
        label=f"Combat Actions from {write_moment(event.at)}",
        who=event.subject,
        value=Fraction(event.actions),
        unit="Combat Action",
        high=Fraction(max(FIGURES[NumberKind.ACTIONS][-1], event.actions)),
        put=_changing(position, "actions", fields.COMBATANT["actions"].read),
    )


def _of_modifier(position: int, event: Event) -> Number:
    span = reach(abs(event.to_hit), 10)
    return Number(
        name=f"event {position + 1} to hit",
        kind=NumberKind.TO_HIT,
        label=f"To hit, from {write_moment(event.at)}",
        who=event.subject,
        value=Fraction(event.to_hit),
        low=-span,
        high=span,
        put=_changing(position, "to_hit", quantities.to_hit),
    )


def _of_events(scenario: Scenario, timeline: Timeline | None, subject: str) -> Iterator[Number]:
    """The figures that events give to someone, or to a side."""
    makers = {EventKind.ACTIONS: _of_change, EventKind.TO_HIT: _of_modifier}
    for position, event in enumerate(scenario.events):
        if event.kind in makers and event.subject == subject:
            matters = event.kind in SYSTEMS[scenario.system].event_kinds
            yield replace(
                makers[event.kind](position, event), matters=matters, played=_event_played(timeline, position)
            )


def _event_played(timeline: Timeline | None, position: int) -> Played | None:
    if timeline is None:
        return None
    for each in timeline.happenings:
        if each.index == position and each.at < timeline.scenario.now:
            return Played(f"“{each.event.text}”", each.at)
    return None


def _step_played(timeline: Timeline | None, name: str, number: int) -> Played | None:
    """A standing order under way can be given anew."""
    if timeline is None:
        return None
    step, now = timeline.lane(name).steps[number - 1], timeline.scenario.now
    if not is_played(timeline, step, now) or (step.standing_order and not step.over_by(now)):
        return None
    return Played(f"{name}’s “{step.text}”", step.closed if step.start is None else step.start)


def _of_person(scenario: Scenario, timeline: Timeline | None, who: Combatant) -> Iterator[Number]:
    yield from _of_combatant(scenario, who)
    yield from _of_events(scenario, timeline, who.name)
    for number, step in enumerate(scenario.steps_of(who.name), 1):
        played = _step_played(timeline, who.name, number)
        for each in step_numbers(scenario, who, number, step):
            yield replace(each, played=played) if played else each


def numbers_of(scenario: Scenario, index: int) -> Iterator[Number]:
    """Those of one combatant that can still be changed, with those in the orders that they are given."""
    timeline = simulate(scenario) if scenario.now else None
    who = (play.sheets(timeline) if timeline else scenario.combatants)[index]
    return (each for each in _of_person(scenario, timeline, who) if not each.played)


def _all_numbers(scenario: Scenario) -> list[Number]:
    timeline = simulate(scenario) if scenario.now else None
    people = play.sheets(timeline) if timeline else scenario.combatants
    found = [each for who in people for each in _of_person(scenario, timeline, who)]
    found += list(side_numbers(scenario, found))
    sides = (side for side in scenario.sides if side not in scenario.names)
    found += [each for side in sides for each in _of_events(scenario, timeline, side)]
    found += [_of_listed_act(scenario, row) for row in (scenario.pinned_costs | scenario.own_costs).values()]
    for position, event in enumerate(scenario.events):
        if not event.unread:
            found.append(replace(_of_event(position, event, scenario.now), played=_event_played(timeline, position)))
    return found


def numbers(scenario: Scenario) -> list[Number]:
    """Those that can still be changed."""
    return [each for each in _all_numbers(scenario) if not each.played]


def find_number(scenario: Scenario, name: str) -> Number:
    known = _all_numbers(scenario)
    wanted = act_key(name).replace("combatactions", "actions")
    # "Crowe aim" is enough where he has only one, and "gap" where there are two sides.
    short = [each for each in known if not each.side and act_key(f"{each.who} {each.kind}") == wanted]
    short += [each for each in known if wanted in map(act_key, each.also)]
    found = [each for each in known if act_key(each.name) == wanted] or short
    matches = [each for each in found if not each.played]
    if not matches and found and found[0].played:
        raise found[0].played
    if len(matches) == 1:
        return matches[0]
    names = [each.name for each in matches or known]
    close = None if matches else nearest(name, names)
    choices = f"The numbers are: {', '.join(names[:30])}{', …' if len(names) > 30 else '.'}"
    why = f'"{name}" could mean several numbers' if matches else f'no number called "{name}"'
    raise Mistake(why, f'Did you mean "{close}"? {choices}' if close else choices)


def set_number(scenario: Scenario, name: str, new: Fraction) -> Scenario:
    """The scenario as a slider leaves it: unchanged, if the number is put back where it was.

    A number's own `put` always writes the value in, so that a sweep's other number cannot then move it.
    """
    number = find_number(scenario, name)
    if new == number.value:
        return scenario
    if number.kind == NumberKind.ACTIONS and number.who and new == generated(scenario.combatant(number.who)):
        return roster.set_field(scenario, scenario.index_of(number.who), "actions", "")
    return number.put(scenario, new)
