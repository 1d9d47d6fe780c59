"""Every number in a scenario that can be slid or swept, by name."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from rulescore.core.edits import play, roster
from rulescore.core.model.problems import Mistake, Played
from rulescore.core.model.scenario import Combatant, Scenario
from rulescore.core.model.steps import ListedAct, StepKind
from rulescore.core.model.words import act_key, exact, nearest
from rulescore.core.notation import quantities
from rulescore.core.numbers.combatant_numbers import combatant_numbers
from rulescore.core.numbers.event_numbers import event_times, given_figures
from rulescore.core.numbers.number import HALF, ONE, Number, NumberKind, reach
from rulescore.core.numbers.side_numbers import side_numbers
from rulescore.core.numbers.step_numbers import step_numbers
from rulescore.core.rules.character import generated
from rulescore.core.rules.facts import is_played
from rulescore.core.rules.results.timeline import Timeline
from rulescore.core.rules.simulate import simulate

MOST_LISTED = 30  # names, in a mistake


def numbers(scenario: Scenario) -> list[Number]:
    """All that can still be changed."""
    return [each for each in _all_numbers(scenario) if not each.played]


def numbers_of(scenario: Scenario, index: int) -> Iterator[Number]:
    """Those of one combatant that can still be changed, with those in the orders that they are given."""
    timeline, people = _at_the_clock(scenario)
    return (each for each in _personal_numbers(scenario, timeline, people[index]) if not each.played)


def find_number(scenario: Scenario, name: str) -> Number:
    """The one number of that name. Raises Mistake if there is none or several, and Played if it is in the past."""
    known = _all_numbers(scenario)
    found = _called(name, known)
    matches = [each for each in found if not each.played]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise Mistake(f'"{name}" could mean several numbers', _choices(matches))
    if found and found[0].played:
        raise found[0].played
    fix = _choices(known)
    if close := nearest(name, [each.name for each in known]):
        fix = f'Did you mean "{close}"? {fix}'
    raise Mistake(f'no number called "{name}"', fix)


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


def _called(name: str, known: list[Number]) -> list[Number]:
    """Those with that as their full name or, failing any, as a short name such as "Crowe aim"."""
    wanted = act_key(name).replace("combatactions", "actions")
    if named := [each for each in known if act_key(each.name) == wanted]:
        return named
    short = [each for each in known if not each.side and act_key(f"{each.who} {each.kind}") == wanted]
    return short + [each for each in known if wanted in map(act_key, each.also)]


def _choices(known: list[Number]) -> str:
    names = ", ".join(each.name for each in known[:MOST_LISTED])
    ending = ", …" if len(known) > MOST_LISTED else "."
    return f"The numbers are: {names}{ending}"


def _at_the_clock(scenario: Scenario) -> tuple[Timeline | None, Sequence[Combatant]]:
    """The fight, if any of it has been played at the Table, and the combatants as they are by now."""
    if not scenario.now:
        return None, scenario.combatants
    timeline = simulate(scenario)
    return timeline, play.sheets(timeline)


def _all_numbers(scenario: Scenario) -> list[Number]:
    timeline, people = _at_the_clock(scenario)
    personal = [each for who in people for each in _personal_numbers(scenario, timeline, who)]
    found = [*personal, *side_numbers(scenario, personal)]
    for side in scenario.sides:
        if side not in scenario.names:  # an event for a name that both have is the combatant's
            found += given_figures(scenario, timeline, side)
    for row in (scenario.pinned_costs | scenario.own_costs).values():
        found.append(_listed_cost(scenario, row))
    found += event_times(scenario, timeline)
    return found


def _personal_numbers(scenario: Scenario, timeline: Timeline | None, who: Combatant) -> Iterator[Number]:
    yield from combatant_numbers(scenario, who)
    yield from given_figures(scenario, timeline, who.name)
    for number, step in enumerate(scenario.steps_of(who.name), 1):
        played = _step_played(timeline, who.name, number)
        for each in step_numbers(scenario, who, number, step):
            yield replace(each, played=played) if played else each


def _step_played(timeline: Timeline | None, name: str, number: int) -> Played | None:
    """Why the step can no longer be changed, if it has been played."""
    if timeline is None:
        return None
    step = timeline.lane(name).steps[number - 1]
    now = timeline.scenario.now
    if not is_played(timeline, step, now):
        return None
    if step.standing_order and not step.over_by(now):
        return None  # it can be given anew
    since = step.closed if step.start is None else step.start
    return Played(f"{name}’s “{step.text}”", since)


def _listed_cost(scenario: Scenario, row: ListedAct) -> Number:
    """The cost in one row of the scenario's action table."""
    key = act_key(row.name)

    def put(scenario: Scenario, new: Fraction) -> Scenario:
        price = quantities.price(f"{exact(new)} {row.price.unit}")
        costs = scenario.own_costs | {key: replace(row, price=price)}
        return replace(scenario, costs=tuple(costs.values()))

    unit, notch = "Action", ONE
    if row.price.unit == "s":
        unit, notch = "s", HALF
    uses = (each for each in scenario.play.steps if each.step.gist == (StepKind.ACT, key))
    played = None
    if first := next(uses, None):
        played = Played(f"“{row.name}”, at its cost,", first.start)
    return Number(
        name=f"{row.name} cost",
        kind=NumberKind.TABLE,
        label=f"Cost of “{row.name}”, for everyone",
        value=row.price.amount,
        unit=unit,
        low=notch,
        high=reach(row.price.amount, 12),
        step=notch,
        put=put,
        played=played,
    )
