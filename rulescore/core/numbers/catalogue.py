"""Every number in a scenario that can be slid or swept, by name."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain

from rulescore.core.edits import play, roster
from rulescore.core.model.combatant import Combatant
from rulescore.core.model.problems import Mistake, Played
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import ListedAct, StepKind
from rulescore.core.model.words import act_key, exact, nearest
from rulescore.core.notation import quantities
from rulescore.core.numbers.combatant_numbers import combatant_numbers
from rulescore.core.numbers.event_numbers import event_numbers
from rulescore.core.numbers.number import HALF, ONE, Number, NumberKind, reach
from rulescore.core.numbers.side_numbers import side_numbers
from rulescore.core.numbers.step_numbers import SHOT_FIGURES, step_numbers
from rulescore.core.rules.character import generated
from rulescore.core.rules.facts import is_played
from rulescore.core.rules.results.timeline import StepResult, Timeline
from rulescore.core.rules.simulate import timeline_of

MOST_LISTED = 30  # the most names that an error message lists


def numbers(scenario: Scenario) -> list[Number]:
    """Every number that can still be changed, because it has not been played at the Table."""
    return [number for number in _all_numbers(scenario) if not number.played]


def numbers_of(scenario: Scenario, index: int) -> Iterator[Number]:
    """One combatant's numbers that can still be changed, including those in orders that events give them."""
    timeline, people = _at_the_clock(scenario)
    who = people[index]
    given = (number for number in event_numbers(scenario, timeline) if number.who == who.name)
    return (number for number in chain(_personal_numbers(scenario, timeline, who), given) if not number.played)


def find_number(scenario: Scenario, name: str) -> Number:
    """The one number of that name. Raises Mistake if there is none or several, and Played if it is in the past."""
    known = _all_numbers(scenario)
    named = _called(name, known)
    matches = [number for number in named if not number.played]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise Mistake(f'"{name}" could mean several numbers', _choices(matches))
    if named and named[0].played:
        raise named[0].played
    fix = _choices(known)
    if close := nearest(name, [number.name for number in known]):
        fix = f'Did you mean "{close}"? {fix}'
    raise Mistake(f'no number called "{name}"', fix)


def set_number(scenario: Scenario, name: str, new: Fraction) -> Scenario:
    """The scenario with a number changed, as by a slider. Setting it to its present value changes nothing.

    This differs from `Number.put`, which always writes the value in. A sweep needs that: a derived value, such as
    Combat Actions, would otherwise change with the sweep's other number.
    """
    number = find_number(scenario, name)
    if new == number.value:
        return scenario
    # Combat Actions that equal what the attributes give are left blank, so that they follow the attributes again.
    if number.kind == NumberKind.ACTIONS and number.who and new == generated(scenario.combatant(number.who)):
        return roster.set_field(scenario, scenario.index_of(number.who), "actions", "")
    return number.put(scenario, new)


def _called(name: str, known: list[Number]) -> list[Number]:
    """Those with that as their full name or, failing any, as a short name such as "Crowe aim"."""
    wanted = act_key(name).replace("combatactions", "actions")
    if named := [number for number in known if act_key(number.name) == wanted]:
        return named
    short = [number for number in known if not number.side and act_key(f"{number.who} {number.kind}") == wanted]
    return short + [number for number in known if wanted in map(act_key, number.also)]


def _choices(known: list[Number]) -> str:
    names = ", ".join(number.name for number in known[:MOST_LISTED])
    ending = ", …" if len(known) > MOST_LISTED else "."
    return f"The numbers are: {names}{ending}"


def _at_the_clock(scenario: Scenario) -> tuple[Timeline | None, Sequence[Combatant]]:
    """The fight, if any of it has been played at the Table, and the combatants as they are by now."""
    if not scenario.now:
        return None, scenario.combatants
    timeline = timeline_of(scenario)
    return timeline, play.sheets(timeline)


def _all_numbers(scenario: Scenario) -> list[Number]:
    timeline, people = _at_the_clock(scenario)
    personal = [number for who in people for number in _personal_numbers(scenario, timeline, who)]
    costs = (_listed_cost(scenario, row) for row in (scenario.pinned_costs | scenario.own_costs).values())
    return [*personal, *side_numbers(scenario, personal), *costs, *event_numbers(scenario, timeline)]


def _personal_numbers(scenario: Scenario, timeline: Timeline | None, who: Combatant) -> Iterator[Number]:
    yield from combatant_numbers(scenario, who)
    for step_number, step in enumerate(scenario.steps_of(who.name), 1):
        if timeline is None:
            yield from step_numbers(scenario, who, step_number, step)
        else:
            yield from _numbers_in_play(timeline, who, timeline.step(who.name, step_number))


def _numbers_in_play(timeline: Timeline, who: Combatant, step: StepResult) -> Iterator[Number]:
    """A step's numbers at the clock. Once it has begun, only the figures of a shot under way can be changed."""
    scenario = timeline.scenario
    firing = timeline.is_firing(step)
    for number in step_numbers(scenario, who, step.step, step.source_at(scenario.now), firing):
        if is_played(timeline, step, scenario.now) and not (firing and number.kind in SHOT_FIGURES):
            since = step.closed if step.start is None else step.start
            number = replace(number, played=Played(f"{who.name}’s “{step.text}”", since))
        yield number


def _listed_cost(scenario: Scenario, row: ListedAct) -> Number:
    """The cost in one row of the scenario's action table."""
    key = act_key(row.name)

    def put(scenario: Scenario, new: Fraction) -> Scenario:
        price = quantities.price(f"{exact(new)} {row.price.unit}")
        costs = scenario.own_costs | {key: replace(row, price=price)}
        return replace(scenario, costs=tuple(costs.values()))

    unit = "Action"
    notch = ONE
    if row.price.unit == "s":
        unit = "s"
        notch = HALF
    uses = (played_step for played_step in scenario.play.steps if played_step.step.gist == (StepKind.ACT, key))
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
