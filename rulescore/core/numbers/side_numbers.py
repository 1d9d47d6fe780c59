"""Numbers that belong to a whole side, or lie between two parties. A party is a side, or someone with none."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from statistics import mode

from rulescore.core.model.problems import Mistake, Played
from rulescore.core.model.scenario import Scenario
from rulescore.core.model.steps import METRES_IN, Measure
from rulescore.core.model.words import exact, name_key
from rulescore.core.notation.quantities import counted
from rulescore.core.numbers import sides
from rulescore.core.numbers.number import VALUE, Number, NumberKind, reach
from rulescore.core.rules.facts import present
from rulescore.core.rules.simulate import as_it_stands

# The kinds of number that can be set for a whole side at once, with their labels.
SHARED = {
    NumberKind.ACTIONS: "Combat Actions",
    NumberKind.SKILL: "Gun skill",
    NumberKind.ATHLETICS: "Athletics",
    NumberKind.RUNNING: "Running",
    NumberKind.LOAD: "Load",
    NumberKind.FALLS: "Chance to fall when hit",
    NumberKind.AIM: "Aim",
    NumberKind.CHANCE: "Stated chance",
}
MOST_PARTIES = 6  # with more, the gaps between them are too many to list


def _named(scenario: Scenario, side: str, kind: NumberKind) -> str:
    """`Red actions`, or `all Red actions` if there is a combatant called Red too."""
    if name_key(side) in map(name_key, scenario.names):
        return f"all {side} {kind}"
    return f"{side} {kind}"


def _for_all(scenario: Scenario, side: str, member_numbers: Sequence[Number]) -> Number:
    """One number that sets all of `member_numbers` at once. Its own value is the commonest of theirs."""

    def put(scenario: Scenario, new: Fraction) -> Scenario:
        # Last first, since changing a standing order in play gives it anew, which renumbers the steps after it.
        for number in reversed(member_numbers):
            scenario = number.put(scenario, new)
        return scenario

    kind = member_numbers[0].kind
    return replace(
        member_numbers[0],
        name=_named(scenario, side, kind),
        also=(f"all {side} {kind}",),
        label=f"{SHARED[kind]}, for all {side}",
        who="",
        side=side,
        value=mode(number.value for number in member_numbers),
        high=max(number.high for number in member_numbers),
        put=put,
        matters=any(number.matters for number in member_numbers),
        phrase="",
    )


def _size(scenario: Scenario, side: str) -> Number:
    """How many combatants the side has."""

    def put(scenario: Scenario, new: Fraction) -> Scenario:
        return sides.set_size(scenario, side, counted(exact(new), "a number of combatants"))

    size = len(as_it_stands(scenario).sides[side])
    return Number(
        name=_named(scenario, side, NumberKind.COUNT),
        also=(f"all {side} count", f"number of {side}", f"how many {side}", f"{side} size"),
        kind=NumberKind.COUNT,
        label=f"Number of {side}",
        side=side,
        value=Fraction(size),
        low=Fraction(sides.least_size(scenario, side)),
        high=Fraction(max(12, 2 * size)),
        put=put,
        phrase=f"{side} number {VALUE}",
    )


def _positions(scenario: Scenario, party: str) -> list[Measure]:
    """The positions of those of the party's members who have one."""
    people = map(scenario.combatant, scenario.parties[party])
    return [who.position for who in people if who.position]


def _apart(scenario: Scenario, first: str, second: str) -> tuple[Fraction, int] | None:
    """The metres between two parties, and which way takes the second further off: 1 or -1.

    None if either has no position, or they are among each other.
    """
    first_positions = [position.metric for position in _positions(scenario, first)]
    second_positions = [position.metric for position in _positions(scenario, second)]
    if not first_positions or not second_positions:
        return None
    if min(second_positions) >= max(first_positions):
        return min(second_positions) - max(first_positions), 1
    if min(first_positions) >= max(second_positions):
        return min(first_positions) - max(second_positions), -1
    return None


def _gap(scenario: Scenario, first: str, second: str, metres: Fraction) -> Number:
    """The distance from the nearest of one party to the nearest of the other. Changing it moves the second."""
    unit = _positions(scenario, second)[0].unit

    def put(scenario: Scenario, new: Fraction) -> Scenario:
        if new < 0:
            raise Mistake(f"a gap cannot be {exact(new)}", "Give 0 or more.")
        apart = _apart(scenario, first, second)
        if apart is None:
            raise Mistake(f"{first} and {second} are among each other", "Give each side positions of its own.")
        old, outward = apart
        return sides.shifted(scenario, scenario.parties[second], (new * METRES_IN[unit] - old) * outward)

    names = []
    for one, other in ((first, second), (second, first)):
        names += [f"{one} to {other} gap", f"{one} {other} gap", f"gap between {one} and {other}"]
    has_played = present(scenario) & {*scenario.parties[first], *scenario.parties[second]}
    value = metres / METRES_IN[unit]
    return Number(
        name=names[0],
        also=tuple(names),
        kind=NumberKind.GAP,
        label=f"Gap between {first} and {second}",
        value=value,
        unit=unit,
        high=reach(value, 60),
        put=put,
        phrase=f"{first} and {second} start {VALUE} apart",
        played=Played("where they start") if has_played else None,
    )


def side_numbers(scenario: Scenario, personal: Sequence[Number]) -> Iterator[Number]:
    """Each side's shared figures, made from its members' `personal` ones; then its size; then the gaps."""
    world = as_it_stands(scenario)
    by_side_and_kind: dict[tuple[str, NumberKind], list[Number]] = {}
    for number in personal:
        if number.kind in SHARED and (side := world.side_of(number.who)):
            by_side_and_kind.setdefault((side, number.kind), []).append(number)
    for (side, _), member_numbers in by_side_and_kind.items():
        unplayed = [number for number in member_numbers if not number.played]
        yield _for_all(scenario, side, unplayed or member_numbers)
    for side in world.sides:
        yield _size(scenario, side)
    loners = [party for party in scenario.parties if party not in scenario.sides and _positions(scenario, party)]
    parties = [*loners, *scenario.sides]
    if len(parties) > MOST_PARTIES:
        return
    for first, second in combinations(parties, 2):
        if apart := _apart(scenario, first, second):
            metres, _ = apart
            yield _gap(scenario, first, second, metres)
